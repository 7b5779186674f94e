"""Every speed figure: `GLOVE=glove.6B.50d.txt python -m benchmarks`, or the parts named after it."""

from . import explorer, files, peers, scale
from .common import run_parts

run_parts({**peers.PARTS, **explorer.PARTS, **scale.PARTS, **files.PARTS})
