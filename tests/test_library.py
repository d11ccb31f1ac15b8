"""What a script or a notebook meets."""

import forensics
from tests.logs import save
from tests.merge.test_logging import log


def test_a_tilde_is_the_home_folder(home):
    save(home, log(), "log.jsonl")
    forensics.results(["~/log.jsonl"], csv="~/rows.csv")
    forensics.diff("~/log.jsonl", after="~/log.jsonl", html="~/diff.html")
    forensics.seal("~/log.jsonl", store="~/store")
    assert forensics.verify(store="~/store").exit_code == 0
    assert {"rows.csv", "diff.html", "store"} <= {path.name for path in home.iterdir()}
    assert not (home / "~").exists()


def test_a_findings_frame_names_the_run_and_has_number_types(tmp_path):
    frame = forensics.extract(save(tmp_path, log())).to_dataframe()
    cut = frame[frame.kind == "cutpoint"].iloc[0]
    assert cut[["test_id", "model", "level", "number"]].tolist() == ["QA-1", "GPT-5.5", "High", 77]
    assert {str(frame[name].dtype) for name in ("number", "total", "kept", "position")} == {"Int64"}


def test_a_result_fits_a_screen(tmp_path):
    path = save(tmp_path, log())
    for result in (
        forensics.extract(path),
        forensics.audit(path),
        forensics.diff(path, path),
        forensics.summary(path),
    ):
        lines = repr(result).splitlines()
        assert type(result).__name__ in lines[0] and len(lines) < 20 and max(map(len, lines)) <= 100
