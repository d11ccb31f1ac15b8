"""An audit's evidence page in another person's hands: its links, its command and its redacted crops."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import forensics
from tests.review import studies


@pytest.fixture
def study(home):
    return studies.edited_run(home / "my study/one").parent


def evidence_in(folder):
    (path,) = folder.glob("runs/*-evidence.html")
    return path


def test_the_page_names_its_run_and_links_back(visit, audited):
    page = visit(evidence_in(audited))
    assert page.inner_text(".run").startswith("Evidence for QA-6") and "QA-6" in page.title()
    assert "Python package panel-forensics" in page.inner_text("main")
    page.get_by_role("link", name="This run").click()
    page.wait_for_selector("h1:has-text('QA-6')")
    page.go_back()
    page.get_by_role("link", name="All runs").click()
    page.wait_for_selector("#runs")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("is_piled", [False, True])
def test_the_command_works_as_pasted_in_any_folder(visit, tmp_path, monkeypatch, is_piled):
    home = tmp_path / "home/quillon"
    study = studies.edited_run(home / "my study/one").parent
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(study)
    if is_piled:
        shutil.copy(study / "one/shot.png", study / "one/again.png")
        (study / "one/notes.txt").write_text("Not a record.")
    forensics.audit("one" if is_piled else study, out=tmp_path / "report", redact=True)
    command = visit(evidence_in(tmp_path / "report")).inner_text("main > pre")
    assert "~/" in command and "'~" not in command and "quillon" not in command
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    done = subprocess.run(
        ["sh", "-c", f"{command} --json"], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
    )
    document = json.loads(done.stdout)
    assert [change["after"] for change in document.get("runs", [document])[0]["changes"]] == ["L385"]


def test_redaction_can_keep_the_changed_line_and_no_other(visit, study, home):
    result = forensics.audit(study, out=home / "report", redact=True, keep_crops=True)
    (image,) = visit(evidence_in(home / "report")).locator("image").all()
    left, top, width, height = (int(image.get_attribute(name)) for name in ("x", "y", "width", "height"))
    crop = Image.open(io.BytesIO(base64.b64decode(image.get_attribute("href").partition(",")[2])))
    shot = Image.open(study / "one/shot.png").convert("RGB")
    assert crop.tobytes() == shot.crop((left, top, left + width, top + height)).tobytes()
    (read,) = forensics.ocr(study / "one/shot.png").images
    shown = [line.text for line in read.lines if line.box.top < top + height and top < line.box.bottom]
    assert len(shown) == 1 and "L305" in shown[0] and result.redacted
    assert width > 5 * result.runs[0].changes[0].before_source.box.width


def test_a_changed_line_that_names_a_user_is_not_pictured(visit, home):
    lines = studies.report("24,600", 305, 1864)
    lines[1] = "The copy in /Users/marlowe/page.html stopped at L305 of 1864 lines."
    studies.draw(home / "study/shot.png", "QA-1", lines)
    studies.write(home / "study/log.jsonl", "QA-1", "\n".join(lines).replace("L305", "L385"), "s-1")
    forensics.audit("study", out="report", redact=True, keep_crops=True)
    page = visit(evidence_in(home / "report"))
    assert page.locator("image").count() == 0 and "marlowe" not in page.content()
    assert "the line names a user" in page.inner_text("#change-1")
