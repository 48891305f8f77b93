"""The plumbing behind some lessons' demonstrations, which a learner need not read."""

from nnlib.demos._clinic import Clinic
from nnlib.demos._pictures import channels, spiral_stills
from nnlib.demos._ready_made import digit_reader, half_scaler, run_exported

__all__ = ["Clinic", "channels", "digit_reader", "half_scaler", "run_exported", "spiral_stills"]
