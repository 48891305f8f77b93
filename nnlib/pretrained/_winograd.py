"""A 3 by 3 convolution with a quarter of the multiplications: Winograd's way, after Lavin and Gray (2016).

Convolving is akin to multiplying polynomials, and that can be done by multiplying their values at a few
points. So a tile of 6 by 6 pixels gives its 4 by 4 sums from 36 products, where the windows need 144.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nnlib._checks import Array

# Any six points would do. These keep the rounding small.
_POWERS = np.vander([-3, -1, -1 / 3, 1 / 3, 1, 3], increasing=True)
_FOR_FILTERS, _FOR_TILES, _FOR_SUMS = (
    np.kron(table, table).astype(np.float32)  # along the lines and the columns at once
    for table in (_POWERS[:, :3], np.linalg.inv(_POWERS).T, _POWERS[:, :4].T)
)


def at_points(filters: Array) -> Array:
    """(3, 3, channels, count) become (36, channels, count)."""
    return np.tensordot(_FOR_FILTERS, filters.reshape(9, *filters.shape[2:]), 1)


def convolve(maps: Array, filters_at_points: Array) -> Array:
    """Square maps, (rows, side, side, channels), become (rows, side, side, count), as if padded by 1."""
    rows, side, _, channels = maps.shape
    across = (side + 3) // 4
    border = 1, 4 * across - side + 1
    tiles = sliding_window_view(np.pad(maps, [(0, 0), border, border, (0, 0)]), (6, 6), (1, 2))[:, ::4, ::4]
    values = _FOR_TILES @ tiles.transpose(4, 5, 0, 1, 2, 3).reshape(36, -1)
    products = values.reshape(36, -1, channels) @ filters_at_points
    sums = (_FOR_SUMS @ products.reshape(36, -1)).reshape(4, 4, rows, across, across, -1)
    return sums.transpose(2, 3, 0, 4, 1, 5).reshape(rows, 4 * across, 4 * across, -1)[:, :side, :side]
