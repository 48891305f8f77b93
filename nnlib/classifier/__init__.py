"""The course's network as a scikit-learn estimator, and its file format."""

from nnlib.classifier._estimator import Classifier

__all__ = ["Classifier"]
