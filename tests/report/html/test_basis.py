"""What was observed, what was claimed and what was edited stay apart on every page."""

from tests.report.html.invented import listed


def run_pages(audited, test):
    return sorted(path for path in audited.glob(f"runs/{test}-*") if "evidence" not in path.name)


def fact(page, label):
    return page.inner_text(f"#observed dt:text-is('{label}') + dd")


def test_a_claim_is_never_under_what_the_record_shows(visit, audited):
    page = visit(*run_pages(audited, "qa-4"))
    assert fact(page, "Cuts").startswith("shell output lost") and "L77" not in page.inner_text("#observed")
    assert page.locator("#claimed li").all_inner_texts() == ["The web view stopped at L77 of 500 lines."]
    pages = [visit(path) for path in run_pages(audited, "qa-5")]
    assert [fact(page, "Cache miss") for page in pages] == ["not recorded"] * 2
    assert sum("There was a cache miss." in page.inner_text("#claimed") for page in pages) == 1


def test_in_a_tests_notes_a_claim_is_a_sentence_of_its_own(visit, audited):
    page = visit(audited / "index.html")
    notes = page.text_content("details:has(summary:has-text('QA-4 on')) td:last-child")
    assert notes.startswith("Shell output lost")
    assert notes.endswith(". The agent says that the web view stopped at L77 of 500 lines.")


def test_reached_the_end_differs_from_not_recorded(visit, audited):
    cuts = [fact(visit(*run_pages(audited, test)), "Cuts") for test in ("qa-2", "qa-3")]
    assert cuts == ["web view reached the end", "not recorded"]
    page = visit(audited / "index.html")
    ends = dict(zip(*(listed(page, name).all_inner_texts() for name in ("Test", "Cutpoint")), strict=True))
    assert (ends["QA-2"], ends["QA-3"]) == ("reached the end", "")
    note = "In 1 run the view reached the end of the page. For 2 runs no cutpoint is recorded."
    assert note in page.inner_text("main")


def test_an_edited_figure_is_marked_in_every_table_and_no_other_is(visit, audited):
    page = visit(audited / "index.html")
    cells = [" ".join(text.split()) for text in page.locator("td").all_text_contents()]
    assert {cell for cell in cells if cell.startswith(("31,900", "L385", "L305"))} >= {
        "31,900 (edited)",
        "L385 (edited)",
        "L305 (edited later)",
    }
    assert not {"31,900", "L385", "L305"} & set(cells)
    assert any("L385 (edited) of 1864 lines" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("1,864", "L77")) and "edited" in cell]
    assert "| 31,900 (edited) |" in (audited / "tables.md").read_text("utf-8")
    assert "31,900 (edited)" in visit(*run_pages(audited, "qa-6")).inner_text("#claimed")
