"""A first link to views/train.py; see __init__.py."""

from pathlib import Path
from runpy import run_path

run_path(str(Path(__file__).parents[1] / "app.py"))
