import shutil

import pytest

from forensics.documents.base import inputs_of
from forensics.documents.diff import DiffResult
from forensics.inputs.files import discover
from forensics.model.change import Change, Comparison, Uncompared
from forensics.model.conversation import Anomaly
from forensics.model.pane import Pane
from forensics.model.source import Box, Problem, Source


@pytest.fixture
def edited_diff(tmp_path, pytestconfig):
    """A result with one of everything, on a copy of the edited sample."""
    folder = shutil.copytree(pytestconfig.rootpath / "samples/study/2-edited", tmp_path / "my run")
    shot, log = str(folder / "shot-1.png"), str(folder / "rollout.jsonl")
    changes = (
        Change(
            "timer_drift",
            "Worked for 38s",
            "45s",
            Source(shot, box=Box(608, 408, 814, 436)),
            Source(log, 12),
            expected=True,
        ),
        Change(
            "changed",
            "L305",
            "L385",
            Source(shot, box=Box(1052, 790, 1116, 818)),
            Source(log, 10),
            leading="The view stopped at",
            trailing="of 1864 lines.",
            evidence=17.26,
            effects=("cutpoint L305 became L385",),
        ),
        Change(
            "removed",
            "The page was truncated, so I never saw the appendix.",
            "",
            Source(shot, box=Box(608, 903, 1328, 935)),
            Source(log, 10),
            leading="web.run only.",
            trailing="Both load tables",
        ),
        Change(
            "unclear",
            "6,150.",
            "6,158.",
            Source(shot, box=Box(876, 738, 958, 768)),
            Source(log, 10),
            reason="The text is too small to tell.",
        ),
    )
    comparison = Comparison(
        "edited",
        0.996,
        changes,
        summary="The transcript differs from the screenshot in 2 places.",
        not_compared=(Uncompared("Searched the web", Source(shot, box=Box(652, 558, 898, 586)), "app row"),),
        anomalies=(
            Anomaly(
                "copies_differ",
                "Its copies differ.",
                Source(log, 10),
                Source(log, 12),
                "Cut: Yes, at L305 of 1864. Sorry.",
                "Cut: No, at L305 of 1864.",
            ),
            Anomaly("records_after_turn", "Records follow the turn's end.", Source(log, 13)),
        ),
    )
    return DiffResult(
        before=(shot,),
        after=(log,),
        comparison=comparison,
        inputs=inputs_of(discover([folder])[0]),
        engine={"name": "ppocr", "onnxruntime": "1.2.3"},
        panes={(shot, None): Pane(Box(560, 100, 1900, 1100))},
    )


@pytest.fixture
def diff_saying():
    """Makes a result in which every string that an input can supply is the given text."""

    def make(text):
        source = Source(text, pointer=text)
        change = Change("changed", text, text, source, source, text, text, text, effects=(text,))
        comparison = Comparison(
            "edited",
            0.5,
            (change,),
            text,
            (text,),
            (Uncompared(text, source, text),),
            (Anomaly("copies_differ", text, source, source, text, ""),),
        )
        problems = (Problem(text, text),)
        return DiffResult(
            before=(text,),
            after=(text,),
            comparison=comparison,
            engine={"name": text},
            problems=problems,
            notes=problems,
        )

    return make
