"""Where the trained networks are. README.md beside this file is their model card."""

from pathlib import Path

__all__ = ["CLASSIFIER", "DETECTOR", "FOLDER", "SEGMENTER"]

FOLDER = Path(__file__).parent
DETECTOR = "detector.onnx"
CLASSIFIER = "classifier.onnx"
SEGMENTER = "segmenter.onnx"
