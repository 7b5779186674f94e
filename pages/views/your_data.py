from kindof.pages.sections import pair_lists, saved_work, vectors
from kindof.pages.widgets.frame import heading, sections

heading("Your data", "Score your own pairs, bring your own vectors, and see your saved work.")
sections(
    "job",
    {
        "Pairs": pair_lists.show,
        "Vectors": vectors.show,
        "Saved work": saved_work.show,
    },
)
