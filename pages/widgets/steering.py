"""What the cards of the Steer page share."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering_core.data.collection import Collection


@dataclass(frozen=True)
class Form:
    """The Steer page of one collection. Its answers outlast a visit to another page."""

    collection_id: str
    collection: Collection

    def kept(self, name: str) -> dict[str, Any]:
        """The arguments that make a widget keep its value."""
        return {"key": self.key(name), "persist_state": "session"}

    def key(self, name: str) -> str:
        """Unique to this collection."""
        return f"{name}-{self.collection_id}"

    def card(self, name: str) -> DeltaGenerator:
        """A frame that lights up when it is ticked."""
        return st.container(border=True, height="stretch", key=f"card-{name}", gap="xsmall")

    def tick(self, name: str, title: str, summary: str) -> bool:
        """The card's heading, and whether the user wants this grouping."""
        ticked = st.checkbox(title, **self.kept(f"tick-{name}"))
        st.caption(summary)
        return ticked

    def set_tick(self, name: str) -> None:
        """Tick a card that has not been drawn yet."""
        st.session_state[self.key(f"tick-{name}")] = True

    def count(self, name: str) -> int | None:
        """The number of groups, or None to have it estimated. Giving one ticks its card."""
        return st.number_input(
            "Number of groups",
            min_value=1,
            value=None,
            placeholder="Groups: auto",
            label_visibility="collapsed",
            width=176,
            on_change=lambda: self.set_tick(name),
            **self.kept(f"k-{name}"),
        )
