"""What the command line says about an input and a result."""

from collections import Counter

import numpy as np
import pandas as pd

from clustering_core.api.result import Result
from clustering_core.cli.terminal import say, show_table
from clustering_core.clustering import Clustering
from clustering_core.data.collection import Collection
from clustering_core.data.wording import NOUNS, SCORE_NAMES, counted

MOST_GROUPS = 20
MOST_REASONS = 5
_SCORE_HEADINGS = tuple(SCORE_NAMES.values())


def show_collection(collection: Collection) -> None:
    """What was read, what was decided about it, and what was left out."""
    say(f"Read {counted(len(collection), NOUNS[collection.kind])} from {collection.name}.")
    for remark in collection.remarks:
        say(remark)
    for reason, count in Counter(collection.notes.values()).most_common(MOST_REASONS):
        first = next(item for item, why in collection.notes.items() if why == reason)
        others = f" and {count - 1:,} more" if count > 1 else ""
        say(f"Left out {'row ' * first.isdigit()}{first}{others}: {reason}", "yellow")


def show_result(result: Result) -> None:
    """Each clustering's groups and notes, then the scores against any reference labels."""
    for clustering in result.clusterings:
        _show_groups(clustering)
    if result.collection.label_columns and len(scores := result.scores()):
        say()
        show_table(("Grouping", "Reference", *_SCORE_HEADINGS), scores.itertuples(index=False))
    for column in result.collection.label_columns:
        known, count = pd.notna(result.collection.reference(column)).sum(), len(result.collection)
        if 0 < known < count:
            say(f"Only {known:,} of {count:,} items have a value in {column} to be scored by.")
    say()


def show_comparison(table: pd.DataFrame) -> None:
    """A `comparison_table`, with each score as its mean and spread."""
    scored = "reference" in table
    headings = ["Method", "Grouping", "Groups", "Seconds"]
    rows = [
        [row["method"], row["clustering"], f"{row['groups']:.4g}", f"{row['seconds']:,.2f}"]
        + ([row["reference"], *(_spread(row, score) for score in SCORE_NAMES)] if scored else [])
        for row in table.to_dict("records")
    ]
    say()
    show_table(headings + (["Reference", *_SCORE_HEADINGS] if scored else []), rows)
    say()
    if not scored:
        say("There are no reference labels to score against: name a column with --label.")


def _spread(row: dict, score: str) -> str:
    spread = row[f"{score}_sd"]
    return f"{row[score]:.3f}" + ("" if pd.isna(spread) else f" ± {spread:.3f}")


def _show_groups(clustering: Clustering) -> None:
    sizes = clustering.sizes
    filled = [group for group in np.argsort(-sizes, kind="stable") if sizes[group]]
    say()
    say(f"{clustering.title}: {counted(len(filled), 'group')}", "bold")
    rows = [(clustering.groups[group], int(sizes[group])) for group in filled[:MOST_GROUPS]]
    if rest := filled[MOST_GROUPS:]:
        rows.append((f"... and {len(rest):,} more", int(sizes[rest].sum())))
    show_table(("Group", "Items"), rows)
    for note in clustering.notes:
        say(note, "yellow")
    if strangers := np.count_nonzero(clustering.record.get("fits_none", [])):
        say(f"Flagged in the column note as fitting no group: {strangers:,}.", "yellow")
