import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.site import JANE, Browser, Site

PHONE = {"width": 390, "height": 780}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def marta(site):
    marta = Browser(site.url)
    marta.create("Marta")
    return marta


@pytest.fixture
def ana(marta):
    ana = marta.invite("Ana")
    ana.say(JANE)
    return ana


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
