"""How do I want it grouped?"""

from typing import Any

import streamlit as st

from clustering_core import pipeline
from clustering_core.data.items import Table
from clustering_core.data.wording import counted, listed
from clustering_core.errors import InputError
from clustering_core.interests.catalogue import Entry, entries_for, title
from clustering_core.interests.syntax import LISTING_KINDS, make_request
from clustering_core.request import Interest, Request
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets import advanced, examples, own_cards
from pages.widgets.feedback import explained
from pages.widgets.heading import heading, need_collection, picker
from pages.widgets.interest_cards import Previews, catalogue_card, composed_card
from pages.widgets.place import go, locate
from pages.widgets.steering import Form
from pages.widgets.text import duration, items, plain, size

DISCOVERIES = 4


def steer_page() -> None:
    place, workspace = locate(), shared_workspace()
    line = heading("Steer", "Tick what the groups should be about. Each tick makes one grouping.")
    info = need_collection(place)
    with line:
        others = [each for each in workspace.collections.all() if each.content != info.content]
        names = {c.id: f"{c.name} · {items(c.items, c.kind)}" for c in [info, *others]}
        picker("Collection", names, info.id)
    form = Form(info.id, workspace.collections.open(info.id))
    previews: Previews = []
    entries = list(entries_for(info.kind).items())
    # Cards with pictures are tall: only one line comes first, so that the own ways stay in sight.
    first = 3 if info.kind == "images" else len(entries)
    interests = built_in(form, "", entries[:first], previews)
    if entries:
        st.subheader("Or say it your own way", anchor=False)
    own, by_examples = own_ways(form, previews)
    example_slot = st.container()
    interests += built_in(form, "More to group by", entries[first:], previews) + own
    if by_examples:
        with example_slot:
            interests = examples.with_examples(form, interests, place.runs)
    with st.expander("Advanced: choose a method, or compare several"):
        fields = advanced.method_fields(form)
        comparing = st.container(horizontal=True, vertical_alignment="bottom")
    with st.bottom:
        request = start_bar(form, interests, fields)
    with comparing:
        compare_methods(form, request)
    for draw in previews:
        draw()


def built_in(
    form: Form, subtitle: str, entries: list[tuple[str, Entry]], previews: Previews
) -> list[Interest]:
    if not entries:
        return []
    if subtitle:
        st.subheader(subtitle, anchor=False)
    with st.grid(min(len(entries), 4), min_column_width=290):
        cards = [catalogue_card(form, name, entry, previews) for name, entry in entries]
    return [interest for interest in cards if interest]


def own_ways(form: Form, previews: Previews) -> tuple[list[Interest], bool]:
    """The ticked interests, with "something different" last, and whether examples are wanted."""
    kind, found = form.collection.kind, []
    with st.grid(5 if kind == "texts" else 4, min_column_width=230):
        if isinstance(form.collection.items, Table):
            found += own_cards.column_cards(form, form.collection.items)
        if kind in own_cards.SAMPLE_WORDS:
            found += own_cards.words_card(form)
        by_examples = examples.examples_card(form)
        if kind == "texts":
            found += own_cards.terms_card(form)
        if kind in ("images", "texts") and (composed := composed_card(form, previews)):
            found.append(composed)
        return found + own_cards.other_card(form), by_examples


def start_bar(form: Form, interests: list[Interest], fields: dict[str, Any]) -> Request | None:
    """Say what Start will do and how long it will take. None for a request that cannot run."""
    request = None
    with st.container(horizontal=True, vertical_alignment="center"):
        summary = st.container(gap=None)
        k = None if interests else form.count("single")
        titles = listed([described(interest) for interest in interests])
        summary.markdown(f"Group by {titles}" if interests else "Group by **overall likeness**")
        try:
            need_filled(interests)
            request = make_request(interests, k=k, **fields)
            pipeline.check(form.collection, request)
            summary.caption(expectation(form, request))
        except InputError as error:
            summary.markdown(f":orange[:material/warning: {plain(error)}]")
            request = None
        discovery = Request(discover=DISCOVERIES)
        if st.button(
            "Discover",
            icon=":material/auto_awesome:",
            help="Not sure what is there? Get several different groupings to pick from. "
            + expectation(form, discovery),
        ):
            start(form, discovery)
        if st.button("Start", type="primary", disabled=not request, width=140) and request:
            start(form, request)
    return request


def described(interest: Interest) -> str:
    count = f" ({counted(interest.k, 'group')})" if interest.k else ""
    return f"**{plain(title(interest))}**{count}"


def need_filled(interests: list[Interest]) -> None:
    """The core's own sentence would quote the command line to someone who is still typing."""
    for interest in interests:
        if interest.kind in ("words", *LISTING_KINDS) and not interest.words:
            raise InputError("Fill in the card that you ticked.")
        if interest.kind == "words" and len(interest.words) == 1:
            raise InputError("Name at least two groups, with commas between.")
        if interest.kind == "examples" and len(set(interest.examples.values())) < 2:
            raise InputError("Under the Examples card, click items into at least two groups.")


def expectation(form: Form, request: Request) -> str:
    expected = pipeline.expected(form.collection, request)
    sentence = f"Takes about {duration(expected.seconds)}"
    if not expected.downloads:
        return f"{sentence}."
    models = plain(listed(list(expected.downloads)))
    return f"{sentence}, after a download of {size(sum(expected.downloads.values()))} ({models})."


def start(form: Form, request: Request) -> None:
    with explained():
        run_id = shared_workspace().submit(form.collection_id, request)
        for interest in request.by:
            if interest.examples:
                examples.drafts(form.collection_id).pop(interest.name, None)
        st.session_state["awaited"] = run_id
        go("runs", run=run_id)


def compare_methods(form: Form, request: Request | None) -> None:
    methods, seeds = advanced.comparison_fields(form)
    if st.button("Compare methods", disabled=not (request and methods)) and request:
        with explained():
            # Each method has settings of its own, so all run with their defaults.
            alike = request.model_copy(update={"options": {}})
            comparison = shared_workspace().compare(form.collection_id, alike, methods, seeds)
            trials = [run for run in shared_workspace().runs.all() if run.comparison == comparison]
            st.session_state["compare-view"] = "Methods"
            go("compare", run=trials[-1].id)


steer_page()
