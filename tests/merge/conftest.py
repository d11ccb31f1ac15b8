import pytest

from forensics.model.finding import Finding
from forensics.model.source import Source
from forensics.study.run import Facts, Identity, Run, SelfReport


@pytest.fixture(scope="session")
def make_run():
    def make(session="s1", test="QA-1", model="GPT-5.4-Mini", level="Low", line=120, url=None, says="mixed"):
        source = Source(f"logs/{session}.jsonl", 9)
        note = f"agent says the web view stopped at L{line} of 900 lines"
        return Run(
            transcript=source.path,
            sha256=f"hash-of-{session}-{line}",
            identity=Identity(session, test, url, model, level),
            facts=Facts(line, "claimed", 900, truncation_note=note, tools_used=("web.run", "curl")),
            report=SelfReport(source, output_chars=41000, truncated=says),
            cuts=(Finding("cutpoint", line, "claimed", f"stopped at L{line}", source, {"total": 900}),),
        )

    return make
