"""A network learning two spirals, as a film (lesson 00)."""

from functools import cache, partial

from ipywidgets import HTML, Play, SelectionSlider, Widget, jslink

from nnlib import plots
from nnlib.accuracy import score
from nnlib.widgets._parts import NamedBox, beside, follow, labelled, picture
from nnlib.widgets._training import Settings, Training

_FRAMES = [0, 1, 2, 5, *range(10, 100, 10), *range(100, 301, 20)]


def spiral() -> Widget:
    """Watch a network learn to tell two spirals apart. The film starts by itself, and can be wound back."""
    run = Training(Settings("spirals", layers=2, neurons=8, activation="tanh", rate=0.1, seed=0))
    epoch = labelled(SelectionSlider, "rounds of practice", options=_FRAMES)
    play, image = Play(max=len(_FRAMES) - 1, interval=400, description="play", show_repeat=False), HTML()
    jslink((play, "value"), (epoch, "index"))

    @cache
    def frame(epoch: int) -> str:
        classify = partial(run.classify, epoch)
        correct, total, _ = score(run.train.labels, classify(run.train.inputs))
        title = f"After {epoch} rounds, {correct} of {total} points are on their own colour"
        alt = f"Two spirals of points, on a plane tinted by the network's answers. {title}."
        _, (ax,) = plots.panels(alt=alt, size=(5.6, 4.8))
        return picture(plots.regions(classify, run.train, title=title, ax=ax))

    follow([epoch], lambda: setattr(image, "value", frame(epoch.value)))
    play.playing = True  # Colab's older ipywidgets ignores this, and waits for a click.
    return NamedBox("spiral", [beside(play, epoch), image])
