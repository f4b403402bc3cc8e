"""Agent-based modelling that is fast, deterministic and can be rewound.

`open` starts a run, `Model` makes a function of a scenario, and `sweep` runs an experiment.
"""

from faunarium._engine import VERSION
from faunarium.errors import Error, FileError, InputError, LimitError, ModelWarning, ScriptError
from faunarium.experiments import Results, sweep
from faunarium.images import Image
from faunarium.model import Model
from faunarium.run import Run, open

__version__ = VERSION
__all__ = [
    "Error",
    "FileError",
    "Image",
    "InputError",
    "LimitError",
    "Model",
    "ModelWarning",
    "Results",
    "Run",
    "ScriptError",
    "open",
    "sweep",
]
