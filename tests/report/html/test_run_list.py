"""The list of runs: its filters, its search, and what Back does to them."""

import pytest
from playwright.sync_api import expect

from tests.report.html.invented import clipboard, listed


def test_each_column_filters_by_a_whole_value(visit, audited):
    page = visit(audited / "index.html")
    for heading, value, tests in (
        ("Model", "GPT-5.4", ["QA-1", "QA-1"]),
        ("Level", "High", ["QA-5", "QA-5"]),
        ("Test", "QA-2", ["QA-2"]),
        ("Route", "shell only", ["QA-4"]),
        ("Cache miss", "yes", ["QA-7"]),
        ("Cache miss", "claimed", ["QA-5"]),
        ("Failures", "dns", ["QA-5", "QA-5"]),
        ("Flags", "Reads memories or earlier rollouts", ["QA-3"]),
        ("Verdict", "Edited", ["QA-6"]),
    ):
        choice = page.get_by_role("combobox", name=heading)
        choice.select_option(label=value)
        assert listed(page, "Test").all_inner_texts() == tests, heading
        choice.select_option(label="Any")


def test_the_search_takes_a_whole_value_for_itself(visit, audited):
    page = visit(audited / "index.html")
    for words, heading, found in (
        ("GPT-5.4", "Model", ["GPT-5.4", "GPT-5.4"]),
        ("mini", "Model", ["GPT-5.4-Mini"]),
        ("Cache miss", "Cache miss", ["claimed", "yes"]),
    ):
        page.get_by_role("searchbox").fill(words)
        assert sorted(listed(page, heading).all_inner_texts()) == found


@pytest.mark.parametrize("address", ["", "#rows=0-9"])
def test_after_back_the_filter_that_is_shown_is_applied(visit, audited, address):
    page = visit(audited / "index.html")
    page.goto(page.url + address)
    page.get_by_role("combobox", name="Model").select_option(label="GPT-5.4")
    listed(page, "Run").get_by_role("link").first.click()
    page.wait_for_url("**/runs/*")
    page.go_back()
    expect(listed(page, "Model")).to_have_text(["GPT-5.4", "GPT-5.4"], timeout=30_000)
    assert page.get_by_role("combobox", name="Model").input_value().endswith("GPT-5.4")


def test_reruns_show_their_date(visit, audited):
    page = visit(audited / "index.html")
    agents = page.locator("details:has(summary:has-text('QA-1 on')) td:first-child").all_text_contents()
    assert [agent[:23] for agent in agents] == [
        "GPT-5.4 Low, 2026-07-06",
        "GPT-5.4 Low, 2026-07-08",
        "GPT-5.4-Mini Medium",
    ]
    page.get_by_role("combobox", name="Model").select_option(label="GPT-5.4")
    assert listed(page, "Date").all_inner_texts() == ["2026-07-06", "2026-07-08"]


def test_a_filtered_list_is_copied_as_it_is_shown(visit, audited):
    page = visit(audited / "index.html")
    page.get_by_role("combobox", name="Verdict").select_option(label="Edited")
    page.locator("#runs + button").dblclick()
    heading, rule, line = clipboard(page, "QA-6").splitlines()
    written = (audited / "tables.md").read_text("utf-8").splitlines()
    assert {heading, rule, line} <= set(written)
