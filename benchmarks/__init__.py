"""Scripts that measure what the docs report. Run one as `python -m benchmarks.NAME`."""
