"""Published figures, in per cent, from Neha Nayak, *Learning Hypernymy over Word Embeddings*."""

# Table 1: accuracy on kfold, dev and test. The SVM's figure is that of Weeds and others (2014).
CLASSIFICATION = {
    "weeds-bless": {
        "majority": (50.0, 50.6, 52.3),
        "svm": (74.0, None, None),
        "mlp1": (76.4, 90.4, 93.0),
        "mlp2": (74.4, 88.3, 89.8),
    },
    "weeds-wordnet": {
        "majority": (50.0, 51.5, 50.3),
        "svm": (75.0, None, None),
        "mlp1": (76.5, 74.7, 74.3),
        "mlp2": (76.6, 75.0, 72.7),
    },
}

# Table 2: paper_p at 1, 10 and 40 on `wordnet-pairs`, with GloVe 100d.
PREDICTION = {
    "nn": {"train": (0.38, 1.99, 5.12), "dev": (0.47, 1.80, 4.76), "test": (0.40, 1.96, 5.19)},
    "offset": {"train": (0.69, 6.96, 14.84), "dev": (0.84, 6.63, 14.21), "test": (1.07, 7.55, 14.55)},
    "affine": {"train": (1.48, 17.24, 34.08), "dev": (1.37, 14.29, 30.72), "test": (1.37, 15.43, 32.22)},
    "ffnn1": {"train": (2.18, 19.87, 37.42), "dev": (1.94, 16.39, 32.66)},
    "ffnn2": {"train": (2.31, 19.94, 37.49), "dev": (2.17, 16.58, 33.57)},
    "ffnn3": {"train": (2.40, 20.09, 37.96), "dev": (2.21, 16.73, 34.18)},
    "ffnn4": {"train": (2.76, 21.33, 38.98), "dev": (2.48, 17.07, 34.15), "test": (2.19, 17.72, 35.18)},
    "ffnn1-proto": {"train": (2.26, 19.53, 37.36), "dev": (2.06, 16.50, 33.46)},
    "ffnn2-proto": {"train": (2.20, 19.80, 37.68), "dev": (2.13, 16.12, 32.39)},
    "ffnn3-proto": {"train": (2.48, 20.18, 37.58), "dev": (2.21, 16.58, 33.16), "test": (2.10, 17.05, 34.49)},
}

# Table 3: the same on `wordnet-monosemous`, with GloVe 300d.
MONOSEMOUS = {"nn": (0.73, 4.74, 9.47), "offset": (1.00, 19.20, 29.23), "affine": (2.15, 16.76, 31.23)}

DEPTHS = ("paper_p@1", "paper_p@10", "paper_p@40")


def _fractions(names: tuple[str, ...], figures: tuple[float, ...]) -> dict[str, float]:
    return {name: round(figure / 100, 4) for name, figure in zip(names, figures, strict=True)}


# All of the above as metrics, by (table, task, model, split).
FIGURES = {
    **{
        (1, task, model, split): _fractions(("accuracy",), (figure,))
        for task, models in CLASSIFICATION.items()
        for model, figures in models.items()
        for split, figure in zip(("kfold", "dev", "test"), figures, strict=True)
        if figure
    },
    **{
        (2, "wordnet-pairs", model, split): _fractions(DEPTHS, figures)
        for model, splits in PREDICTION.items()
        for split, figures in splits.items()
    },
    **{
        (3, "wordnet-monosemous", model, "test"): _fractions(DEPTHS, figures)
        for model, figures in MONOSEMOUS.items()
    },
}
