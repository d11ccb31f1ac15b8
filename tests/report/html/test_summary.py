"""The summary's page and plots, in a real browser."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import forensics
from tests.logs import save
from tests.report.html.invented import clipboard
from tests.report.html.test_audit import MARKUP


@pytest.fixture(scope="module")
def report(tmp_path_factory, pytestconfig):
    out = tmp_path_factory.mktemp("summary")
    forensics.summary(pytestconfig.rootpath / "samples/results", out=out)
    return out


def listed(page):
    return page.locator("#runs tbody tr:visible td:first-child")


def test_a_figure_leads_to_its_rows_and_back(visit, report):
    page = visit(report / "index.html")
    page.locator("tr", has_text="Tokens est.: null").get_by_role("link").dblclick()
    expect(listed(page)).to_have_text(["codex.csv:9"])
    expect(listed(page)).to_be_in_viewport()
    page.go_back()
    expect(listed(page)).to_have_count(14)
    page.locator("#cutpoints + figure svg a").last.click()
    expect(listed(page)).to_have_text(["codex.csv:8"])


def test_a_filter_is_exact_and_holds_after_back(visit, report):
    page = visit(report / "index.html")
    page.get_by_role("combobox", name="Route").select_option("shell only")
    page.goto(next(report.glob("plots/*.svg")).as_uri())
    page.go_back()
    expect(listed(page)).to_have_text(["codex.csv:5", "codex.csv:9"])


def test_a_table_is_copied_as_the_markdown_file_has_it(visit, report):
    page = visit(report / "index.html")
    page.get_by_role("button", name="Copy Markdown").first.click()
    copied = clipboard(page, "| Runs |")
    assert "| Runs | 4 | 10 |" in copied and copied in (report / "summary.md").read_text("utf-8")


def test_markup_in_cells_stays_text_and_an_old_plot_goes(visit, tmp_path):
    cell, out = f'"{MARKUP.replace("/", "")} $x^$ 模型\x1b"', tmp_path / "out"
    header = "test_id,model,truncated,output_chars,kind\n"
    file = save(tmp_path, header + ",".join([cell] * 3 + ["5", cell]), "results.csv")
    forensics.summary(file, out=out, by="kind")
    page = visit(out / "index.html")
    assert (page.locator("main img, main script").count(), page.title()) == (0, "Summary of 1 run")
    assert [ElementTree.parse(plot).find(".//{*}a") for plot in out.glob("plots/*.svg")] == [None] * 3
    forensics.summary(file, out=out)
    assert len(list(out.glob("plots/*.svg"))) == 2
