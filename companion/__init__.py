"""What players run: the command line, the server and the screens."""

import os

# Read as NumPy loads. Its threads would spin on a busy computer, for matrices too small to share.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
