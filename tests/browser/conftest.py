import pytest

from tests.browser import driver

collect_ignore = ["stage.py"]  # a Streamlit script


@pytest.fixture(scope="session")
def browser():
    driver.require(driver.CHROMIUM, "chromium")
    with driver.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    """The app, shared by all tests. One that restarts it or sets options makes its own Server."""
    with driver.Server() as running:
        yield running


@pytest.fixture
def visit(browser, request):
    """``visit("/condition", **driver.PHONE)`` is a new visitor, on a page that has settled.

    A console error, an exception on the page or a request to another host fails the test.
    """
    visitors = []

    def arrive(path="", server=None, **options):
        url = (server or request.getfixturevalue("server")).url
        visitors.append(driver.Visitor(browser, url, **options))
        return visitors[-1].open(path)

    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
