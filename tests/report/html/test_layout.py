"""Every page on paper and on a phone, its headings, and its tables as Markdown."""

import re
import shutil
import subprocess

import pytest

import forensics
from tests.conftest import need
from tests.logs import save
from tests.report.html.invented import clipboard

TESTS = [f"QA-{number}" for number in range(101, 121)]


@pytest.fixture(scope="module")
def summarised(tmp_path_factory):
    """Twenty tests make a wide heat map, and sixty runs a list of several pages."""
    folder = tmp_path_factory.mktemp("wide")
    header = "test_id,model,surface,tools_named,input_est_chars,output_chars,truncated\n"
    rows = [f"{test},GPT-5.5,vscode_codex,web.run,9000,4000,yes\n" for test in TESTS for _ in range(3)]
    forensics.summary(save(folder, header + "".join(rows), "results.csv"), out=folder / "out", by="surface")
    return folder / "out/index.html"


@pytest.fixture
def pages(audited, summarised):
    return [summarised, audited / "index.html", *sorted(audited.glob("runs/qa-[46]-*"))]


def printed(page):
    """The text of each sheet."""
    need(shutil.which("pdftotext"), "needs pdftotext, from Poppler")
    pdf = page.pdf(format="A4", prefer_css_page_size=True)
    done = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True)
    return done.stdout.decode().split("\f")


def test_print_holds_every_run_under_its_headings_and_all_of_the_heat_map(visit, summarised):
    page = visit(summarised)
    page.get_by_role("combobox", name="Test").select_option(label="QA-101")
    sheets = printed(page)
    of_runs = [sheet for sheet in sheets if "results.csv:" in sheet]
    assert len(of_runs) > 1 and all(re.search(r"Run\s*Test\s*Model", sheet) for sheet in of_runs)
    assert len(set(re.findall(r"results\.csv:\d+", "".join(of_runs)))) == 60
    # Two plots and two tables, of which the tables are folded on screen.
    assert re.sub(r"\s", "", "".join(sheets)).count("".join(TESTS) + "GPT-5.5") == 4
    assert page.locator("details[open]").count() == 0


def test_print_holds_the_folded_notes_of_an_audit(visit, audited):
    text = re.sub(r"\s", "", "".join(printed(visit(audited / "index.html"))))
    assert "Theagentsaysthattherewasacachemiss." in text and not re.search(
        "CopyMarkdown|TablesasMarkdown", text
    )


def test_nothing_scrolls_sideways_on_a_phone(visit, pages):
    for path in pages:
        page = visit(path)
        page.set_viewport_size({"width": 375, "height": 800})
        too_wide = page.evaluate(
            """() => {
                for (const each of document.querySelectorAll("details")) each.open = true;
                const scrolls = (node) => getComputedStyle(node).overflowX !== "visible";
                const scrollers = [...document.querySelectorAll("main div, pre")].filter(scrolls);
                return [document.documentElement, ...scrollers]
                    .filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.tagName);
            }"""
        )
        assert too_wide == [], path.name


def test_no_heading_is_a_raw_name_and_every_table_can_be_copied(visit, pages):
    for path in pages:
        page = visit(path)
        headings = page.locator("h1, h1 + p, h2, h3, summary, th, svg text").all_text_contents()
        assert [heading for heading in headings if re.search("[a-z]_[a-z]", heading)] == []
        assert page.locator("table").count() == page.locator("table + button.copy").count() > 0
    page.locator("table:has-text('Why it is this run') + button").click()
    assert clipboard(page, "shot.png").startswith("| File | Why it is this run’s |\n| --- | --- |\n")


def test_points_that_coincide_show_their_count(visit, summarised):
    plot = visit(summarised).locator("#outcomes + figure")
    dot = plot.locator("svg a").first.bounding_box()
    count = plot.locator("[id^=sign-3-] use").first.bounding_box()
    assert plot.locator("svg a").count() == plot.locator("[id^=sign-3-] use").count() == len(TESTS)
    assert (
        dot["x"] < count["x"] < dot["x"] + dot["width"] and dot["y"] < count["y"] < dot["y"] + dot["height"]
    )
