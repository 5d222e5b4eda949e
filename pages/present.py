"""The result for a projector: the map and the groups, with no tools and no jargon."""

import streamlit as st

from clustering_core.data.wording import counted
from clustering_core.presentation.map_data import PLAIN_LAYOUTS, MapView
from pages.widgets.details import trends, word_clouds
from pages.widgets.gallery import gallery
from pages.widgets.group_map import group_map
from pages.widgets.group_shelves import SAMPLES, group_shelves
from pages.widgets.paging import page_of
from pages.widgets.place import go, locate
from pages.widgets.shown import Shown, grouping_switch, need_groups, watch
from pages.widgets.text import items

GROUPS_PER_PAGE = 24


def present_page() -> None:
    place = locate()
    run, names = need_groups(place)
    shown = Shown.of(run, place.by if place.by in names else names[0])
    collection = shown.collection
    with st.container(key="stage"):
        with st.container(
            horizontal=True, vertical_alignment="center", key="heading", gap="medium"
        ):
            amount = items(len(collection), collection.kind)
            st.title(
                f"{amount} in {counted(len(shown.groups), 'group')}", anchor=False, width="content"
            )
            grouping_switch(run, names, shown.clustering.name)
            st.space("stretch")
            layout = st.pills(
                "Layout",
                list(PLAIN_LAYOUTS),
                default="mosaic" if collection.kind == "images" else "tsne",
                required=True,
                format_func=PLAIN_LAYOUTS.__getitem__,
                label_visibility="collapsed",
            )
            if st.button("Leave", icon=":material/close:", type="tertiary"):
                go("share")
        group_map(shown, MapView(clustering=shown.clustering.name, layout=layout), "stage-map")
    if collection.kind == "texts":
        word_clouds(shown)
    else:
        slot = st.container()
        groups = tuple(page_of(list(shown.groups), GROUPS_PER_PAGE, "groups"))
        with slot:
            gallery(group_shelves(shown, groups), "groups", across=SAMPLES["images"], wall=True)
    if collection.date_columns:
        st.subheader("Over time", anchor=False)
        trends(shown)
    watch(run, shown)


present_page()
