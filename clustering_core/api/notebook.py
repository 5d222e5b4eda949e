"""How a result shows in a notebook."""

import html
from collections.abc import Sequence

import pandas as pd

from clustering_core.clustering import Clustering

MOST_ROWS = 30


def result_html(clusterings: Sequence[Clustering], scores: pd.DataFrame) -> str:
    """Each grouping's groups and notes, then the scores, with the user's text escaped."""
    parts = []
    for clustering in clusterings:
        groups = pd.DataFrame({"group": clustering.groups, "items": clustering.sizes})
        groups = groups[groups["items"] > 0].sort_values("items", ascending=False, kind="stable")
        parts += [f"<h4>{html.escape(str(clustering))}</h4>", _table(groups)]
        parts += [f"<p>{html.escape(note)}</p>" for note in clustering.notes]
    if len(scores):
        parts += ["<h4>Scores</h4>", _table(scores)]
    # These classes keep MathJax from reading dollar signs in a name as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, max_rows=MOST_ROWS, float_format="{:.3f}".format)
