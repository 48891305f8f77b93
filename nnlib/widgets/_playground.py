"""A network to set up, train and look inside, in the spirit of TensorFlow Playground (lesson 07)."""

from functools import lru_cache, partial
from html import escape

import numpy as np
from ipywidgets import HTML, Dropdown, IntSlider, Widget
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from nnlib import plots
from nnlib.accuracy import score
from nnlib.activations import ACTIVATIONS
from nnlib.plots.colours import INK
from nnlib.widgets._parts import NamedBox, beside, caption, follow, labelled, picture, words
from nnlib.widgets._training import EPOCHS, SETS, Settings, Training

_RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]
_MAP_PIXELS = 30
_CODE = (
    '<details open><summary style="cursor: pointer">The same in code, to paste into a cell</summary>'
    '<pre style="line-height: 1.35; white-space: pre-wrap">{}</pre></details>'
)


def _hidden_maps(ax: Axes, run: Training, epoch: int) -> None:
    """A small map for each hidden neuron, of the plane that the regions show, layer by layer."""
    points = np.vstack([run.train.inputs, run.test.inputs])
    x, y = np.linspace(points.min(axis=0), points.max(axis=0), _MAP_PIXELS).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    hidden = run.networks[epoch].layer_outputs(run.scale(grid))[:-1]
    ax.set_title("each hidden neuron (darker is higher)", fontsize=10.5)
    ax.set_axis_off()
    if not hidden:
        ax.text(
            0.5, 0.5, "There is no hidden layer,\nso every boundary is straight.", ha="center", va="center"
        )
        return
    across = 4 if len(hidden) < 3 else 8
    rows = -(-hidden[0].shape[1] // across)
    for layer, outputs in enumerate(hidden):
        start = -(1.1 * rows + 0.15 * across) * layer
        ax.text(0, start + 0.05, f"layer {layer + 1}", va="bottom", fontsize=9)
        # From 0 to 1 at least, so that a neuron which hardly responds looks flat.
        low, high = min(outputs.min(), 0), max(outputs.max(), 1)
        for place, output in enumerate(outputs.T):
            left, top = 1.1 * (place % across), start - 1.1 * (place // across)
            values, extent = output.reshape(_MAP_PIXELS, -1), (left, left + 1, top - 1, top)
            ax.imshow(values, extent=extent, origin="lower", cmap="Purples", vmin=low, vmax=high)
            ax.add_patch(Rectangle((left, top - 1), 1, 1, fill=False, edgecolor=INK, linewidth=0.5))
    width = 1.1 * np.clip(hidden[0].shape[1], 4, across)
    ax.set(xlim=(-0.05, width), ylim=(top - 1.05, 0.1 * width), anchor="N")


def _figure(run: Training, epoch: int, summary: str) -> plots.Figure:
    hidden = run.networks[0].layer_structure[1:-1]
    errors = " and ".join(f"{curve[epoch]:.3f} on the {name}" for name, curve in run.errors.items())
    alt = f"Regions, error curves and maps of {sum(hidden)} hidden neurons. {summary} The error is {errors}."
    figure, (plane, chart, maps) = plots.panels(3, alt=alt, size=(10.4, 3.6))
    plots.regions(partial(run.classify, epoch), run.train, title="regions, with the training rows", ax=plane)
    plots.curves(
        range(run.epochs + 1),
        run.errors,
        xlabel="epoch",
        ylabel="error",
        title="training and test error",
        ax=chart,
    )
    chart.axvline(epoch, color=INK, linewidth=1)
    chart.set(xlim=(-5, EPOCHS + 5), ylim=(0, 1.05 * np.max([*run.errors.values()])))
    _hidden_maps(maps, run, epoch)
    return figure


def playground() -> Widget:
    """Pick a set and a network, scrub through its training, and read the code that does the same."""
    menu = partial(labelled, Dropdown, width="19em")
    menus = [
        menu("data", options=list(SETS), value="circles"),
        menu("hidden layers", options=range(4), value=1),
        menu("neurons per layer", options=range(1, 9), value=4),
        menu("activation", options=list(ACTIVATIONS), value="tanh"),
        menu("learning rate", options=_RATES, value=0.1),
        menu("seed", options=range(10), value=0),
    ]
    slider = labelled(IntSlider, "epoch", width="56em", value=EPOCHS, min=0, max=EPOCHS)
    image, text, code = HTML(), caption("70em"), HTML()
    trained = lru_cache(maxsize=8)(Training)

    def draw() -> None:
        settings = Settings(*(control.value for control in menus))
        run = trained(settings)
        epoch = min(slider.value, run.epochs)
        train, test = (score(rows.labels, run.classify(epoch, rows.inputs)) for rows in (run.train, run.test))
        summary = (
            f"Epoch {epoch}. Training rows: {train.correct} of {train.total} correct. Test rows: {test}."
        )
        lines = [summary]
        if run.epochs < EPOCHS:
            lines.insert(
                0,
                f"Training diverged in epoch {run.epochs + 1}: the weights grew without limit, and the run "
                "stops there. Lower the learning rate.",
            )
        image.value, text.value = picture(_figure(run, epoch, summary)), words(*lines)
        code.value = _CODE.format(escape(settings.code(epoch)))

    def draw_unless_stopped() -> None:
        try:
            draw()
        except KeyboardInterrupt:  # Jupyter's Stop button. The old picture does not belong to these menus.
            image.value = code.value = ""
            text.value = words("Stopped. To train, choose a setting or move the slider.")

    for control in menus:
        control.observe(lambda _: setattr(text, "value", words("Training…")), "value")
    follow([*menus, slider], draw_unless_stopped)
    return NamedBox("playground", [beside(*menus[:3]), beside(*menus[3:]), slider, text, image, code])
