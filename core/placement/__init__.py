"""Placing terms in any taxonomy with one small ranker, which kindof ships: no taxonomy needs training.

index and terms prepare the two sides, signals compares them, features describes each candidate, ranker
shares out the probability, and rescoring asks the language model.
placer runs them in turn, and cases makes the questions that the ranker learns from and is measured on.
"""
