"""Work in the background, for a page that must not wait."""

from ..files.errors import NotReady
from ..runs.jobs import QUEUE, Job

__all__ = ["QUEUE", "Job", "NotReady"]
