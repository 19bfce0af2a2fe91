"""Line plots as SVG images. They hold no text of the user's: the page has their titles and their key."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's, which colour-blind readers can tell apart, and then others. All show on a light page and a dark one.
COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #8c6d5a #b8447c #999933 #7a6bd6".split()
GREY = "#999999"

_STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "summkit", "axes.formatter.useoffset": False}
# An image can't see the page's stylesheet, so its labels follow the reader's colour scheme by themselves.
_LABELS = (
    b"<style>text { fill: #5b656c !important; font-family: system-ui, sans-serif !important }"
    b"@media (prefers-color-scheme: dark) { text { fill: #9fa9b1 !important } }</style>"
)


class Line(NamedTuple):
    x: Sequence[float]
    y: Sequence[float]
    colour: str
    dashed: bool = False


def plot(lines: Sequence[Line], x_label: str) -> str:
    """A data URL."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(3.4, 2.2), layout="constrained")
        axes = figure.subplots()
        for line in lines:
            marker = "." if len(line.x) <= 30 else ""
            axes.plot(line.x, line.y, color=line.colour, linestyle="--" if line.dashed else "-", marker=marker)
        axes.set_xlabel(x_label)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.spines["bottom"].set_color(GREY)
        axes.tick_params(length=0, pad=5)
        axes.grid(axis="y", color=GREY, alpha=0.25)
        image = io.BytesIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    svg = image.getvalue().replace(b"</svg>", _LABELS + b"</svg>")
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
