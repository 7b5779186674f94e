"""`best`: `rerank` plus a language model, which writes missing definitions and scores pairs.

A few learned weights join the two. For WordNet they learn from everyday words too; see `everyday.py`.
"""
