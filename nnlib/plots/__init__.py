"""The course's pictures. Each function returns a `Figure`, which a notebook shows when it ends a cell.

All take `title` (the finding) and `alt` (what the picture shows, for someone who cannot see it). Those
that take `ax` can draw into one of the axes from `panels` instead of making a figure of their own.
"""

from nnlib.plots._charts import bands, bars, curves, histogram, intervals, ranges
from nnlib.plots._diagram import network
from nnlib.plots._figure import Figure, panels
from nnlib.plots._graph import graph
from nnlib.plots._grids import confusion, heat_map, images, photos
from nnlib.plots._planes import regions, scatter, shades, surface

__all__ = [
    "Figure",
    "bands",
    "bars",
    "confusion",
    "curves",
    "graph",
    "heat_map",
    "histogram",
    "images",
    "intervals",
    "network",
    "panels",
    "photos",
    "ranges",
    "regions",
    "scatter",
    "shades",
    "surface",
]
