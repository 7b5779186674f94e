"""Plumbing that every layer shares: errors, progress, tables, downloads, the cache and saved work."""
