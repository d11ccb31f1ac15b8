"""Turns one seed into screenshots, the records to hold against them, and the right verdict for each."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import Literal

from playwright.sync_api import Browser

from benchmarks.invented import edits
from benchmarks.invented.archives import FORMATS
from benchmarks.invented.camera import photograph
from benchmarks.invented.chat import Chat, Fetch, letters
from benchmarks.invented.covers import COVERS
from benchmarks.invented.looks import SANS, THEMES, Look, invent_look
from benchmarks.invented.shot import Shot
from benchmarks.invented.wording import ADMISSIONS, invent_chat, invent_notice, with_marks
from forensics.model.source import Box

_DEGRADATIONS = {
    "none": 8, "jpeg 90": 1, "jpeg 70": 2, "jpeg 40": 1, "shrunk": 2, "blurred": 1, "sliced": 4, "covered": 6,
}  # fmt: skip
# The shares of scenes whose last answer has marks, and a notice beside it.
_MARKS_SHARE = 0.35
_NOTICE_SHARE = 0.2
_FORMATS = {"cascade": ("cascade",) * 3, "cursor": ("cursor",) * 3, "copilot": ()}
_MOST_SHOTS = 3

Group = Literal["clean", "partial", "display", "unrelated", "edit"]
"""`partial` is unedited, but shows so little of the answer that `inconclusive` may be right."""


@dataclass(frozen=True)
class Case:
    seed: int
    group: Group
    # The kind of edit, or the kind of display change that must be named.
    kind: str
    # Relative to the seed's folder.
    before: str
    after: str
    went: str
    came: str
    app: str
    degradation: str
    text_pixels: float
    has_marks: bool
    has_notice: bool


def load_or_draw(browser: Browser | None, seed: int, root: Path) -> list[Case]:
    """The cases in `root/seed`, drawn first if they are not there and there is a browser."""
    index = folder_of(root, seed) / "cases.json"
    if not index.exists() and browser:
        cases = _Scene(browser, seed, index.parent).cases()
        index.write_text(json.dumps([asdict(case) for case in cases], indent=1), encoding="utf-8")
    return [Case(**fields) for fields in json.loads(index.read_text(encoding="utf-8"))]


def folder_of(root: Path, seed: int) -> Path:
    return root / f"{seed:05}"


class _Scene:
    def __init__(self, browser: Browser, seed: int, folder: Path) -> None:
        self.browser, self.seed, self.folder = browser, seed, folder
        self.random = random = Random(seed)
        self.look = invent_look(random)
        self.chat = invent_chat(random, chunked=self.look.app.startswith("cascade"))
        self.has_marks = random.random() < _MARKS_SHARE
        if self.has_marks:
            self.chat = self.chat.with_turn(-1, answer=with_marks(self.chat.turns[-1].answer, random))
        self.notice = invent_notice(random) if random.random() < _NOTICE_SHARE else None
        native = _FORMATS.get(self.look.app.split("-")[0], ("hosted", "hosted", "code mode", "code mode"))
        self.format = random.choice((*native, "pasted"))
        self.degradation = random.choices(tuple(_DEGRADATIONS), tuple(_DEGRADATIONS.values()))[0]
        shown = self.chat.with_turn(-1, notice=self.notice)
        self.shots = self.capture("screen", shown, self.look, self.degradation)
        self.found: list[Case] = []

    def cases(self) -> list[Case]:
        self.add(self.clean_group(self.shots), "", self.export("clean", self.restyled()))
        self.add_edits()
        is_plain = self.degradation in ("none", "jpeg 90") and not self.notice
        if is_plain and self.clean_group(self.shots) == "clean":
            self.random.choice((self.add_log_changes, self.add_double_report, self.add_later_screen))()
        if self.random.random() < 0.1:
            self.add("unrelated", "", self.export("unrelated", _unrelated(self.chat)))
        return self.found

    def add(
        self, group: Group, kind: str, after: str, went: str = "", came: str = "", before: str = "screen"
    ) -> None:
        pixels = round(self.shots[0].text_pixels, 1)
        setting = self.look.app, self.degradation, pixels, self.has_marks, self.notice is not None
        self.found.append(Case(self.seed, group, kind, before, after, went, came, *setting))

    def capture(self, name: str, chat: Chat, look: Look, degradation: str = "none") -> list[Shot]:
        random = self.random
        marks = random if name == "screen" and random.random() < 0.12 else None
        shots = photograph(self.browser, chat, look, overlap=random.uniform(0.1, 0.45), marks=marks)
        if name == "screen":
            count = min(len(shots), random.choice((1, 2, _MOST_SHOTS, _MOST_SHOTS)))
            start = len(shots) - count if random.random() < 0.8 else random.randint(0, len(shots) - count)
            shots = shots[start : start + count]
        strength = random.random()
        shots = [_degraded(shot, degradation, strength, random) for shot in shots]
        # File names must not give the order away.
        numbers = random.sample(range(1, len(shots) + 1), len(shots))
        paths = [shot.save(self.folder / name / f"shot-{n}") for n, shot in zip(numbers, shots, strict=True)]
        truth = [_truth(shot, path.relative_to(self.folder)) for shot, path in zip(shots, paths, strict=True)]
        (self.folder / f"{name}.truth.json").write_text(
            json.dumps({"look": asdict(look), "ocr": truth}, ensure_ascii=False), encoding="utf-8"
        )
        return shots

    def export(self, name: str, chat: Chat) -> str:
        suffix, write = FORMATS[self.format]
        path = self.folder / (name.replace(" ", "-") + suffix)
        path.write_bytes(write(chat).encode())
        return path.name

    def restyled(self) -> Chat:
        answer = edits.restyled(self.chat.turns[-1].answer, self.random)
        is_cited = self.is_rollout and self.random.random() < 0.3
        return self.chat.with_turn(-1, answer=edits.cited(answer) if is_cited else answer)

    @property
    def is_rollout(self) -> bool:
        return self.format in ("hosted", "code mode")

    def clean_group(self, shots: list[Shot]) -> Group:
        seen = edits.visible_letters(shots, str(len(self.chat.turns) - 1))
        return "clean" if len(seen) >= 0.65 * len(letters(self.chat.turns[-1].answer)) else "partial"

    def add_edits(self) -> None:
        """One edit, and two of marks. Every other scene gets a digit, which sets the smallest usable size."""
        digits = self.random.sample(("digit", "look-alike digit"), 2)
        others = self.random.sample(
            [kind for kind in edits.KINDS if kind not in digits], len(edits.KINDS) - 2
        )
        marks = self.random.sample(tuple(edits.MARK_KINDS), len(edits.MARK_KINDS))
        for kinds, wanted in ((digits, self.seed % 2), (others, 1), (marks, 2)):
            planted = filter(None, (edits.plant(kind, self.chat, self.shots, self.random) for kind in kinds))
            for edit in list(planted)[:wanted]:
                self.add("edit", edit.kind, self.export(edit.kind, edit.chat), edit.before, edit.after)

    def add_log_changes(self) -> None:
        if not self.is_rollout:
            return
        shown = [line.text for shot in self.shots for line in shot.lines if line.whole]
        if sum(text.startswith("Worked for") for text in set(shown)) == len(self.chat.turns):
            longer = self.chat.with_turn(-1, seconds=(self.chat.turns[-1].seconds or 0) + 200)
            self.add("display", "timer_drift", self.export("timer", longer))
        if "Searched the web" in shown:
            offline = self.chat
            for index, turn in enumerate(self.chat.turns):
                offline = offline.with_turn(
                    index, steps=tuple(s for s in turn.steps if not isinstance(s, Fetch))
                )
            self.add("display", "unlogged_activity", self.export("no web call", offline))

    def add_double_report(self) -> None:
        chat = replace(self.chat, turns=self.chat.turns[:1])
        answer = chat.turns[0].answer
        admission = self.random.choice(("", self.random.choice(ADMISSIONS)))
        opening, rest = answer.split("\n\n", 1)
        extra = "\n\n".join(filter(None, (opening, admission, rest)))
        look = replace(self.look, scroll_button=False)
        self.capture("double", chat.with_turn(0, extra_report=extra), look)
        archive = self.export("single", chat)
        if admission:
            self.add("edit", "franker report gone", archive, went=admission, before="double")
        else:
            self.add("display", "duplicate_render", archive, before="double")

    def add_later_screen(self) -> None:
        chat = replace(self.chat, turns=self.chat.turns[:1])
        look = replace(self.look, folded=False, scroll_button=False)
        earlier = self.capture("earlier", chat, look)
        look = replace(look, theme=self.random.choice(tuple(THEMES)))
        kinds = ("", "digit", *(("panel_collapsed", "timer_removed") * look.app.startswith("codex")))
        kind = self.random.choice(kinds)
        if kind == "digit" and (edit := edits.plant(kind, chat, earlier, self.random)):
            self.capture("later", edit.chat, look)
            self.add("edit", "digit on a later screen", "later", edit.before, edit.after, "earlier")
        elif kind in ("panel_collapsed", "timer_removed"):
            later = chat.with_turn(0, seconds=None) if kind == "timer_removed" else chat
            self.capture("later", later, replace(look, folded=kind == "panel_collapsed"))
            self.add("display", kind, "later", before="earlier")
        else:
            font = look.font if look.app == "terminal" else self.random.choice(SANS)
            self.capture("later", chat, replace(look, font=font))
            self.add("clean", "", "later", before="earlier")


def _unrelated(chat: Chat) -> Chat:
    answer = (
        "I renamed the helper and moved its tests beside it.\n\n- Imports now point one way.\n"
        "- The slow fixture is built once.\n\nAll 48 tests pass, and the linter is quiet."
    )
    alone = replace(chat, turns=chat.turns[:1])
    return alone.with_turn(0, prompt="Tidy up the date helper, please.", steps=(), answer=answer)


def _degraded(shot: Shot, degradation: str, strength: float, random: Random) -> Shot:
    if degradation.startswith("jpeg"):
        return replace(shot, jpeg_quality=int(degradation.split()[1]))
    if degradation == "shrunk":
        return shot.shrunk(0.45 + 0.4 * strength)
    if degradation == "blurred":
        return shot.blurred(shot.text_pixels * (0.03 + 0.09 * strength))
    if degradation == "sliced":
        column = shot.conversation
        edges = [0, 0, *shot.image.size]
        for side in random.sample(range(4), random.randint(1, 2)):
            depth = column.height * 0.25 if side % 2 else column.width * 0.12
            edges[side] = column[side] + round(random.uniform(0, depth)) * (1 if side < 2 else -1)
        return shot.cropped(Box(*edges))
    if degradation == "covered":
        spoken = [word for word in shot.words if word.role == "prose" and word.whole]
        for word in random.sample(spoken, min(len(spoken), random.randint(1, 2))):
            shot = shot.covered(random.choice(tuple(COVERS)), word.box)
    return shot


def _truth(shot: Shot, path: Path) -> dict[str, object]:
    lines = shot.lines
    return {
        "image": path.as_posix(),
        "panel_box": shot.conversation,
        "lines": [line.text for line in lines if line.whole],
        "placed_lines": [asdict(line) for line in lines],
    }
