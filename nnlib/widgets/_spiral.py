"""A network learning two spirals, as a film (lesson 00)."""

from functools import partial
from io import BytesIO

from ipywidgets import HTML, SelectionSlider, Widget
from PIL import Image

from nnlib import plots
from nnlib.accuracy import score
from nnlib.widgets._parts import NamedBox, labelled, picture
from nnlib.widgets._training import Settings, Training

_FRAMES = [0, 2, 10, *range(20, 100, 10), 100, 120, 140, 170, 200, 250, 300]


def spiral() -> Widget:
    """Watch a network learn to tell two spirals apart. The film plays once, and a slider winds it back."""
    run = Training(Settings("spirals", layers=2, neurons=8, activation="tanh", rate=0.1, seed=0))
    slider, image = labelled(SelectionSlider, "back to round", options=_FRAMES, value=300), HTML()

    def frame(epoch: int) -> plots.Figure:
        classify = partial(run.classify, epoch)
        correct, total, _ = score(run.train.labels, classify(run.train.inputs))
        title = f"After {epoch} rounds, {correct} of {total} points are on their own colour"
        alt = f"Two spirals of points, on a plane tinted by the network's answers. {title}."
        _, (ax,) = plots.panels(alt=alt, size=(5.6, 4.8))
        return plots.regions(classify, run.train, title=title, ax=ax)

    # An animated PNG plays in any browser, even while Python is busy with the cells below.
    figures, film = [frame(epoch) for epoch in _FRAMES], BytesIO()
    first, *rest = (Image.open(BytesIO(figure.png())) for figure in figures)
    first.save(film, "PNG", save_all=True, append_images=rest, duration=500, loop=1, compress_level=1)
    image.value = picture(figures[-1], film.getvalue())
    slider.observe(lambda _: setattr(image, "value", picture(figures[slider.index])), "value")
    return NamedBox("spiral", [image, slider])
