import re

import pytest


@pytest.fixture
def visit(browser):
    context = browser.new_context(offline=True)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: faults.extend(re.findall("^https?:.*", request.url)))

    def open_page(path):
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not faults
