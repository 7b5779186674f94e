"""The `best` models. The predictor gathers candidate concepts and re-ranks them; the classifier reads its beliefs.

predictor:  atlas → batch → signals (neighbours, wording, cosines, heads, background) → ranker → answers
classifier: places (the predictor's beliefs, and lineage), entries → a small network
"""
