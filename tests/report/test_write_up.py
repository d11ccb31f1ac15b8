from forensics.api.audit import audit
from tests.logs import save
from tests.merge.test_logging import log

TAIL = "4. Last 50 characters: `<script>document.title=1</script> | end of the page`"


def test_each_test_is_summarised_and_the_surfaces_are_compared(tmp_path):
    study = tmp_path / "study"
    study.mkdir()
    save(study, log("s-1", app="Codex Desktop", chars="4,000").replace("lines.", f"lines.\\n{TAIL}"), "1")
    save(study, log("s-2", day=2), "2")
    save(study, log("s-3", day=3, chars="7,000"), "3")
    save(study, log("s-4", "QA-2"), "4")
    audit(study, out=tmp_path / "report")
    sections = {
        part.partition("\n")[0]: part.split("\n")[2:-1]
        for part in (tmp_path / "report/tables.md").read_text("utf-8").split("\n## ")
    }
    header, _, row = sections["Summary of QA-1 on codex"]
    assert (
        header == "| Agent | Output chars | Tokens est. | Truncated | Last 50 chars | "
        "Tools named | Workspace sub. | Notes |"
    )
    assert row.startswith(r"| GPT-5.5 High | 4000 |  | yes | \<script\>document.title=1\</script\> \| end")
    assert "Agent says the web view stopped at L77 of 500 lines. 1 web call" in row
    compared = [line.split(" | ")[:4] for line in sections["codex against vscode_codex"][2:]]
    assert compared == [["| QA-1", "GPT-5.5 High", "4000", "9000"], ["| QA-1", "GPT-5.5 High", "", "7000"]]
    page = (tmp_path / "report/index.html").read_text("utf-8")
    assert "&lt;script&gt;document.title=1" in page and "no further run" in page
