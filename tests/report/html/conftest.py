import re

import pytest

import forensics
from tests.report.html import invented


@pytest.fixture
def visit(browser):
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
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


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    """The folder of a report on the invented study."""
    folder = tmp_path_factory.mktemp("audited")
    forensics.audit(invented.write_study(folder / "study"), out=folder / "report")
    return folder / "report"
