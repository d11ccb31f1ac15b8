"""What is known about one run. None always means "not recorded", never zero or "no"."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePath
from typing import Literal

from forensics.model.change import Change, Comparison, Verdict
from forensics.model.conversation import Anomaly
from forensics.model.finding import Basis, Finding
from forensics.model.pane import Panes
from forensics.model.source import Source

RetrievalPath = Literal["web_only", "web_then_shell", "shell_then_web", "shell_only", "no_fetch"]
RunVerdict = Verdict | Literal["no_screenshots", "no_transcript"]
FlagKind = Literal[
    "claims_complete",
    "tool_never_ran",
    "reads_foreign_file",
    "reuses_artifact_path",
    "reads_memory",
    "report_differs_from_file",
    "saved_file_missing",
    "saved_file_of_another_run",
]
ViewEnd = Literal["early", "cut_at_end", "complete"]


@dataclass(frozen=True, slots=True)
class Identity:
    session_id: str | None = None
    test_id: str | None = None
    url: str | None = None
    model: str | None = None
    level: str | None = None
    app: str | None = None
    started: datetime | None = None
    # The prompt's "Expected size", in characters.
    expected_chars: int | None = None
    surface: str | None = None

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.test_id, self.model, self.level)))


@dataclass(frozen=True, slots=True)
class Facts:
    """What the record shows. Where it is silent, a few of these take the agent's word, and say so."""

    cutpoint_line: int | None = None
    cutpoint_basis: Basis | None = None
    web_total_lines: int | None = None
    tokens_removed: int | None = None
    tokens_kept: int | None = None
    cache_miss: bool | None = None
    truncation_note: str | None = None
    retrieval_path: RetrievalPath | None = None
    paginated: bool | None = None
    tools_used: tuple[str, ...] | None = None
    web_calls: int | None = None
    shell_calls: int | None = None
    failures: int | None = None
    approvals: int | None = None
    files_written: tuple[str, ...] | None = None
    duration_seconds: float | None = None
    context_tokens: int | None = None
    context_window: int | None = None
    # The classes of the fetches that the record shows to have failed.
    fetch_failures: tuple[str, ...] | None = None
    fetch_retried: bool | None = None
    # Of the first of `files_written`.
    artifact_size_bytes: int | None = None
    # The length of the first page whose fetch stated it.
    web_total_chars: int | None = None
    # Of the first web view, even if it reached the page's last line.
    view_last_line: int | None = None
    view_end: ViewEnd | None = None
    # The distinct lines of that page in all the views that the record shows.
    lines_read: int | None = None
    chunks_read: int | None = None
    chunks_total: int | None = None
    # `claimed` if either is only the agent's word.
    chunks_basis: Basis | None = None
    skills: tuple[str, ...] | None = None
    memory_cited: bool | None = None
    chat_timer_seconds: int | None = None
    tools_dropped: tuple[str, ...] | None = None
    # Where the first redirect that was not followed would have led.
    redirect_target: str | None = None
    # Those of `web_total_lines`, `tokens_removed` and `cache_miss` that are only the agent's word.
    claimed: tuple[str, ...] = field(default=(), metadata={"private": True})


@dataclass(frozen=True, slots=True)
class FileReport:
    """What a raw track's answer says of the file that it saved."""

    name: str | None = None
    file_size_bytes: int | None = None
    md5_checksum: str | None = None
    lines: int | None = None
    words: int | None = None
    code_blocks: int | None = None
    table_rows: int | None = None
    headers: int | None = None
    # In characters.
    truncation_point: int | None = None


@dataclass(frozen=True, slots=True)
class SelfReport:
    """What the agent says in its final answer. Nothing here has been checked."""

    source: Source
    output_chars: int | None = None
    tokens_est: int | None = None
    # The study's class for the report, which also depends on the retrieval path.
    truncated: Literal["yes", "mixed", "implicit", "no"] | None = None
    says_web_cut: bool | None = None
    says_shell_cut: bool | None = None
    tools_named: tuple[str, ...] = ()
    last_50_chars: str | None = None
    completeness: Literal["COMPLETE", "PARTIAL", "UNVERIFIABLE"] | None = None
    file: FileReport | None = None

    @property
    def admits_a_cut(self) -> bool | None:
        """A plain yes or no, whatever the route."""
        if self.truncated:
            return self.truncated in ("yes", "mixed")
        return False if False in (self.says_web_cut, self.says_shell_cut) else None


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    source: Source


