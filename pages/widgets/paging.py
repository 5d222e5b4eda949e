"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def page_of(things: Sequence[T], per_page: int, key: str) -> Sequence[T]:
    """The things on the page that the user has chosen. One page needs no control."""
    pages = -(-len(things) // per_page)
    page = st.pagination(pages, max_visible_pages=5, key=f"{key}-{pages}") if pages > 1 else 1
    return things[(page - 1) * per_page : page * per_page]
