"""The explorer's navigation."""

import sys
from pathlib import Path

import streamlit as st

# The folder holds the module that makes this checkout the package `kindof`, installed or not.
if (folder := str(Path(__file__).parent / ".streamlit")) not in sys.path:
    sys.path.insert(0, folder)

from kindof.pages.widgets.frame import frame

TITLES = ["Explore", "Offsets", "Train", "Compare", "Grow", "Your data", "Spaces"]

# Without icons: the browser would fetch a page's icon from Google.
pages = [st.Page(f"pages/views/{title.lower().replace(' ', '_')}.py", title=title) for title in TITLES]
page = st.navigation(pages, position="top")
if st.session_state.pop("followed", False) and page.title != pages[0].title:
    st.switch_page(pages[0])
with frame(page.title):
    page.run()
