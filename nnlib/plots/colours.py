"""The colours and shapes that the figures and the widgets share."""

# Okabe and Ito's colours, which survive colour blindness. The first class is always blue and round.
CLASS_COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8AC00", "#555555"]
CLASS_MARKERS = "os^DvP*X<>h"
# Curves and bars are not classes, so they start from other colours.
INK, ACCENT = "#333333", "#D55E00"
SERIES_COLOURS = ["#5D3A9B", ACCENT, INK, "#009E73", "#56B4E9", "#CC79A7"]
