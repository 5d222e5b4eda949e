"""How far a grouping can be trusted: its stability, its training, and other methods."""

import numpy as np
import pandas as pd
import streamlit as st

from clustering_core.analysis.metrics import scores
from clustering_core.analysis.stability import Stability, stability
from clustering_core.data.wording import SCORE_NAMES
from clustering_core.methods.registry import METHODS
from clustering_core.presentation import training_figures
from clustering_core.presentation.exports import table_bytes
from clustering_core.workspace.comparison import stored_table
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.downloads import download
from pages.widgets.feedback import finished
from pages.widgets.figure import show_figure
from pages.widgets.labelings import column_labeling
from pages.widgets.matrices import NO_ANSWERS, nearest_reference
from pages.widgets.place import go
from pages.widgets.shown import Shown, remembered, watch
from pages.widgets.text import plain


def solidity(shown: Shown) -> None:
    """Which groups come back when the items are resampled."""
    with st.spinner("Regrouping random halves of the items…"):
        found = _stability(shown)
    st.subheader(plain(found.verdict), anchor=False)
    st.caption("Random halves of the items are grouped afresh. A solid group comes back each time.")
    groups = list(shown.groups)
    table = {
        "Group": list(shown.groups.values()),
        "Items": shown.clustering.sizes[groups],
        "Verdict": [found.verdicts[group].capitalize() for group in groups],
        "Comes back": found.scores[groups].round(2),
    }
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    st.dataframe(table, hide_index=True, column_config={"Comes back": bar})


@remembered
def _stability(shown: Shown) -> Stability:
    return stability(shown.clustering.space, shown.clustering.labels)


def training(shown: Shown) -> None:
    """What the method noted while it fitted."""
    record = shown.clustering.record
    charts = {}
    if terms := {k[5:]: (record["epochs"], v) for k, v in record.items() if k.startswith("loss_")}:
        charts["Loss terms"] = training_figures.loss_curves(terms)
    if "label_history" in record and shown.collection.label_columns:
        column = nearest_reference(shown)
        title = f"Scores against {plain(column)}, which the training never saw"
        charts[title] = training_figures.loss_curves(_scores_by_epoch(shown, column))
    if "member_agreement" in record:
        members = (record[f"member_{key}"] for key in ("quality", "diversity", "chosen"))
        charts["Agreement of the members"] = training_figures.agreement(record["member_agreement"])
        charts["Quality against diversity"] = training_figures.quality_diversity(*members)
    if not charts:
        st.info("This grouping needed no training. Methods that train are under Advanced in Steer.")
    with st.grid(2, min_column_width=420):
        for place, (title, chart) in enumerate(charts.items()):
            with st.card(title):
                show_figure(chart, f"training-{place}")
    if "snapshot_spaces" in record:
        with st.card("The map during training, coloured by the final groups"):
            _snapshots(shown)


@remembered
def _scores_by_epoch(shown: Shown, column: str) -> dict[str, tuple[np.ndarray, list[float]]]:
    record = shown.clustering.record
    reference = column_labeling(shown.run.collection, column).codes[record["sample_rows"]]
    known = reference >= 0
    if not known.any():
        return {}
    history = [scores(reference[known], labels[known]) for labels in record["label_history"]]
    return {
        title: (record["label_epochs"], [getattr(each, name) for each in history])
        for name, title in SCORE_NAMES.items()
    }


def _snapshots(shown: Shown) -> None:
    clustering, key = shown.clustering, f"snapshots-{shown.run.id}-{shown.clustering.name}"
    if key not in st.session_state:
        st.session_state[key] = shared_workspace().training_maps(shown.run.id, clustering.name)
    if finished(st.session_state[key]):
        maps = [np.array(xy) for xy in st.session_state[key].result()]
        labels = clustering.labels[clustering.record["sample_rows"]]
        epochs = clustering.record["snapshot_epochs"].tolist()
        show_figure(
            training_figures.snapshots(maps, epochs, labels, clustering.groups), "snapshots"
        )


def methods(shown: Shown) -> None:
    """The comparison of methods that this run is part of, or else the collection's latest."""
    workspace = shared_workspace()
    runs = workspace.runs.all(shown.run.collection)
    comparison = next((run.comparison for run in [shown.run, *runs] if run.comparison), None)
    if comparison is None:
        st.info("To try several methods and seeds in one go, open Advanced on the Steer page.")
        if st.button("Go to Steer"):
            go("steer")
        return
    trials = [run for run in runs[::-1] if run.comparison == comparison]
    done = sum(run.state == "done" for run in trials)
    meaning = "Scores are means over the seeds, and ± is their standard deviation."
    if not shown.collection.label_columns:
        meaning = f"There are no scores. {NO_ANSWERS}"
    elif shown.run.request.k is None and not shown.run.request.by:
        meaning += " The number of groups was estimated; papers give it, as Steer lets you do."
    st.caption(f"{done} of {len(trials)} runs are done. {meaning}")
    working = next((run for run in trials if run.active), None)
    if working and not shown.run.active:
        watch(working)
    if working and st.button("Cancel the remaining runs"):
        for run in trials:
            workspace.runs.cancel(run.id)
        st.rerun()
    for run in trials:
        if run.error:
            st.warning(f"{plain(run.name)}: {plain(run.error)}")
    table = _summary(comparison, done)
    if not table.empty:
        st.dataframe(_readable(table), hide_index=True)
        download("CSV", "methods.csv", lambda: table_bytes(table, ".csv"))


@st.cache_data(max_entries=8, show_spinner=False)
def _summary(comparison: str, done: int) -> pd.DataFrame:
    return stored_table(shared_workspace(), comparison)


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.drop(columns=[f"{name}_sd" for name in SCORE_NAMES], errors="ignore").round(1)
    if table["clustering"].nunique() == 1:
        del shown["clustering"]
    shown["method"] = [METHODS[name].title for name in table["method"]]
    for name in table.columns.intersection(list(SCORE_NAMES)):
        spread = ["" if np.isnan(sd) else f" ± {sd:.3f}" for sd in table[f"{name}_sd"]]
        shown[name] = table[name].map("{:.3f}".format) + spread
    return shown.rename(columns=lambda name: SCORE_NAMES.get(name, name.capitalize()))
