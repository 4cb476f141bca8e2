"""Filter and view point clouds from files, NumPy arrays and GPU tensors."""

from . import _core, batch, steps
from ._boxes import ClusterBoxes
from ._cloud import Bounds, Cloud, Crs, StepReport
from ._drawing import Box, Camera, Layer, Line, Look, Picture, Window, render, show
from ._errors import CloudWarning, Error, UsageError
from ._files import Filtered, WriteOptions, filter_file, limit_memory, read, write
from ._frames import Frame, Frames, topics
from ._rasters import Raster, Volume, raster, volume
from ._ros import from_point_cloud2
from .steps import Step, read_recipe, write_recipe

__version__ = _core.version()
__all__ = [
    "Bounds",
    "Box",
    "Camera",
    "Cloud",
    "CloudWarning",
    "ClusterBoxes",
    "Crs",
    "Error",
    "Filtered",
    "Frame",
    "Frames",
    "Layer",
    "Line",
    "Look",
    "Picture",
    "Raster",
    "Step",
    "StepReport",
    "UsageError",
    "Volume",
    "Window",
    "WriteOptions",
    "batch",
    "filter_file",
    "from_point_cloud2",
    "limit_memory",
    "raster",
    "read",
    "read_recipe",
    "render",
    "show",
    "steps",
    "topics",
    "volume",
    "write",
    "write_recipe",
]
