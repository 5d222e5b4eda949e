"""Steering by examples: the user clicks a few items into named groups."""

from collections import Counter
from dataclasses import replace

import numpy as np
import streamlit as st

from clustering_core.interests.catalogue import title
from clustering_core.interests.syntax import split_words
from clustering_core.presentation.palette import colours_for
from clustering_core.request import Interest
from clustering_core.workspace.runs import Run
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.gallery import Clicks, Shelf, gallery
from pages.widgets.paging import page_of
from pages.widgets.steering import Form
from pages.widgets.text import distinct, plain
from pages.widgets.tiles import tiles, tiles_per_page

OWN = Interest(name="examples", kind="examples")
MOST_PAGES = 20


def examples_card(form: Form) -> bool:
    """Whether the user wants to give examples."""
    if OWN.name in drafts(form.collection_id) and form.key("tick-examples") not in st.session_state:
        form.set_tick("examples")
    with form.card("examples"):
        return form.tick("examples", "Examples", "Click a few items into groups; the rest follow.")


def with_examples(form: Form, interests: list[Interest], runs: list[Run]) -> list[Interest]:
    """The interests with the user's examples, which correct one of them or stand on their own."""
    with st.container(border=True, key="example-chooser"):
        with st.container(horizontal=True):
            target = _target(form, interests)
            run, earlier = _last_examples(form, target.name, runs)
            key, unsent = form.key(f"given-{target.name}"), drafts(form.collection_id)
            # What the session found is kept apart, because a widget's default must not move.
            found = st.session_state.setdefault(f"{key}-found", unsent.get(target.name, earlier))
            groups = _groups(form, target, found)
        given = st.session_state.setdefault(key, dict(found))
        offer = _random_rows(form)
        if run:
            st.caption("First come the items whose answer would help most, then your examples.")
            offer = [*_helpful(run.id, target.name, list(earlier)), *earlier, *offer]
        _chooser(form, tuple(dict.fromkeys(groups)), given, list(dict.fromkeys(offer)))
    valid = {row: group for row, group in given.items() if group in groups}
    if valid and valid != earlier:
        unsent[target.name] = valid
    else:
        unsent.pop(target.name, None)
    examples = {form.collection.ids[row]: group for row, group in valid.items()}
    filled = target.model_copy(update={"examples": examples})
    if target is OWN:
        return [filled, *interests]
    return [filled if interest is target else interest for interest in interests]


@st.cache_resource(max_entries=100, show_spinner=False)
def drafts(collection_id: str) -> dict[str, dict[int, str]]:
    """Examples that no run holds yet, by interest. The server keeps them through a reload."""
    return {}


def _target(form: Form, interests: list[Interest]) -> Interest:
    if not interests:
        return OWN
    targets = {interest.name: interest for interest in [OWN, *interests]}
    texts = {name: f"Correct {title(interest)}" for name, interest in targets.items()}
    texts = distinct(texts | {OWN.name: "Make a grouping of their own"})
    kept = form.kept("examples-target")
    return targets[st.selectbox("The examples", list(targets), 0, texts.__getitem__, **kept)]


def _groups(form: Form, target: Interest, earlier: dict[int, str]) -> tuple[str, ...]:
    if target.kind == "words":
        return target.words
    label = "Names of the groups, with commas between"
    names = ", ".join(dict.fromkeys(earlier.values())) or "A, B"
    return split_words(st.text_input(label, names, **form.kept(f"groups-{target.name}")))


def _chooser(form: Form, groups: tuple[str, ...], given: dict[int, str], offer: list[int]) -> None:
    if not groups:
        st.info("Name the groups first.")
        return
    colours = dict(zip(groups, colours_for(groups), strict=True))
    counts = Counter(given.values())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        active = st.segmented_control(
            "Choose a group, then click about five items that belong to it",
            groups,
            default=groups[0],
            required=True,
            format_func=plain,
            key=form.key(f"examples-active-{groups}"),
        )
        st.space("stretch")
        st.button("Clear examples", type="tertiary", on_click=given.clear, disabled=not given)

    st.text("So far: " + " · ".join(f"{counts[group]} in {group}" for group in groups))

    def put(row: int) -> None:
        if given.pop(row, None) != active:
            given[row] = active

    per_page = tiles_per_page(form.collection.kind)
    slot = st.container()
    marked = [
        replace(tile, badge=group, colour=colours[group])
        if (group := given.get(tile.row)) in colours
        else tile
        for tile in tiles(form.collection_id, page_of(offer, per_page, form.key("offer")))
    ]
    with slot:
        gallery([Shelf(tiles=marked)], "examples", clicks=Clicks("tile", put))


def _random_rows(form: Form) -> list[int]:
    count = min(len(form.collection), MOST_PAGES * tiles_per_page(form.collection.kind))
    return np.random.default_rng(0).choice(len(form.collection), count, replace=False).tolist()


def _last_examples(form: Form, name: str, runs: list[Run]) -> tuple[Run | None, dict[int, str]]:
    """The newest run that made this clustering from examples, and those examples by row."""
    for run in runs:
        used = next((one.examples for one in run.request.by if one.name == name), None)
        if used and run.collection == form.collection_id and run.state == "done":
            ids = form.collection.rows.index[form.collection.used]
            return run, dict(zip(ids.get_indexer(list(used)).tolist(), used.values(), strict=True))
    return None, {}


@st.cache_data(max_entries=8, show_spinner=False)
def _helpful(run_id: str, name: str, known: list[int]) -> list[int]:
    from clustering_core.interests.examples import worth_asking

    return worth_asking(shared_workspace().results.get(run_id, name), known, 12).tolist()
