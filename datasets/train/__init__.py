"""Training and export of the two networks. Run it as `python -m datasets.train`."""

import vision.network  # noqa: F401  (it must be the first to import onnxruntime)
