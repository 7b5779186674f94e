"""The `best` models. The predictor gathers candidate concepts and re-ranks them; the classifier reads its beliefs.

atlas → signals (with cues, heads and background) → ranker → predictor → places (with lineage) → classifier
"""