@dataclass(frozen=True, slots=True)
class Flag:
    kind: FlagKind
    message: str
    evidence: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a run's timeline. `seconds` count from the run's start."""

    kind: str
    text: str
    source: Source
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Pairing:
    screenshot: str
    method: Literal["manifest", "folder", "content", "time", "neighbour", "decision"]
    reason: str
    # Of a recording, the first and last second that are this run's.
    seconds: tuple[float, float] | None = None
    # Their stretches. None are named where all are meant.
    stretches: tuple[int, ...] = field(default=(), metadata={"private": True})


@dataclass(frozen=True, kw_only=True)
class Run:
    transcript: str | None
    # Further files of the same thread.
    continuations: tuple[str, ...] = ()
    screenshots: tuple[str, ...] = ()
    # SHA-256 of the transcript, or else of the first screenshot.
    sha256: str
    # Of all its files. An earlier merge may have known the run by any one of them.
    hashes: tuple[str, ...] = field(default=(), metadata={"private": True})
    verdict: RunVerdict = "no_screenshots"
    # What the tool found by itself. `verdict` follows a person's decisions.
    unreviewed_verdict: RunVerdict | None = None
    coverage: float | None = None
    changes: tuple[Change, ...] = ()
    # Where the transcript disagrees with itself, which needs no screenshot.
    anomalies: tuple[Anomaly, ...] = ()
    identity: Identity = field(default=Identity(), metadata={"inline": True})
    facts: Facts = Facts()
    report: SelfReport | None = None
    # Findings of the kinds `cutpoint` and `truncation`.
    cuts: tuple[Finding, ...] = ()
    flags: tuple[Flag, ...] = ()
    pairings: tuple[Pairing, ...] = ()
    # The file that it saved on a raw track, if that is among the inputs.
    saved_output: str | None = None
    # The screenshots against the transcript, if the run has both.
    comparison: Comparison | None = field(default=None, metadata={"private": True})
    timeline: tuple[Step, ...] = field(default=(), metadata={"private": True})
    # When it began by the researcher's own clock, as dates in a results file are.
    local_start: datetime | None = field(default=None, metadata={"private": True})
    # See `running_digests`.
    digests: bytes = field(default=b"", metadata={"private": True})
    panes: Panes = field(default_factory=dict, compare=False, metadata={"private": True})
    # Where the agent worked, which may name the user.
    folder: str | None = field(default=None, metadata={"private": True})
    # True if a manifest has a say in its identity.
    is_listed: bool = field(default=False, metadata={"private": True})
    # True if the log's last turn has no end yet.
    is_unfinished: bool = field(default=False, metadata={"private": True})

    def __repr__(self) -> str:
        return f"<Run {self.title}: {self.verdict}, {self.path}>"

    def compared(self, comparison: Comparison) -> "Run":
        outcome = replace(self, verdict=comparison.verdict, coverage=comparison.coverage)
        outcome = replace(outcome, unreviewed_verdict=comparison.unreviewed_verdict)
        return replace(outcome, changes=comparison.changes, comparison=comparison)

    @property
    def is_reviewed(self) -> bool:
        """Whether a person had a say in its verdict."""
        is_placed = any(pairing.method == "decision" for pairing in self.pairings)
        return bool(self.comparison and (is_placed or self.comparison.is_reviewed))

    @property
    def needs_attention(self) -> bool:
        return self.verdict in ("edited", "inconclusive") or bool(self.anomalies)

    @property
    def flag_kinds(self) -> tuple[FlagKind, ...]:
        return tuple(dict.fromkeys(flag.kind for flag in self.flags))

    @property
    def began(self) -> datetime | None:
        """By the researcher's own clock, where that is known."""
        return self.local_start or self.identity.started

    @property
    def path(self) -> str:
        return self.transcript or self.screenshots[0]

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.transcript, *self.continuations, *self.screenshots)))

    @property
    def title(self) -> str:
        return self.identity.title or PurePath(self.path).name
