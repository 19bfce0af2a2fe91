"""Line plots as SVG images. They hold no text of the user's: the page has their titles and their key."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's, which colour-blind readers can tell apart, and then others.
COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000 #882255 #999933 #332288".split()
GREY = "#999999"

_STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "summkit", "axes.formatter.useoffset": False}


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
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
