"""Each job with a user's own data, from upload to download."""

import csv
import io
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import enter, server, settle
from kindof.core.files.folders import ASSETS

from .actions import cell, choose, download, press, upload

HOSTILE = ["![x](http://example.invalid/y)", "<b>x</b>", "=1+1", "../x", "<img src=http://example.invalid/z>"]
ABOVE = {"dog": "canine", "oak": "wood", "car": "vehicle", "rose": "shrub", "cod": "fish"}
ABOVE |= {"wine": "alcohol", "gold": "metal", "tent": "shelter", "harp": "chordophone", "flu": "disease"}


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_pairs_are_corrected_scored_and_downloaded(visit):
    page = visit("your_data")
    rows = [
        "animal;dog;yes;mine",
        "furniture;oak;no;",
        "tree;oak;yes;",
        *(f"thing;{term};no;" for term in HOSTILE),
    ]
    upload(page, "list of pairs", "<b>x</b>.csv", "\n".join(["general;specific;gold;remark", *rows]))
    expect(
        page.get_by_text("8 rows read as pairs (header in line 1, label = gold, hyponym = general")
    ).to_be_visible()
    expect(page.get_by_text("Worst errors")).to_be_visible()
    settle(page)
    page.get_by_text("See how it was read").click()
    choose(page, "Hyponym", "specific")
    choose(page, "Hypernym", "general")
    press(page, "Read it this way")
    expect(page.get_by_text("hyponym = specific")).to_be_visible()
    settle(page)
    expect(page.get_by_text("Worst errors")).to_be_visible()
    scored = rows_of(download(page, "csv"))
    assert [row["is_hypernym"] for row in scored[:3]] == ["True", "False", "True"]
    assert [row["specific"] for row in scored[3:]] == [term.replace("=1", "'=1") for term in HOSTILE]
    assert scored[0]["remark"] == "mine"
    press(page, "Plot it")
    expect(page.locator(".js-plotly-plot").last).to_contain_text("dog → animal")


def test_an_ambiguous_list_is_asked_about(visit):
    page = visit("your_data")
    upload(
        page, "list of pairs", "coded.csv", "hyponym,hypernym,label\ndog,animal,2\noak,tree,2\nwheel,car,1"
    )
    expect(page.get_by_role("alert")).to_contain_text("the labels are 1 and 2; which means true?")
    choose(page, "Labels that mean true", "2")
    page.keyboard.press("Escape")
    press(page, "Read it this way")
    expect(page.get_by_text("2 true, 1 false")).to_be_visible()


def test_a_list_is_trained_on_and_the_run_is_named_compared_downloaded_and_deleted(visit):
    page = visit("your_data")
    upload(page, "list of pairs", "everyday.csv", (ASSETS / "samples" / "pairs.csv").read_text())
    expect(page.get_by_text("240 rows read")).to_be_visible()
    press(page, "Train on it")
    expect(page.get_by_role("combobox", name="Data")).to_have_value("everyday.csv")
    press(page, "Train")
    expect(page.get_by_text("The classifier mlp1 in minilm, on everyday.csv")).to_be_visible()
    enter(page, "Name", "first try")
    assert "weights.safetensors" in zipfile.ZipFile(io.BytesIO(download(page, "Download run"))).namelist()
    other = visit(page.url.rpartition("/")[2])
    press(other, "Compare it")
    ask = other.get_by_role("button", name="Train what is missing")
    expect(ask.or_(other.get_by_text("Paired differences"))).to_be_visible()
    if ask.count():  # A cache that is kept between runs has the comparison already.
        press(other, "Train what is missing")
    expect(cell(other, "first try")).to_be_attached()
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_text("An example")).to_be_visible()


def test_vectors_become_a_space_on_every_page(visit):
    page = visit("your_data?job=Vectors")
    upload(page, "Upload vectors", "mine.txt", (ASSETS / "samples" / "tiny-vectors.txt").read_text())
    press(page, "Add as a space")
    expect(page.get_by_text("26 words, 8 dimensions; has 0.0% of WordNet's nouns")).to_be_visible()
    upload(page, "Upload vectors", "broken.txt", "<html>")
    page.get_by_test_id("stFileUploader").get_by_role("button", name="mine.txt").click()
    press(page, "Add as a space")
    expect(page.get_by_role("alert")).to_contain_text("Adding broken.txt: broken.txt: these are not vectors")
    page = visit("spaces?term=oak")
    expect(page.locator(".k-links").last).to_contain_text("pine")
    assert ("mine.txt", "pine") in [
        (row["space"], row["term"]) for row in rows_of(download(page, "neighbours"))
    ]


