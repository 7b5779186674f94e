"""All that pages and commands may use, with a module for each thing that a user does.

`kindof.core` exports the documented part. `catalogue`, `files` and `storage` pass on names from the layers below.
"""
