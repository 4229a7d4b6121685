"""Chromium, as a fixture."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 390, "height": 780}


@pytest.fixture
def new_page():
    """Each page is a phone of its own. The test fails on a script's error or a CSP violation."""
    complaints = []
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def make(**options):
            page = browser.new_context(**{"viewport": PHONE, **options}).new_page()
            page.on("pageerror", lambda error: complaints.append(error.message))
            page.on("console", lambda said: "Policy" in said.text and complaints.append(said.text))
            return page

        yield make
        browser.close()
    assert not complaints
