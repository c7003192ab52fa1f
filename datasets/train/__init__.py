"""Training and export of the two networks. Run it as `python -m datasets.train`."""
