"""Makes a checkout importable as the package `kindof` when only requirements.txt has been installed."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[1])]
