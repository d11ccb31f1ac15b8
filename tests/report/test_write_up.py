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
        part.partition("\n")[0]: [line for line in part.split("\n## ")[0].split("\n") if line.startswith("|")]
        for part in (tmp_path / "report/tables.md").read_text("utf-8").split("\n### ")
    }
    header, _, row = sections["QA-1 on Codex desktop"]
    assert (
        header == "| Agent | Output chars | Tokens est. | Truncated | Last 50 chars | "
        "Tools named | Workspace sub. | Notes |"
    )
    assert row.startswith(r"| GPT-5.5 High | 4,000 |  | yes | \<script\>document.title=1\</script\> \| end")
    assert row.endswith("The agent says that the web view stopped at L77 of 500 lines. |")
    compared = [line.split(" | ") for line in sections["Codex desktop against Codex in VS Code"][2:]]
    assert [(line[2], line[3][:10], line[4], line[-1]) for line in compared] == [
        ("Codex desktop", "2026-07-01", "4,000", " |"),
        ("Codex in VS Code", "2026-07-02", "9,000", "output chars |"),
        ("Codex desktop: no further run", "", "", " |"),
        ("Codex in VS Code", "2026-07-03", "7,000", " |"),
    ]
    page = (tmp_path / "report/index.html").read_text("utf-8")
    assert "&lt;script&gt;document.title=1" in page and "no further run" in page
