import streamlit as st

from kindof.core.api.catalogue import WORDNET, Spec, available
from kindof.core.api.predicting import Prediction
from kindof.core.api.preparing import PAPER_MODELS, ready_taxonomy
from kindof.core.api.terms import as_queries
from kindof.pages.sections import guesses, pair_check
from kindof.pages.sections import word as facts
from kindof.pages.widgets import choices, view
from kindof.pages.widgets.frame import heading
from kindof.pages.widgets.tables import downloads
from kindof.pages.widgets.text import guarded, soft, subheading
from kindof.pages.widgets.waiting import ready

heading("Explore", "What is this word a kind of? See what the taxonomy says, and what the models predict.")
boxes = st.columns([3, 4, 1.6, 1.6, 1.4])
view.read_view()
typed = boxes[0].text_input(
    "Word or phrase", key="word box", max_chars=300, icon=":material/search:", on_change=view.typed_word
)
context = boxes[1].text_input(
    "Definition, or a sentence that uses it",
    key="context box",
    max_chars=5000,
    placeholder="optional",
    on_change=view.typed_context,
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
query = as_queries([typed.strip()], context)[0]
wanted = Spec("predictor", model, space, data)
spec = available(wanted)
specs: dict[str, Spec] = {}  # Of the models that can answer.
rows: dict[str, Prediction] = {}

# At a fixed height, so that answers which come later move nothing below them.
senses, chain, predicted, plotted = (
    column.container(height=520, border=False) for column in st.columns([3, 2.6, 3.2, 3], gap="medium")
)
with senses:
    sense = facts.senses(taxonomy, *query)
if sense is not None:
    with chain:
        path = facts.chain(taxonomy, query.term, sense, None)
with predicted, guarded():
    subheading(
        "Predicted hypernyms",
        f"Scores of `best` and `rerank` are probabilities; the others' are cosines. {guesses.MARKS}",
    )
    if guesses.is_ready(spec, "Predictions", ask="Train it" if data == WORDNET else ""):
        specs[spec.model] = spec

others = [name for name in PAPER_MODELS if name != model and (name != "nn" or not specs)]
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
        if guesses.is_ready(spec.but(model=name), f"Answers of {name}", ask=f"Train {name}"):
            specs[name] = spec.but(model=name)
            rows[name] = guesses.answers(taxonomy, specs[name], query, 6, brief=name)
related, checked, analogous = st.columns(3, gap="medium")
with analogous, guarded():
    guesses.analogies(query.term, space)
if sense is not None:
    with related:
        facts.relatives(taxonomy, sense)
question = None
with checked, guarded():
    question = pair_check.ask(taxonomy, query.term)

# What may wait for the language model comes last, so that the rest of the page is there meanwhile.
if spec.model in specs:
    with predicted, guarded():
        if spec != wanted:
            guesses.await_language_model(wanted, spec)
        rows = {spec.model: guesses.answers(taxonomy, spec, query, 6)} | rows
if sense is None:
    main = rows.get(spec.model)
    guess = main.first_concept(taxonomy) if main else None
    with chain:
        path = facts.chain(taxonomy, query.term, None, guess, bool(main and main.unsure))
with plotted, guarded():
    subheading(
        "Geometry",
        "The word (blue), its chain (grey) and each model's predicted point, on their two main axes (PCA).",
    )
    if rows:
        guesses.geometry(path, {specs[name]: row for name, row in rows.items()})
    else:
        soft("The plot appears with the first prediction.")
if question:
    with checked, guarded():
        pair_check.guess(question, Spec("classifier", "rerank" if model == "rerank" else "best", space, data))
with related:
    records = [{"model": name, **line} for name, row in rows.items() for line in row.lines()]
    if records:
        downloads("predictions", lambda: records, "all predictions")
