"""`rerank`: retrieve candidate hypernyms, describe each by named features, rank them, and explain the answers.

Start at `RerankPredictor.rank`. The classifier asks the predictor where each word of a pair belongs.
"""
