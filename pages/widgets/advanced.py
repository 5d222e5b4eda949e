"""The choices that most users never need: the method, its depth and its switches."""

from typing import Any

import streamlit as st

from clustering_core.encoding.models import ENCODERS
from clustering_core.methods.registry import METHODS, Setting
from clustering_core.pipeline.checks import LARGEST_SEED
from clustering_core.request import Option
from pages.widgets.steering import Form
from pages.widgets.text import plain

DEPTHS = {
    "quick": "Quick: learn on stored features",
    "full": "Full: train the whole network, as the paper does",
}


def methods_for(kind: str) -> list[str]:
    """The names of the methods that suit this kind of data."""
    return [name for name, method in METHODS.items() if kind in method.kinds]


def method_fields(form: Form) -> dict[str, Any]:
    """The fields of `Request` that choose and set up the method."""
    with st.container(horizontal=True):
        name = st.selectbox(
            "Method",
            methods_for(form.collection.kind),
            format_func=lambda name: METHODS[name].title,
            **form.kept("method"),
        )
        method = METHODS[name]
        depth = st.selectbox(
            "Depth", method.depths, format_func=DEPTHS.__getitem__, **form.kept(f"depth-{name}")
        )
        encoder = _encoder(form)
        seed = st.number_input("Seed", 0, LARGEST_SEED, width=160, **form.kept("seed"))
    st.caption(plain(method.description))
    options = {}
    settings = method.options(depth)
    for switches in (True, False):
        chosen = [each for each in settings if isinstance(each.default, bool) == switches]
        with st.grid(3, min_column_width=280, vertical_alignment="bottom"):
            for setting in chosen:
                value = _setting(setting, form.kept(f"set-{name}-{depth}-{setting.name}"))
                if value != setting.default:
                    options[setting.name] = value
    return {"method": name, "depth": depth, "encoder": encoder, "seed": seed, "options": options}


def comparison_fields(form: Form) -> tuple[list[str], int]:
    """The methods to compare, and the number of seeds for each."""
    names = methods_for(form.collection.kind)
    methods = st.multiselect(
        "Methods to compare",
        names,
        names[:2],
        format_func=lambda name: METHODS[name].title,
        **form.kept("compared"),
    )
    return methods, st.number_input("Seeds for each", 1, 20, 3, width=160, **form.kept("seeds"))


def _encoder(form: Form) -> str | None:
    if not (encoders := ENCODERS.get(form.collection.kind)):
        return None
    return st.selectbox(
        "Encoder",
        list(encoders),
        None,
        placeholder="Automatic",
        help="For a grouping by overall likeness.",
        **form.kept("encoder"),
    )


def _setting(setting: Setting, kept: dict[str, Any]) -> Option:
    label, default = plain(setting.description), setting.default
    kept = kept | {"help": f"On the command line: `--set {setting.name}=…`"}
    if isinstance(default, bool):
        return st.toggle(label, default, wrap=True, **kept)
    if setting.choices:
        return st.selectbox(label, setting.choices, setting.choices.index(str(default)), **kept)
    if isinstance(default, str):
        return st.text_input(label, default, **kept)
    low, high = (None if end is None else type(default)(end) for end in (setting.low, setting.high))
    if isinstance(default, float):
        kept |= {"format": "%g", "step": default / 10 or 0.1}
    return st.number_input(label, low, high, default, **kept)
