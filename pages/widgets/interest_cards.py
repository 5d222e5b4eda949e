"""Cards for the interests that augmentations define, with the user's pictures under them."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering_core.arrays import sample_rows
from clustering_core.augmentations.registry import AUGMENTATIONS, Recipe
from clustering_core.data.items import Images
from clustering_core.interests.catalogue import Entry
from clustering_core.presentation.thumbnails import data_uri
from clustering_core.request import Interest
from clustering_core.workspace.workspace import shared_workspace
from pages.widgets.gallery import Shelf, Tile, gallery
from pages.widgets.steering import Form

PICTURES = 6
PREVIEW_HEIGHT = 176
Previews = list[Callable[[], None]]
"""Drawings to make once the rest of the page is there: the first one has to load torch."""

ROLES = {
    "keep": ("Same group", "Changes that must not move an item to another group"),
    "change": ("Other group", "Changes that should move it"),
}


def catalogue_card(form: Form, name: str, entry: Entry, previews: Previews) -> Interest | None:
    """A built-in interest, if it is ticked. Recipes that the user left alone stay unnamed."""
    with form.card(name):
        ticked = form.tick(name, entry.title, entry.summary)
        slot = _slot(form)
        k = form.count(name)
        with st.expander("Adjust", type="compact"):
            keep = _recipe(form, name, "keep", entry.keep)
            change = _recipe(form, name, "change", entry.change)
    previews.append(partial(_preview, form, name, slot, keep, change))
    if not ticked:
        return None
    return Interest(
        name=name,
        kind=name,
        k=k,
        keep=None if keep == entry.keep else keep,
        change=None if change == entry.change else change,
    )


def composed_card(form: Form, previews: Previews) -> Interest | None:
    """An interest of the user's own, from single augmentations."""
    with form.card("custom"):
        if not form.tick(
            "custom", "Compose your own", "Say which changes matter and which do not."
        ):
            return None
        keep, change = (_recipe(form, "custom", role, {}) for role in ROLES)
        previews.append(partial(_preview, form, "custom", _slot(form), keep, change))
        return Interest(
            name="custom", kind="custom", k=form.count("custom"), keep=keep, change=change
        )


def _recipe(form: Form, name: str, role: str, default: Recipe) -> dict[str, float]:
    kind = form.collection.kind
    chosen = st.multiselect(
        ROLES[role][1],
        [step for step, augmentation in AUGMENTATIONS.items() if augmentation.kind == kind],
        list(default),
        format_func=lambda step: AUGMENTATIONS[step].label,
        placeholder="Choose changes",
        **form.kept(f"{role}-{name}"),
    )
    return {
        step: st.slider(
            AUGMENTATIONS[step].label,
            0.0,
            1.0,
            float(default.get(step, 0.7)),
            0.05,
            format="percent",
            **form.kept(f"{role}-{name}-{step}"),
        )
        for step in chosen
    }


def _slot(form: Form) -> DeltaGenerator | None:
    """Room for a preview, so that the page does not jump when the pictures arrive."""
    return st.skeleton(height=PREVIEW_HEIGHT) if form.collection.kind == "images" else None


def _preview(
    form: Form, name: str, slot: DeltaGenerator | None, keep: Recipe, change: Recipe
) -> None:
    if slot is None:
        return
    lines = {"Yours": {}, ROLES["keep"][0]: keep, ROLES["change"][0]: change}
    shelves = [
        Shelf(aside=label, tiles=_altered(form.collection_id, dict(recipe)))
        for label, recipe in lines.items()
    ]
    with slot.container():
        gallery(shelves, f"preview-{name}", across=PICTURES)


@st.cache_resource(max_entries=200, show_spinner=False)
def _altered(collection_id: str, recipe: dict[str, float]) -> list[Tile]:
    from clustering_core.interests.preview import preview

    images = shared_workspace().collections.open(collection_id).items
    assert isinstance(images, Images)
    hint = ", ".join(AUGMENTATIONS[step].label for step in recipe) or "Unchanged"
    pictures = preview(images, sample_rows(len(images), PICTURES), recipe)
    return [Tile(image=data_uri(picture), hint=hint) for picture in pictures]
