"""Cards for steering by words, by columns and by "something different"."""

import streamlit as st

from clustering_core.data.items import Table
from clustering_core.interests.syntax import split_words
from clustering_core.request import Interest
from pages.widgets.steering import Form

MOST_LISTS = 6
SAMPLE_WORDS = {
    "images": ("suit", "clubs, diamonds, hearts, spades"),
    "texts": ("request", "refund, delivery, password"),
}


def words_card(form: Form) -> list[Interest]:
    """Groups that the user names. Filling one list of words offers the next."""
    sample_name, sample_words = SAMPLE_WORDS[form.collection.kind]
    found: list[Interest] = []
    with form.card("words"):
        if not form.tick("words", "Your own words", "Name the groups that you want."):
            return []
        for number in range(1, MOST_LISTS + 1):
            typed = st.text_input(
                "The groups, with commas between" if number == 1 else "Another grouping (optional)",
                placeholder=f"such as {sample_words}",
                **form.kept(f"words-{number}"),
            )
            if not typed.strip() and found:
                break
            name = st.text_input(
                "What they are kinds of (optional)",
                placeholder=f"such as {sample_name}",
                **form.kept(f"words-name-{number}"),
            )
            name = name.strip() or _numbered("words", number)
            found.append(Interest(name=name, kind="words", words=split_words(typed)))
            if not typed.strip():
                break
    return found


def terms_card(form: Form) -> list[Interest]:
    """Texts grouped by which of the user's terms they use."""
    with form.card("terms"):
        if not form.tick(
            "terms", "Word group", "Group only by the use of the words that you list."
        ):
            return []
        typed = st.text_input(
            "The words, with commas between",
            placeholder="such as price, cheap, invoice, late, parcel",
            **form.kept("terms"),
        )
        return [
            Interest(name="terms", kind="terms", words=split_words(typed), k=form.count("terms"))
        ]


def column_cards(form: Form, table: Table) -> list[Interest]:
    """Groupings of a table by some of its columns, and without the effect of others."""
    columns = list(table.frame.columns)
    found = []
    with form.card("columns"):
        ticked = form.tick("columns", "Chosen columns", "Group by some of the columns only.")
        for number in range(1, MOST_LISTS + 1 if ticked else 0):
            label = "Columns" if number == 1 else "Columns for another grouping (optional)"
            chosen = tuple(st.multiselect(label, columns, **form.kept(f"columns-{number}")))
            if chosen or number == 1:
                name = _numbered("columns", number)
                found.append(Interest(name=name, kind="columns", words=chosen, k=form.count(name)))
            if not chosen:
                break
    with form.card("ignore"):
        summary = "Take a column's effect out of all the others, such as a batch or a site."
        if form.tick("ignore", "Without a column's effect", summary):
            chosen = tuple(
                st.multiselect("Columns whose effect to remove", columns, **form.kept("ignore"))
            )
            found.append(
                Interest(name="ignore", kind="ignore", words=chosen, k=form.count("ignore"))
            )
    return found


def other_card(form: Form) -> list[Interest]:
    """The strongest grouping that is unlike the others of the request."""
    with form.card("other"):
        summary = "A grouping unlike the others that you tick."
        if not form.tick("other", "Something different", summary):
            return []
        return [Interest(name="other", kind="other", k=form.count("other"))]


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}{number}"
