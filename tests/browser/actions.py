"""What a user does on a page."""

from benchmarks.browser import settle


def press(page, name):
    button = page.get_by_role("button", name=name).first
    button.wait_for(timeout=400_000)
    settle(page)
    button.click()


def upload(page, label, name, content):
    box = page.get_by_test_id("stFileUploader").filter(has_text=label)
    box.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})


def choose(page, label, option):
    settle(page)
    box = page.get_by_role("combobox", name=label).first
    box.hover()  # Scrolling to the box would close its list.
    page.wait_for_timeout(500)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()


def download(page, name, number=0):
    settle(page)
    with page.expect_download() as waiting:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name=name).nth(number).click()
    return waiting.value.path().read_bytes()


def cell(page, text):
    """A table is a canvas, with its visible cells repeated for screen readers."""
    return page.locator("td", has_text=text).first
