"""The frame around every page: the style, the logo and the menu."""

import streamlit as st

from clustering_core.paths import ASSETS
from pages.widgets.feedback import explained

ICONS = {
    "data": "folder_open",
    "steer": "explore",
    "runs": "timelapse",
    "explore": "bubble_chart",
    "compare": "grid_on",
    "share": "ios_share",
}

st.set_page_config(page_icon=ASSETS / "logo.svg", layout="wide")
st.logo(str(ASSETS / "logo.svg"))
st.html(ASSETS / "style.css")
menu = [
    st.Page(f"{name}.py", title=name.title(), icon=f":material/{i}:") for name, i in ICONS.items()
]
page = st.navigation(
    [*menu, st.Page("present.py", title="Present", visibility="hidden")], position="top"
)
st.set_page_config(page_title=f"{page.title} · Regroup")
with explained():
    page.run()
