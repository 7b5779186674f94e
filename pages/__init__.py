"""The explorer: `views` are the pages, `sections` their parts, and `widgets` what those share.

Until app.py has run once, Streamlit looks for a linked page among the scripts in this folder, and says "Page not
found" if there is none. So each page has a script here that hands over to app.py.
"""