def test_a_space_by_path_follows_its_file(visit, write):
    page, path = visit("your_data?job=Vectors"), write("changing.txt", "dog 1 0 0\ncat 1 1 0")
    enter(page, "Or a large file's path, or a sentence encoder's hub name or folder", str(path))
    expect(page.get_by_text("2 words, 3 dimensions")).to_be_visible()
    path.write_text("dog 1 0 0\ncat 1 1 0\nowl 0 1 1")
    press(page, "Try the sample")
    expect(page.get_by_text("3 words, 3 dimensions")).to_be_visible()


def test_a_corpus_gives_a_space_its_contexts_and_pairs(visit):
    page = visit("spaces?topic=Train+vectors")
    lines = ["the dog chases a red ball", "the cat chases one small mouse", "we keep pets such as dogs"]
    upload(page, "a corpus", "pets.txt", "\n".join(lines * 10))
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("pets.txt")
    press(page, "Train vectors")
    expect(
        page.get_by_text("under Space: PPMI counts, window 5, pets.txt. pets.txt has only")
    ).to_be_visible()
    assert download(page, "word2vec text").startswith(b"16 16\n")
    page.get_by_role("tab", name="Contexts").click()
    expect(cell(page, "telescopes/prep_with")).to_be_attached()
    expect(cell(page, "chases")).to_be_attached()
    page.get_by_role("tab", name="Hearst patterns").click()
    press(page, "Find pairs")
    expect(cell(page, "we keep pets such as dogs")).to_be_attached()


def test_terms_stay_text(visit):
    page = visit("grow")
    upload(page, "a taxonomy", "odd.csv", "\n".join(f"{term},{HOSTILE[1]} kind" for term in HOSTILE))
    expect(page.get_by_text("odd.csv: 6 concepts")).to_be_visible()
    press(page, "Explore it")
    for term in HOSTILE:
        enter(page, "Word or phrase", term)
        expect(page.locator(".k-chain")).to_have_attribute("aria-label", f"{term} → {HOSTILE[1]} kind")
        expect(page.locator(".js-plotly-plot").first).to_contain_text(term)
    page.get_by_role("link", name="Offsets").click()
    expect(page.locator(".js-plotly-plot").last).to_contain_text(f"{HOSTILE[0]} → {HOSTILE[1]} kind")
    assert not page.get_by_test_id("stMain").locator("img").count()


def test_guests_see_only_their_own_work_and_no_way_to_the_server(visit):
    with server("--host", "0.0.0.0") as shared:
        first = visit("your_data", at=shared.url)
        expect(first.get_by_text("your work is kept for this browser")).to_be_visible()
        press(first, "Try the sample")
        expect(first.get_by_text("240 rows read")).to_be_visible()
        first.reload()
        expect(first.get_by_text("240 rows read")).to_be_visible()
        copied = visit(first.url.removeprefix(f"{shared.url}/"), at=shared.url)
        expect(copied.get_by_text("Until you add a list")).to_be_visible()
        second = visit("your_data?job=Saved+work", at=shared.url)
        expect(second.get_by_text("0 saved items.")).to_be_visible()
        assert not second.get_by_text("Clear the cache").count()
        second.get_by_role("tab", name="Vectors").click()
        expect(second.get_by_text("Your spaces")).to_be_visible()
        assert not second.get_by_text("Get GloVe").count() + second.get_by_text("path").count()
        third = visit(f"?space={Path(ASSETS, 'samples', 'tiny-vectors.txt')}", at=shared.url)
        expect(third.get_by_role("combobox", name="Space")).to_have_value("minilm")


def test_ten_guests_upload_train_and_query_at_once(visit):
    with server("--host", "0.0.0.0") as shared:
        tabs = {word: visit("your_data", at=shared.url) for word in ABOVE}
        for word, page in tabs.items():
            rows = [f"{kind} {word} {number},{word}" for kind in ("red", "old") for number in range(20)]
            upload(page, "list of pairs", f"{word}.csv", "\n".join(rows))
        for page in tabs.values():
            expect(page.get_by_text("40 rows read")).to_be_visible()
            page.get_by_role("link", name="Train").click()
        for word, page in tabs.items():
            choose(page, "Data", f"{word}.csv")
        for page in tabs.values():
            choose(page, re.compile(r"\bModel"), "constant")
        for page in tabs.values():
            expect(page.get_by_text("The mean hypernym, whatever the word (control).")).to_be_visible()
            press(page, "Train")
        for word, page in tabs.items():
            expect(page.get_by_text(f"The predictor constant in minilm, on {word}.csv")).to_be_visible()
            page.get_by_role("link", name="Explore").click()
        for word, page in tabs.items():
            enter(page, "Word or phrase", word)
        for word, page in tabs.items():
            expect(page.locator(".k-chain")).to_contain_text(ABOVE[word])
            expect(page.get_by_text("own edges are hidden from its look-ups")).to_be_visible()
