"""Two illustrations."""

import numpy as np
from matplotlib.patches import Rectangle

import nnlib
from nnlib import plots
from nnlib._checks import Array


def spiral_stills() -> plots.Figure:
    """A network's answers on two spirals: before training, part of the way, and at the end (lesson 00)."""
    spiral, _ = nnlib.split(nnlib.datasets.spirals(), test_size=50, seed=0)
    scale = nnlib.StandardScaler().fit(spiral.inputs).transform
    network = nnlib.Network(
        [2, 8, 8, 2], 0.1, 0, activation="tanh", bias=True, init="glorot", loss="cross_entropy", batch_size=10
    )
    figure, axes = plots.panels(
        3,
        share_y=True,
        title="With practice, a network winds its answer round the spiral",
        alt=(
            "Two spiral arms on a tinted plane. At first the tints ignore the arms. In the end they "
            "follow them."
        ),
    )

    def classify(points: Array) -> list[str]:
        return [spiral.classes[arm] for arm in network.outputs(scale(points)).argmax(axis=1)]

    for before, rounds, ax in zip([0, 0, 60], [0, 60, 300], axes):
        network.train(scale(spiral.inputs), nnlib.one_hot(spiral.labels, spiral.classes), rounds - before)
        plots.regions(classify, spiral, title=f"after {rounds} rounds", ax=ax)
    return figure


def channels(picture: Array, maps: list[Array]) -> plots.Figure:
    """A picture beside its feature maps, which lie on a stack with one window marked in each (lesson 15).

    Parameters
    ----------
    picture : array, (lines, columns)
        A grey picture.
    maps : list of array
        Its feature maps, each (lines, columns).
    """
    figure, (left, right) = plots.panels(
        2,
        size=(8, 3.6),
        title="Each filter's map is one channel, and the next filter reads the same window in all of them",
        alt=(
            "A T-shirt, and its feature maps one behind another like cards. A square marks one place on each."
        ),
    )
    left.imshow(picture, cmap="gray_r")
    left.set(title=f"the picture: shape {(*picture.shape, 1)}")
    size, step = len(maps[0]), len(maps[0]) // 2
    for channel, each in reversed(list(enumerate(maps))):
        x, y, order = channel * step, -channel * step, -2 * channel
        right.imshow(each, cmap="RdBu_r", vmin=-3, vmax=3, extent=(x, x + size, y + size, y), zorder=order)
        for corner, width in ((x, y), size), ((x + 17, y + 2), 3):
            right.add_patch(Rectangle(corner, width, width, fill=False, linewidth=1.5, zorder=order + 1))
        right.text(x + size + 1, y + size, f"channel {channel}")
    far = (len(maps) - 1) * step
    right.set(
        title=f"its maps: shape {np.stack(maps, axis=-1).shape}",
        xlim=(-1, size + far + 14),
        ylim=(size + 1, -far - 1),
    )
    left.set(xlim=np.subtract(right.get_xlim(), far), ylim=np.add(right.get_ylim(), far / 2))
    left.add_patch(Rectangle((-0.5, -0.5), *picture.shape[::-1], fill=False, linewidth=1.5))
    left.set_axis_off()
    right.set_axis_off()
    return figure
