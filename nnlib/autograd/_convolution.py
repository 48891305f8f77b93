"""Convolution and pooling (lesson 15). Pictures are (rows, lines, columns, channels).

The lesson's convolution is a small product for each place in the filter. Here the windows are copied into a
stack of tables, each small enough for the processor's cache, for one stacked product. The work is done on
transposed arrays, with the rows last, because numpy is quick only along long unbroken runs of memory, and a
batch is longer than a line of a window. A transpose copies nothing, and numpy's arithmetic keeps that order
in memory from one layer to the next.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nnlib._checks import Array
from nnlib.autograd._operation import operation
from nnlib.autograd._value import Value


def convolve(pictures: Value | Array, filters: Value | Array) -> Any:
    """Slide filters over pictures, one pixel at a time and never over the edge, taking weighted sums.

    Parameters
    ----------
    pictures : Value or array, (rows, lines, columns, channels)
        Grey pictures have one channel.
    filters : Value or array, (size, size, channels, count)
        They are not flipped, as is usual in neural networks.

    Returns
    -------
    Value or array, (rows, lines - size + 1, columns - size + 1, count)
        A feature map for each filter.

    Examples
    --------
    >>> convolve(np.ones((64, 28, 28, 1)), np.ones((5, 5, 1, 8))).shape
    (64, 24, 24, 8)
    """
    return _convolve(pictures, filters)


def pool(maps: Value | Array) -> Any:
    """Keep the largest number of each 2 by 2 block. Numbers that tie for largest share the slope equally.

    Parameters
    ----------
    maps : Value or array, (rows, lines, columns, channels)
        The numbers of lines and of columns must be even. The result has half as many of each.

    Examples
    --------
    >>> pool(np.arange(8.0).reshape(1, 2, 4, 1)).ravel()
    array([5., 7.])
    """
    return _pool(maps)


def flatten(maps: Value | Array) -> Any:
    """Unfold each picture into a row of features, for a dense layer.

    Parameters
    ----------
    maps : Value or array, (rows, ...)
        The result is (rows, features).

    Examples
    --------
    >>> flatten(np.ones((64, 4, 4, 16))).shape
    (64, 256)
    """
    return _flatten(maps)


def _windows(pictures: Array, size: int) -> Array:
    """A table for each column of the maps, which holds the pixels under the filter at each place in it."""
    _, lines, columns, channels = pictures.shape
    rows_last = np.ascontiguousarray(pictures.T)
    views = sliding_window_view(rows_last, (columns - size + 1, lines - size + 1), axis=(1, 2))
    return views.transpose(4, 0, 1, 2, 5, 3).reshape(columns - size + 1, channels * size * size, -1)


def _table(array: Array) -> Array:
    """Filters or feature maps, with a row for each filter."""
    return array.T.reshape(array.shape[-1], -1)


def _slide(pictures: Array, filters: Array) -> tuple[Array, Array]:
    if pictures.ndim != 4 or filters.ndim != 4 or filters.shape[1:3] != (len(filters), pictures.shape[3]):
        raise ValueError(
            "convolve needs pictures of shape (rows, lines, columns, channels) and filters of shape (size, "
            f"size, channels, count), but got {pictures.shape} and {filters.shape}. Rows of 784 grey pixels "
            "become pictures with .reshape(-1, 28, 28, 1)."
        )
    rows, lines, columns, _ = pictures.shape
    size = len(filters)
    if size > min(lines, columns):
        raise ValueError(f"a filter of size {size} does not fit in {lines} by {columns}. Use a smaller one.")
    windows = _windows(pictures, size)
    maps = _table(filters) @ windows
    return maps.reshape(len(maps), -1, lines - size + 1, rows).transpose(3, 2, 0, 1), windows


def _picture_rule(pictures: Array, filters: Array, windows: Array, slope: Array) -> Array:
    """One product adds up over the filter's lines, and then each of its columns is added in its place."""
    rows, lines, columns, count = slope.shape
    moved_down = np.zeros((len(filters), count, columns, pictures.shape[1], rows), slope.dtype)
    for down, copy in enumerate(moved_down):
        copy[:, :, down : down + lines] = slope.T
    for_pictures = np.zeros(pictures.T.shape, slope.dtype)
    for right, share in enumerate(np.tensordot(filters, moved_down, ((0, 3), (0, 1)))):
        for_pictures[:, right : right + columns] += share
    return for_pictures.T


def _filter_rule(pictures: Array, filters: Array, windows: Array, slope: Array) -> Array:
    slopes = slope.transpose(2, 3, 1, 0).reshape(len(windows), filters.shape[-1], -1)
    return (windows @ slopes.mT).sum(axis=0).T.reshape(filters.T.shape).T


def _blocks(maps: Array) -> Array:
    """Transposed, as (channels, columns / 2, 2, lines / 2, 2, rows)."""
    if maps.ndim != 4 or maps.shape[1] % 2 or maps.shape[2] % 2:
        raise ValueError(
            f"pool needs the shape (rows, lines, columns, channels), with even lines and columns, but got "
            f"{maps.shape}. If one is odd, make the filter before it one larger or smaller."
        )
    rows, lines, columns, channels = maps.shape
    return maps.T.reshape(channels, columns // 2, 2, lines // 2, 2, rows)


def _combine(function: np.ufunc, blocks: Array) -> Array:
    """The four numbers of each block become one. Pair by pair is quicker than `max` or `sum`."""
    pairs = function(blocks[:, :, 0], blocks[:, :, 1])
    return function(pairs[:, :, :, 0], pairs[:, :, :, 1])


def _largest(maps: Array) -> tuple[Array, Array]:
    largest = _combine(np.maximum, _blocks(maps))
    return largest.T, largest


def _pool_rule(maps: Array, largest: Array, slope: Array) -> Array:
    winners = _blocks(maps) == largest[:, :, None, :, None]
    share = slope.T / _combine(np.add, winners.view(np.uint8))
    return (winners * share[:, :, None, :, None]).reshape(maps.T.shape).T


_convolve = operation("convolve", _slide, _picture_rule, _filter_rule, keeps=True)
_pool = operation("pool", _largest, _pool_rule, keeps=True)
_flatten = operation(
    "flatten", lambda maps: maps.reshape(len(maps), -1), lambda maps, slope: slope.reshape(maps.shape)
)
