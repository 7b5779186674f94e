import streamlit as st

from core.api.preparing import PAPER_MODELS, ready_taxonomy
from core.api.terms import as_queries
from core.datasets import WORDNET
from core.runs.spec import Spec
from core.runs.training import Run
from pages.sections import guesses
from pages.sections import word as facts
from pages.widgets import choices
from pages.widgets.frame import heading
from pages.widgets.tables import downloads
from pages.widgets.text import guarded, soft, subheading
from pages.widgets.waiting import ready

heading("Explore", "What is this word a kind of? See what the taxonomy says, and what the models predict.")
boxes = st.columns([3, 4, 1.6, 1.6, 1.4])
typed = boxes[0].text_input(
    "Word or phrase", "dog", key="word", max_chars=300, icon=":material/search:", **choices.KEPT
)
context = boxes[1].text_input(
    "Definition, or a sentence that uses it",
    key="context",
    max_chars=5000,
    placeholder="optional",
    **choices.KEPT,
)
with boxes[2]:
    data = choices.choose_taxonomy()
with boxes[3]:
    space = choices.choose_space()
with boxes[4]:
    model = choices.choose_model("predictor", "model")

if (taxonomy := ready("The word's senses", ready_taxonomy, default=data == WORDNET, data=data)) is None:
    st.stop()
if not typed.strip():
    soft("Type a word, such as bass, oat milk or Portugal.")
    st.stop()
query = as_queries(typed.strip(), context)[0]
spec = Spec("predictor", model, space, data)
runs: dict[str, Run] = {}
rows: dict[str, guesses.Row] = {}

senses, chain, predicted, plotted = st.columns([3, 2.6, 3.2, 3], gap="medium")
with senses:
    sense = facts.senses(taxonomy, *query)
with predicted, guarded():
    subheading(
        "Predicted hypernyms", f"Scores of `best` are probabilities; the others' are cosines. {guesses.MARKS}"
    )
    if run := guesses.run_of(spec, "Predictions", ask="Train it" * (data == WORDNET)):
        runs[model], rows[model] = run, guesses.answers(taxonomy, run, query, 7)
with chain:
    first: guesses.Row = next(iter(rows.get(model, {}).get("hypernyms", [])), {})
    guess = taxonomy.position.get(first.get("id", ""), next(iter(taxonomy.find(first.get("term", ""))), None))
    path = facts.chain(taxonomy, query.term, sense, guess)

others = [name for name in PAPER_MODELS if name != model and (name != "nn" or not runs)]
columns = st.columns(len(others) + 1, gap="medium")
with columns[0], guarded():
    subheading(
        "Nearest neighbours",
        f"Plain similarity mixes synonyms, opposites, siblings and hypernyms. {guesses.MARKS}",
    )
    guesses.nearest(taxonomy, query.term, space)
for name, column in zip(others, columns[1:], strict=True):
    with column, guarded():
        subheading(f"The paper's {name}", choices.MODELS["predictor"][name].about)
        if run := guesses.run_of(spec.but(model=name), f"Answers of {name}", ask=f"Train {name}"):
            runs[name], rows[name] = run, guesses.answers(taxonomy, run, query, 6, brief=True)
with plotted, guarded():
    subheading(
        "Geometry",
        "The word (blue), its chain (grey) and each model's predicted point, on their two main axes (PCA).",
    )
    if runs:
        guesses.geometry(path, runs, rows)
    else:
        soft("The plot appears with the first prediction.")

related, checked, analogous = st.columns(3, gap="medium")
with checked, guarded():
    guesses.pair_check(taxonomy, query.term, Spec("classifier", "best", space, data))
with analogous, guarded():
    guesses.analogies(query.term, space)
with related:
    if sense is not None:
        facts.relatives(taxonomy, sense)
    records = [
        {
            "term": query.term,
            "model": name,
            "hypernym": answer["term"],
            "score": answer["score"],
            "id": answer.get("id"),
        }
        for name, row in rows.items()
        for answer in row["hypernyms"]
    ]
    if records:
        downloads("predictions", lambda: records, "all predictions")
