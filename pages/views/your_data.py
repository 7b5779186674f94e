from pages.sections import own_taxonomy, pair_lists, saved_work, vectors
from pages.widgets.frame import heading, sections

heading("Your data", "Score your own pairs, grow your own taxonomy, or bring your own vectors.")
sections(
    "job",
    {
        "Pairs": pair_lists.show,
        "Taxonomy": own_taxonomy.show,
        "Vectors": vectors.show,
        "Saved work": saved_work.show,
    },
)
