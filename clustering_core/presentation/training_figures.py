"""Plotly figures of how a grouping came about: losses, the number of groups, the ensemble."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from clustering_core.arrays import TINY, Floats, Ints
from clustering_core.presentation.charts import (
    ACCENT,
    HIDDEN_AXIS,
    SHADES,
    chart,
    literal,
    named_axis,
)
from clustering_core.presentation.palette import ASIDE_COLOUR, colours_for, group_colours

if TYPE_CHECKING:
    from clustering_core.analysis.group_count import Curves

FRAME = {"type": "rect", "line": {"color": ASIDE_COLOUR, "width": 1}, "opacity": 0.5}


def loss_curves(
    terms: Mapping[str, tuple[ArrayLike, ArrayLike]], title: str = "", unit: str = "Epoch"
) -> go.Figure:
    """One line per loss term or score, each given as (steps, values)."""
    traces = [
        go.Scatter(
            x=steps,
            y=values,
            name=literal(name),
            mode="lines" if np.size(steps) > 1 else "markers",
            line_color=colour,
        )
        for (name, (steps, values)), colour in zip(
            terms.items(), group_colours(len(terms)), strict=True
        )
    ]
    return chart(traces, title, xaxis={"title": unit}, showlegend=True, height=300)


def count_curves(curves: Curves) -> go.Figure:
    """The elbow and silhouette curves by number of groups, with the recommendation marked."""
    spread = curves.inertia / curves.inertia.max(initial=TINY)
    lines = {
        "Spread inside groups (look for the bend)": (curves.ks, spread),
        "How well they stand apart (silhouette)": (curves.ks, curves.silhouette),
    }
    figure = loss_curves(lines, unit="Number of groups").update_traces(mode="lines+markers")
    figure.add_scatter(
        x=[curves.recommended] * 2,
        y=[0, 1],
        name=f"Recommended: {curves.recommended}",
        mode="lines",
        line={"color": ASIDE_COLOUR, "dash": "dash"},
    )
    # The choice lies among the small numbers, which a linear axis would squeeze into a corner.
    marks = [k for k in (1, 2, 3, 5, 10, 20, 30, 50, 100, 200) if k <= max(curves.ks)]
    figure.update_xaxes(type="log", tickvals=marks)
    return figure.update_layout(height=340, legend={"orientation": "h", "y": 1.15})


def snapshots(
    maps: Sequence[Floats], epochs: Sequence[int], labels: Ints, groups: Sequence[str] = ()
) -> go.Figure:
    """Maps of the same items at several moments of training, coloured by their final group."""
    palette = colours_for(groups) or group_colours(labels.max() + 1)
    colours = np.take([*palette, ASIDE_COLOUR], labels)
    traces = []
    for place, xy in enumerate(maps):
        centred = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
        x, y = (0.44 * centred / max(np.abs(centred).max(), TINY)).T
        marker = {"color": colours, "size": 3}
        traces.append(go.Scatter(x=x + place, y=y, mode="markers", marker=marker, hoverinfo="skip"))
    return chart(
        traces,
        xaxis=named_axis("", [f"Epoch {epoch}" for epoch in epochs]),
        yaxis={**HIDDEN_AXIS, "scaleanchor": "x"},
        shapes=[
            {**FRAME, "x0": place - 0.48, "x1": place + 0.48, "y0": -0.48, "y1": 0.48}
            for place in range(len(maps))
        ],
        showlegend=False,
        height=300,
    )


def agreement(nmi: Floats) -> go.Figure:
    """The (members, members) heat map of how far an ensemble's members agree."""
    members = [str(member + 1) for member in range(len(nmi))]
    shading = go.Heatmap(
        z=nmi,
        colorscale=SHADES,
        colorbar_title="NMI",
        hovertemplate="NMI %{z:.2f}<extra></extra>",
    )
    axis = named_axis("Member", members)
    return chart([shading], xaxis=axis, yaxis={**axis, "autorange": "reversed"}, height=420)


def quality_diversity(quality: Floats, diversity: Floats, chosen: Ints) -> go.Figure:
    """Every member of an ensemble's pool, with those at the positions `chosen` marked."""
    kinds = (
        ("Chosen", np.asarray(chosen), ACCENT),
        ("Not chosen", np.setdiff1d(np.arange(len(quality)), chosen), ASIDE_COLOUR),
    )
    traces = [
        go.Scatter(
            x=diversity[members],
            y=quality[members],
            name=name,
            mode="markers",
            marker={"color": colour, "size": 10},
            hovertext=[f"Member {member + 1}" for member in members],
        )
        for name, members, colour in kinds
    ]
    return chart(traces, xaxis={"title": "Diversity"}, yaxis={"title": "Quality"}, height=420)
