"""Explore's state, and Offsets' labels as the browser draws them."""

import re
from itertools import combinations, product

import pytest
from playwright.sync_api import expect

from benchmarks.browser import enter, settle


def chain_is(page, start):
    expect(page.locator(".k-chain")).to_have_attribute("aria-label", re.compile(f"^{start}"))
    settle(page)


def test_word_sentence_and_sense_follow_each_other_across_pages_and_back(visit):
    page = visit("?model=rerank")
    chain_is(page, "dog")
    enter(page, "Word or phrase", "bass")
    page.locator(".k-sense", has_text="singer").locator(".k-soft").click()
    chain_is(page, "bass → singer")
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_role("heading", name="Train")).to_be_visible()
    page.get_by_role("link", name="Explore").click()
    chain_is(page, "bass → singer")
    expect(visit(page.url.rpartition("/")[2]).locator(".k-sense.chosen")).to_be_in_viewport()
    enter(page, "Definition, or a sentence that uses it", "I caught a bass in the lake")
    chain_is(page, "bass → .*fish")
    enter(page, "Word or phrase", "oak")
    chain_is(page, "oak")
    expect(page.get_by_role("textbox", name="Definition, or a sentence")).to_have_value("")
    page.locator(".k-chain a", has_text=re.compile("^wood")).click()
    chain_is(page, "wood")
    page.go_back()
    chain_is(page, "oak")
    page.go_back()
    chain_is(page, "bass → .*fish")


def test_wordnet_answers_first_and_a_missing_noun_gets_a_predicted_chain(visit):
    page = visit("?word=podcast&context=a+digital+audio+program&a=whale&b=fish")
    expect(page.get_by_text("The dashed step is a prediction.")).to_be_visible()
    expect(page.get_by_text("says WordNet").locator("..")).to_contain_text("No says WordNet")
    expect(page.get_by_text("Lowest common hypernym: vertebrate")).to_be_visible()


def overlap(one, other):
    return all(
        one[start] < other[end] - 1 and other[start] < one[end] - 1
        for start, end in [("left", "right"), ("top", "bottom")]
    )


@pytest.mark.parametrize(
    ("view", "label", "words"),
    [
        (
            "Words and their chains (paper's picture 2)",
            "Words, with commas between",
            "dog, cat, horse, cow, sheep",
        ),
        (
            "Hypernyms and their hyponyms (paper's picture 1)",
            "Hypernyms, with commas between",
            "fruit, tree, tool, bird",
        ),
    ],
)
def test_every_label_is_drawn_clear_of_the_others_the_markers_and_the_edges(visit, view, label, words):
    page = visit(f"offsets?view={view}")
    enter(page, label, words)
    expect(page.locator(".js-plotly-plot").last).to_contain_text(words.split(", ")[-1])
    settle(page)
    boxes = "all => all.map(one => one.getBoundingClientRect().toJSON())"
    for plot in page.locator(".js-plotly-plot").all():
        labels = plot.locator(".annotation-text").evaluate_all(boxes)
        markers = plot.locator(".scatterlayer .trace:not(:has(.js-line)) .point").evaluate_all(boxes)
        [area] = plot.locator(".nsewdrag").evaluate_all(boxes)
        assert len(labels) == len(
            {
                (round(marker["x"] + marker["width"] / 2), round(marker["y"] + marker["height"] / 2))
                for marker in markers
            }
        )
        assert not any(overlap(*two) for two in [*combinations(labels, 2), *product(labels, markers)])
        assert all(area["left"] <= one["left"] and one["right"] <= area["right"] for one in labels)
        assert all(area["top"] <= one["top"] and one["bottom"] <= area["bottom"] for one in labels)
    with page.expect_download() as waiting:
        page.locator(".modebar-btn").first.click()
    assert waiting.value.path().read_bytes().startswith(b"\x89PNG")


def test_late_answers_move_nothing_below_them(visit):
    page, tops = visit(), set()
    for word in ("bass", "xqzvtpk", "Lisbon"):
        enter(page, "Word or phrase", word)
        expect(page.locator(".js-plotly-plot").first).to_contain_text(word)
        tops.add(page.get_by_role("heading", name="Nearest neighbours").bounding_box()["y"])
    assert len(tops) == 1
