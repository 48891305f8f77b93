"""What a score is worth at each test size (lesson 06)."""

from ipywidgets import IntSlider, SelectionSlider, VBox, Widget

from nnlib import plots
from nnlib.accuracy import Accuracy
from nnlib.plots.colours import ACCENT
from nnlib.widgets._parts import NamedBox, beside, caption, follow, frame, labelled, picture, words

_SIZES = [5, 10, 20, 30, 50, 100, 200, 400, 1000, 2000, 3500, 10000]


def _nearest(per_cent: int, size: int) -> Accuracy:
    return Accuracy.of((per_cent * size + 50) // 100, size)


def _figure(per_cent: int, chosen: Accuracy) -> plots.Figure:
    figure, (ax,) = plots.panels(
        title="The more test rows, the narrower the interval",
        alt=f"Intervals narrow as the test grows from 5 to 10,000 rows. The chosen one is {chosen}.",
        size=(6.2, 4.0),
    )
    for place, size in enumerate(_SIZES):
        result = _nearest(per_cent, size)
        colour, width = (ACCENT, 9) if result == chosen else ("#AAAAAA", 3)
        ax.vlines(place, *result.interval(), color=colour, linewidth=width)
        ax.plot(place, result.percentage, "o", color="black", markersize=4)
    ax.set_xticks(range(len(_SIZES)), map(str, _SIZES), fontsize=8.5)
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set(xlabel="test rows", ylabel="accuracy, with its 95% interval", ylim=(-0.02, 1.02))
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    return figure


def interval() -> Widget:
    """Sliders for the test size and the share of right answers, with Wilson's 95% interval."""
    size = labelled(SelectionSlider, "test rows", options=_SIZES, value=10)
    share = labelled(IntSlider, "per cent right", value=90, min=0, max=100)
    image, text = frame(), caption()

    def draw() -> None:
        result = _nearest(share.value, size.value)
        low, high = result.interval()
        lines = [f"The interval is {100 * (high - low):.1f} percentage points wide."]
        if share.value * size.value % 100:
            lines.append(
                f"{share.value}% of {size.value} is not a whole number, so this is the nearest count."
            )
        image.value = picture(_figure(share.value, result))
        text.value = words(str(result), *lines)

    follow([size, share], draw)
    return NamedBox("interval", [beside(VBox([size, share, text]), image)])
