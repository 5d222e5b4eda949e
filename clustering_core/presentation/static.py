"""This package's Plotly figures as PNG and SVG files.

Plotly's own export drives a browser. Our figures hold only scatter traces and heat maps, which
Matplotlib redraws without one.
"""

import html
import io
import threading
from typing import Any, Literal

import matplotlib
import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text

from clustering_core.presentation.charts import ACCENT
from clustering_core.presentation.fonts import font_for

MOST_IN_LEGEND = 30
_ALIGNMENT = {"middle left": "right", "middle right": "left"}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa0aa",
    "legend.frameon": False,
}
_DRAWING = threading.Lock()  # Matplotlib's settings and fonts are shared by all threads.


def figure_bytes(figure: go.Figure, kind: Literal["png", "svg"]) -> bytes:
    """The figure on white, 10 inches wide."""
    layout = figure.layout
    file = io.BytesIO()
    with _DRAWING, matplotlib.rc_context(_STYLE):
        canvas = Figure((10, (layout.height or 450) / 90), layout="constrained")
        axes = canvas.subplots()
        for trace in figure.data:
            (_heat_map if trace.type == "heatmap" else _scatter)(axes, trace)
        _frame(axes, layout)
        named = [trace for trace in figure.data if trace.name]
        if 0 < len(named) <= MOST_IN_LEGEND:
            names = [_plain(trace.name) for trace in named]
            canvas.legend(axes.get_legend_handles_labels()[0], names, loc="outside right upper")
        for text in canvas.findobj(Text):
            if not text.get_text().isascii() and (font := font_for(text.get_text())):
                text.set_fontfamily([font.name, "DejaVu Sans"])
        canvas.savefig(file, format=kind, dpi=160)
    return file.getvalue()


def _plain(label: str | None) -> str:
    return html.unescape(label or "")


def _heat_map(axes: Axes, trace: go.Heatmap) -> None:
    shades = LinearSegmentedColormap.from_list("shades", ["#f5f8fe", ACCENT])
    if np.size(trace.z):
        image = axes.imshow(trace.z, shades, vmin=trace.zmin, vmax=trace.zmax, aspect="auto")
        if trace.showscale is not False:
            axes.figure.colorbar(image, label=trace.colorbar.title.text)


def _scatter(axes: Axes, trace: go.Scatter) -> None:
    # The legend gets its names separately, since Matplotlib hides a label that starts with "_".
    label = "named" if trace.name else None
    if trace.fill:
        axes.fill(trace.x, trace.y, facecolor=trace.fillcolor, alpha=trace.opacity)
    if "lines" in trace.mode:
        style = ("o" if "markers" in trace.mode else "") + ("--" if trace.line.dash else "-")
        axes.plot(trace.x, trace.y, style, color=trace.line.color, label=label, markersize=4)
    elif "markers" in trace.mode and trace.marker.opacity != 0:
        colour = trace.line.color or trace.marker.color
        area = 0.6 * (trace.marker.size or 6) ** 2
        axes.scatter(trace.x, trace.y, area, colour, linewidths=0, label=label)
    if "text" in trace.mode:
        alignment = _ALIGNMENT.get(trace.textposition, "center")
        for x, y, text in zip(trace.x, trace.y, trace.text, strict=True):
            axes.text(x, y, _plain(text), ha=alignment, va="center", fontsize=9)


def _frame(axes: Axes, layout: Any) -> None:
    axes.set_title(_plain(layout.title.text), loc="left")
    sides = (
        (axes.xaxis, layout.xaxis, "bottom", axes.set_xlim),
        (axes.yaxis, layout.yaxis, "left", axes.set_ylim),
    )
    for axis, wanted, spine, set_range in sides:
        axis.set_visible(wanted.visible is not False)
        axes.spines[spine].set_visible(wanted.visible is not False)
        axis.set_label_text(_plain(wanted.title.text))
        if wanted.ticktext:
            axis.set_ticks(wanted.tickvals, [_plain(name) for name in wanted.ticktext])
        if wanted.range:
            set_range(*wanted.range)
        if wanted.autorange == "reversed":
            axis.set_inverted(True)
    if layout.yaxis.scaleanchor:
        axes.set_aspect("equal")
    if sum(map(len, layout.xaxis.ticktext or ())) > 60:
        axes.tick_params(axis="x", labelrotation=45, labelrotation_mode="xtick")
