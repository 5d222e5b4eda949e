"""Plotly figures of groups: the map, matrices, the flow diagram and trends."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clustering_core.analysis.cross_table import CrossTable
from clustering_core.arrays import Floats, Ints, sample_rows
from clustering_core.clustering import ASIDE, Clustering
from clustering_core.presentation.charts import HIDDEN_AXIS, SHADES, chart, literal, named_axis
from clustering_core.presentation.palette import ASIDE_COLOUR, colours_for

MOST_POINTS = 20_000
MOST_CLASSES = 200
MOST_LABELLED_CLASSES = 25
MOST_RIBBONS = 150


def scatter_map(
    xy: Floats, clustering: Clustering, hover: Sequence[str] | None = None
) -> go.Figure:
    """The items at `xy`, coloured by group. A point's `customdata` is its item's position."""
    shown = sample_rows(len(xy), MOST_POINTS)
    k = len(clustering.groups)
    classes = [*zip(range(k), clustering.groups, colours_for(clustering.groups), strict=True)]
    traces = [
        go.Scatter(
            x=xy[rows, 0],
            y=xy[rows, 1],
            customdata=rows,
            name=literal(name),
            mode="markers",
            marker={"color": colour, "size": np.clip(250 / len(shown) ** 0.5, 3, 10)},
            hovertext=None if hover is None else [literal(hover[row], 100) for row in rows],
            hoverinfo="name" if hover is None else "text+name",
        )
        for label, name, colour in [*classes, (ASIDE, "Set aside", ASIDE_COLOUR)]
        if len(rows := shown[clustering.labels[shown] == label])
    ]
    sampled = f" (a sample of {len(shown):,} items)" if len(shown) < len(xy) else ""
    square = {**HIDDEN_AXIS, "scaleanchor": "x"}
    return chart(traces, clustering.title + sampled, xaxis=HIDDEN_AXIS, yaxis=square, height=560)


def matrix(table: CrossTable) -> go.Figure:
    """A confusion matrix or cross-table, shaded by each cell's share of its row.

    Where the columns outnumber the rows, it is the share of its column, or all cells would be pale.
    Plotly cannot select a heat map's cells, so clear markers lie over the occupied ones; their
    `customdata` is [i, j], for `CrossTable.items_in`.
    """
    wide = table.counts.shape[1] > table.counts.shape[0]
    shares = table.counts / table.counts.sum(axis=0 if wide else 1, keepdims=True)
    counts = table.counts[:MOST_CLASSES, :MOST_CLASSES]
    down, across = table.down_names[:MOST_CLASSES], table.across_names[:MOST_CLASSES]
    cells = np.argwhere(counts).tolist()
    # The columns' names stand upright where they do not fit side by side.
    room = 240 if sum(map(len, across)) > 60 else 140
    height = int(np.clip(room + 34 * len(down), room + 140, 860))
    shading = go.Heatmap(
        z=shares[:MOST_CLASSES, :MOST_CLASSES],
        zmin=0,
        zmax=1,
        colorscale=SHADES,
        showscale=False,
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )
    targets = go.Scatter(
        x=[j for _, j in cells],
        y=[i for i, _ in cells],
        customdata=cells,
        mode="markers+text" if max(counts.shape) <= MOST_LABELLED_CLASSES else "markers",
        marker={"symbol": "square", "size": min(30, 600 / max(*counts.shape, 1)), "opacity": 0},
        text=[f"{counts[i, j]:,}" for i, j in cells],
        hovertext=[
            f"{literal(down[i])} and {literal(across[j])}: {counts[i, j]:,}" for i, j in cells
        ],
        hoverinfo="text",
        showlegend=False,
    )
    xaxis, yaxis = named_axis(table.across.title, across), named_axis(table.down.title, down)
    xaxis["range"], yaxis["range"] = [-0.5, len(across) - 0.5], [len(down) - 0.5, -0.5]
    for axis in (xaxis, yaxis):
        step = len(axis["tickvals"]) // 45 + 1
        axis.update(tickvals=axis["tickvals"][::step], ticktext=axis["ticktext"][::step])
    cut = counts.shape != table.counts.shape
    title = f"The first {MOST_CLASSES} rows and columns" if cut else ""
    return chart([shading, targets], title, xaxis=xaxis, yaxis=yaxis, height=height)


def flow(table: CrossTable) -> go.Figure:
    """Ribbons from each class of one labeling to the classes of the other that share its items."""
    counts = table.counts
    left, right = _stacked(counts.sum(axis=1)), _stacked(counts.sum(axis=0))
    shares = counts / max(counts.sum(), 1)
    leaves = left[:, :1] + shares.cumsum(axis=1) - shares
    arrives = right[:, 0] + shares.cumsum(axis=0) - shares
    down_colours = np.take(colours_for(table.down.names), table.down_order)
    across_colours = np.take(colours_for(table.across.names), table.across_order)
    down, across = table.down_names, table.across_names
    widest = sorted(np.argwhere(counts).tolist(), key=lambda cell: -counts[cell[0], cell[1]])
    traces = []
    for i, j in widest[:MOST_RIBBONS]:
        text = f"{literal(down[i])} to {literal(across[j])}: {counts[i, j]:,}"
        ribbon = _band((0.02, 0.98), (leaves[i, j], arrives[i, j]), shares[i, j])
        traces.append(ribbon.update(fillcolor=down_colours[i], opacity=0.45, text=text))
    sides = (
        ((0.0, 0.02), left, down, down_colours, "left"),
        ((0.98, 1.0), right, across, across_colours, "right"),
    )
    for span, bars, names, colours, side in sides:
        for bar in np.argsort(-bars[:, 1])[:MOST_RIBBONS]:
            top, share = bars[bar]
            block = _band(span, (top, top), share)
            traces.append(block.update(fillcolor=colours[bar], text=literal(names[bar])))
        roomy = np.flatnonzero(bars[:, 1] > 0.015)
        traces.append(
            go.Scatter(
                x=[-0.01 if side == "left" else 1.01] * len(roomy),
                y=bars[roomy, 0] + bars[roomy, 1] / 2,
                text=[literal(names[bar], 24) for bar in roomy],
                mode="text",
                textposition=f"middle {side}",
                hoverinfo="skip",
                cliponaxis=False,
            )
        )
    return chart(
        traces,
        f"{table.down.title} to {table.across.title}",
        xaxis={**HIDDEN_AXIS, "range": [-0.4, 1.4]},
        yaxis={**HIDDEN_AXIS, "autorange": "reversed"},
        showlegend=False,
        height=int(np.clip(30 * max(counts.shape), 420, 860)),
    )


def trends(popularity: pd.DataFrame, clustering: Clustering) -> go.Figure:
    """One line per group, from `analysis.trends.popularity`."""
    colours = colours_for(clustering.groups)
    traces = [
        go.Scatter(
            x=popularity.index,
            y=popularity[name],
            name=literal(name),
            mode="lines" if len(popularity) > 1 else "markers",
            line_color=colour,
        )
        for name, colour, size in zip(clustering.groups, colours, clustering.sizes, strict=True)
        if size
    ]
    return chart(
        traces,
        xaxis={"title": "The first and the last period may be incomplete, and so too low"},
        yaxis={"title": "Popularity (peak = 1000)", "rangemode": "tozero"},
    )


def _stacked(sizes: Ints) -> Floats:
    """(classes, 2): the top and the height of bars that are stacked with gaps between them."""
    shares = sizes / max(sizes.sum(), 1)
    return np.column_stack([shares.cumsum() - shares + np.linspace(0, 0.15, len(sizes)), shares])


def _band(span: tuple[float, float], tops: tuple[float, float], height: float) -> go.Scatter:
    along = np.linspace(0, 1, 25)
    x = span[0] + (span[1] - span[0]) * along
    y = tops[0] + (tops[1] - tops[0]) * along**2 * (3 - 2 * along)
    return go.Scatter(
        x=np.concatenate([x, x[::-1]]),
        y=np.concatenate([y, y[::-1] + height]),
        mode="none",
        fill="toself",
        hoveron="fills",
        hoverinfo="text",
    )
