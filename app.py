"""The explorer's navigation."""

import streamlit as st

from pages.widgets.frame import frame

PAGES = {
    "explore": ("Explore", "search"),
    "offsets": ("Offsets", "scatter_plot"),
    "train": ("Train", "model_training"),
    "compare": ("Compare", "compare_arrows"),
    "your_data": ("Your data", "upload_file"),
    "spaces": ("Spaces", "deployed_code"),
}

pages = [
    st.Page(f"pages/views/{name}.py", title=title, icon=f":material/{icon}:")
    for name, (title, icon) in PAGES.items()
]
page = st.navigation(pages, position="top")
if st.session_state.pop("followed", False) and page.title != pages[0].title:
    st.switch_page(pages[0], query_params={"word": st.session_state["word"]})
with frame(page.title):
    page.run()
