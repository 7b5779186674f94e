from kindof.pages.sections import across_spaces, contexts, corpora, vectors
from kindof.pages.widgets.frame import heading, sections

heading(
    "Spaces", "Which kind of context captures “is a kind of” best? Make spaces, and set them side by side."
)
sections(
    "topic",
    {
        "Side by side": across_spaces.show,
        "Train vectors": corpora.training,
        "Contexts": contexts.show,
        "Hearst patterns": corpora.mining,
        "Add a space": vectors.show,
    },
)
