"""These run first, so they meet the empty cache as a new user does."""

import re
import sys
import sysconfig

from playwright.sync_api import expect

from benchmarks.browser import enter, server
from kindof.core.files.folders import PROJECT

from .actions import cell, choose, download, press


def test_a_known_word_has_its_chain_predictions_and_plot(visit):
    page = visit()
    expect(page.locator(".k-chain")).to_contain_text("canine")
    enter(page, "Word or phrase", "bass")
    page.locator(".k-sense", has_text="singer").locator(".k-soft").click()
    expect(page.locator(".k-chain")).to_have_attribute(
        "aria-label", re.compile("^bass → singer → .* → entity$")
    )
    expect(page.get_by_text("It saw this term in training; the term's own edges are hidden")).to_be_visible()
    expect(page.locator(".k-mark.direct").first).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("PC1")
    assert b"predicted by " in download(page, "coordinates")
    page.reload()
    expect(page.locator(".k-chain")).to_contain_text("singer")
    page.locator(".k-chain a", has_text=re.compile("^musician")).click()
    expect(page.get_by_role("textbox", name="Word or phrase")).to_have_value("musician")


def test_a_new_term_gets_a_predicted_chain(visit):
    page = visit()
    enter(page, "Word or phrase", "oat milk")
    expect(page.get_by_text("“oat milk” is not in WordNet.")).to_be_visible()
    expect(page.locator(".k-chain")).to_have_attribute(
        "aria-label", re.compile("^oat milk → milk → .* → entity$")
    )
    expect(page.get_by_text("The dashed step is a prediction.")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("oat milk")
    enter(page, "B", "food")
    expect(page.get_by_text("The guess of").locator("..")).to_contain_text("Probably yes")
    enter(page, "Word or phrase", "xqzvtpk")
    expect(page.get_by_text("The model is unsure")).to_be_visible()


def test_a_model_written_definition_is_marked_and_can_be_corrected(visit):
    page, label = visit("?word=udon"), "Model-written definition, which you can correct"
    expect(page.get_by_role("textbox", name=label)).to_have_value(re.compile("noodle"))
    expect(page.get_by_text("These are the answers of rerank")).to_have_count(0)
    enter(page, label, "a breed of dog")
    expect(page.get_by_role("textbox", name="Your definition")).to_have_value("a breed of dog")
    expect(page.get_by_text("Perhaps a kind of dog, but the model is too unsure")).to_be_visible()


def test_without_the_language_model_rerank_answers_under_its_own_name(visit, monkeypatch):
    monkeypatch.setenv("KINDOF_LANGUAGE_MODEL", "none")
    with server() as without:
        page = visit("?word=oat+milk", without.url)
        expect(page.get_by_text("These are the answers of rerank")).to_be_visible()
        expect(page.get_by_text("The guess of rerank")).to_be_visible()
        assert b"predicted by rerank" in download(page, "coordinates")
        page.close()


def test_a_sentence_ranks_the_senses(visit):
    page = visit("?word=banks&context=the+banks+accept+deposits+and+lend+money")
    expect(page.get_by_text("is a form of “bank”")).to_be_visible()
    expect(page.locator(".k-sense").first).to_contain_text("financial institution")


def test_offsets_opens_both_of_the_papers_pictures(visit):
    page = visit("offsets")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("metal")
    choose(page, "Pairs", "picture 2")
    expect(page.locator(".js-plotly-plot").last).to_contain_text("elephant → pachyderm")
    enter(page, "Words, with commas between", "oak, rose")
    expect(page.locator(".js-plotly-plot").last).to_contain_text("rose → shrub")
    assert download(page, "coordinates", 1).startswith(b"hyponym,hypernym,branch,level,PC1,PC2\r\n")
    choose(page, "Pairs", "Every pair")
    expect(page.get_by_test_id("stMetric").last).to_contain_text("20,000")
    expect(page.locator(".js-plotly-plot image")).to_have_count(1)


def test_training_draws_live_survives_a_reload_and_can_be_cancelled(visit):
    page = visit("train")
    press(page, "Train")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    expect(page.get_by_test_id("stMetric").filter(has_text="dev p@10")).to_be_visible()
    page.reload()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("dev loss")
    press(page, "Cancel")
    expect(page.get_by_text("cancelled.")).to_be_visible()
    press(page, "Dismiss")


def test_compare_opens_on_the_papers_predictors_beside_ours(visit):
    page = visit("compare")
    expect(page.get_by_text("Paired differences in mrr")).to_be_visible()
    for model in ("offset", "rerank", "best"):
        expect(cell(page, f"{model} · minilm")).to_be_attached()
    page.get_by_role("tab", name="One word").click()
    expect(page.get_by_text("It did not see this term in training")).to_have_count(6)


def test_classifiers_are_compared(visit):
    page = visit("compare?compared=sample-pairs")
    expect(page.get_by_text("Paired differences in accuracy")).to_be_visible()
    page.get_by_role("tab", name="Disagreements").click()
    expect(page.locator("th", has_text="mlp1 · minilm: right")).to_be_attached()
    page.get_by_role("tab", name="Breakdown").click()
    expect(page.locator(".js-plotly-plot").first).to_contain_text("depth in WordNet")
    page.get_by_role("tab", name="One word").click()
    expect(page.get_by_text(re.compile(r"^(Yes|No): \d"))).to_have_count(3)
    page.get_by_role("tab", name="The paper's tables").click()
    expect(cell(page, "76.4")).to_be_attached()


def test_streamlit_run_needs_only_the_requirements_and_opens_a_first_link(visit):
    # Without `site`, Python skips the .pth files through which kindof itself is installed.
    python = "env", f"PYTHONPATH={sysconfig.get_path('purelib')}", sys.executable, "-S", "-P"
    with server(start=(*python, "-m", "streamlit", "run", PROJECT / "app.py", "--server.port")) as plain:
        page = visit("offsets?view=Words+and+their+chains+(paper's+picture+2)", plain.url)
        expect(page.locator(".js-plotly-plot").last).to_contain_text("elephant → pachyderm")
        expect(page.get_by_text("Page not found")).to_have_count(0)
        page.get_by_role("link", name="Explore").click()
        expect(page.locator(".k-chain")).to_contain_text("canine")
        page.close()
