"""Shelves of pictures or texts, drawn as one element however many there are."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal

import streamlit as st

from clustering_core.paths import ASSETS


@dataclass(frozen=True, kw_only=True)
class Tile:
    """One item: a picture as a data URI, or else a text."""

    row: int = 0
    image: str = ""
    text: str = ""
    hint: str = ""
    colour: str = ""
    badge: str = ""


@dataclass(frozen=True, kw_only=True)
class Shelf:
    """Some tiles, in a frame with a heading if there is a title."""

    tiles: Sequence[Tile] = ()
    title: str = ""
    detail: str = ""
    colour: str = ""
    cloud: str = ""
    aside: str = ""
    """A few words to the left of the tiles."""


@dataclass(frozen=True)
class Clicks:
    """What can be clicked. `handle` gets the tile's row or the shelf's position."""

    target: Literal["tile", "shelf"]
    handle: Callable[[int], None]
    ticked: Collection[int] = ()


def gallery(
    shelves: Sequence[Shelf],
    key: str,
    *,
    across: int = 0,
    wall: bool = False,
    clicks: Clicks | None = None,
) -> None:
    """`across` fixes the pictures per line; `wall` puts the shelves side by side."""
    counted = f"{key}-counted"

    def take_clicks() -> None:
        for serial, value in st.session_state[key]["clicks"] or ():
            if clicks and serial > st.session_state.get(counted, 0):
                st.session_state[counted] = serial
                clicks.handle(value)

    data = {
        "shelves": [asdict(shelf) for shelf in shelves],
        "across": across,
        "wall": wall,
        "clicks": clicks and clicks.target,
        "ticked": list(clicks.ticked) if clicks else [],
        "counted": st.session_state.get(counted, 0),
    }
    mount = st.components.v2.component("regroup_gallery", js=_asset("js"), css=_asset("css"))
    mount(data=data, key=key, on_clicks_change=take_clicks)


@cache
def _asset(suffix: str) -> str:
    return (ASSETS / f"gallery.{suffix}").read_text("utf-8")
