"""Growing a taxonomy, from upload to download."""

from playwright.sync_api import expect

from benchmarks.browser import enter, settle

from .actions import cell, download, press, upload


def term_is(page, term):
    """Wait for a term's card, and for as long as a person needs to read it."""
    expect(page.get_by_role("textbox", name="Term", exact=True)).to_have_value(term)
    settle(page)
    page.wait_for_timeout(900)


def test_terms_are_reviewed_beside_the_tree_and_the_file_comes_back(visit, shop):
    page = visit("grow")
    upload(page, "a taxonomy", "mine.txt", shop.read_text())
    expect(page.locator(".k-tree")).to_contain_text("Groceries")
    upload(page, "new terms", "new.txt", "Green Apples\nHorse Stuff\nHorse Saddles\nMortgages\nsofa\n")
    expect(page.get_by_text("5 rows read")).to_be_visible()
    press(page, "Place the terms")

    term_is(page, "Green Apples")
    expect(page.locator(".k-tree .focus")).to_have_text("Apples")
    page.keyboard.press("1")
    page.wait_for_timeout(500)
    page.keyboard.press("1")  # Too soon to be meant for the next term.
    term_is(page, "Horse Stuff")
    expect(page.get_by_text("1 of 5 decided")).to_be_visible()

    enter(page, "Term", "Horse Supplies")
    settle(page)
    page.get_by_role("searchbox", name="Search the taxonomy").fill("leisure")
    page.locator(".k-tree .k-name").first.click()
    expect(page.locator(".k-tree .focus")).to_have_text("Leisure")
    settle(page)
    page.keyboard.press("a")
    term_is(page, "Horse Saddles")
    expect(page.locator(".k-tree .k-line", has=page.locator(".focus"))).to_contain_text("Horse Suppliesadded")
    press(page, "Leave it out")
    expect(page.get_by_text("3 of 5 decided")).to_be_visible()
    press(page, "Undo")
    term_is(page, "Horse Saddles")
    press(page, "Add it here")
    term_is(page, "Mortgages")

    page.get_by_role("tab", name="As a table").click()
    expect(cell(page, "another name for Sofas")).to_be_attached()
    expect(page.get_by_text("Measured precision")).to_be_visible()
    press(page, "Accept these 1")
    expect(page.get_by_text("4 of 5 decided")).to_be_visible()
    page.get_by_role("tab", name="Download").click()
    added = "Groceries > Fruit > Apples > Green Apples\n"
    added += "Leisure > Horse Supplies\nLeisure > Horse Supplies > Horse Saddles\n"
    assert download(page, "Download the taxonomy with 3 new terms").decode() == shop.read_text() + added
    page.get_by_role("tab", name="Audit").click()
    expect(page.get_by_text("near-duplicate concepts")).to_be_visible()

    page.get_by_text("Files: add another batch").click()
    press(page, "Explore it")
    expect(page.locator(".k-chain")).to_have_attribute("aria-label", "Lanterns → Camping → Leisure")
    page.reload()
    expect(page.locator(".k-chain")).to_have_attribute("aria-label", "Lanterns → Camping → Leisure")
