import pytest

from tests.web.site import JANE, Browser, Site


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
