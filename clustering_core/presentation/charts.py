"""What every Plotly figure shares: its layout, and the way it shows the user's text."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from clustering_core.presentation.captions import shortened
from clustering_core.presentation.palette import group_colours

ACCENT = group_colours(1)[0]
# Translucent, so that one scale suits the light and the dark theme.
SHADES = [[0, "rgba(61,126,234,0.05)"], [1, "rgba(61,126,234,0.85)"]]
HIDDEN_AXIS = {"visible": False}


def literal(text: str, most: int = 40) -> str:
    """Text cut to `most` characters, in which Plotly finds no tag, formula or placeholder."""
    escaped = html.escape(shortened(text, most), quote=False)
    return escaped.replace("$", "&#36;").replace("%", "&#37;")


def named_axis(title: str, names: Sequence[str]) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2... Positions keep names that look alike or numeric apart."""
    return {
        "title": literal(title),
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name, 28) for name in names],
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def chart(traces: Sequence[Any], title: str = "", **layout: Any) -> go.Figure:
    """A figure that takes its background and fonts from whatever shows it."""
    figure = go.Figure(list(traces), layout)
    figure.update_layout(
        title_text=literal(title, 80),
        margin={"l": 10, "r": 10, "t": 48 if title else 16, "b": 10},
        legend_itemsizing="constant",
    )
    return figure
