"""The entry point of `regroup app` and `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from clustering_core.server.guard import Guard
from clustering_core.server.serving import Server

server = Server(st.get_option)
app = st.App(
    Path(__file__).parent / "pages" / "navigation.py",
    middleware=[Middleware(Guard, access=lambda: server.access)],
    lifespan=server.lifespan,
)
