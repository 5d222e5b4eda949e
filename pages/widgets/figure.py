"""Plotly figures on a page."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from clustering_core.paths import ASSETS

_CONFIG = {"displayModeBar": False}


def show_figure(figure: go.Figure, key: str) -> None:
    """Without Plotly's toolbar: the Share page has the downloads."""
    st.plotly_chart(figure, key=key, config=_CONFIG)


def clicked_point(figure: go.Figure, key: str) -> Any:
    """Show the figure, and return the `customdata` of the point that is selected, if any."""
    figure.update_layout(dragmode=False, hoverdistance=40, font_size=14)
    event = st.plotly_chart(
        figure, key=key, config=_CONFIG, on_select="rerun", selection_mode="points"
    )
    points = event["selection"]["points"]
    return points[-1].get("customdata") if points else None


@st.fragment
def load_plotly_in_a_pause() -> None:
    """The browser needs a second for its first chart, so an unseen one goes first."""
    if st.session_state.get("plotly-loaded"):
        return
    script = (ASSETS / "idle.js").read_text("utf-8")
    with st.container(key="unseen"):
        idle = st.components.v2.component("regroup_idle", js=script)
        if idle(key="idle", on_paused_change=lambda: None).paused:
            st.session_state["plotly-loaded"] = True
            show_figure(go.Figure(go.Heatmap(z=[[0]])), "unseen-chart")
