"""Is it right, and how do the groupings relate?"""

from pages.widgets import evidence, matrices, pairing
from pages.widgets.place import locate
from pages.widgets.shown import open_result
from pages.widgets.views import show_views


def compare_page() -> None:
    shown = open_result(locate(), "Compare")
    views = {
        "Against known answers": matrices.against_reference,
        "Two groupings": pairing.two_groupings,
        "How solid?": evidence.solidity,
        "Training": evidence.training,
        "Methods": evidence.methods,
    }
    if not shown.has_space:
        del views["How solid?"], views["Training"]
    elif not shown.collection.label_columns:
        views = {"How solid?": evidence.solidity} | views
    show_views(shown, views, "compare-view")


compare_page()
