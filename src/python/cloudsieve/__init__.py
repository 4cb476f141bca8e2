"""Filter and view point clouds from files, NumPy arrays and GPU tensors."""

from . import _core, batch, steps
from ._cloud import Bounds, Cloud
from ._drawing import Look, Window, render, show
from ._errors import CloudWarning, Error, UsageError
from ._files import read, write
from .steps import Step, read_recipe, write_recipe

__version__ = _core.version()
__all__ = [
    "Bounds",
    "Cloud",
    "CloudWarning",
    "Error",
    "Look",
    "Step",
    "UsageError",
    "Window",
    "batch",
    "read",
    "read_recipe",
    "render",
    "show",
    "steps",
    "write",
    "write_recipe",
]
