"""`extract`: the findings in screenshots, transcripts and pasted text."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from forensics.api.examined import Examined, examine_screens, examine_transcript, without_parents_turns
from forensics.custody.store_inputs import discover_evidence
from forensics.documents.base import inputs_of
from forensics.documents.extract import ExtractResult, RunRecord, is_findings_csv
from forensics.errors import ForensicsError, InputError
from forensics.findings import Rules, Tokenizer, load_rules
from forensics.inputs.files import InputFile, PathArgument, discover, problem_from
from forensics.model.conversation import Conversation
from forensics.model.finding import Basis, Finding
from forensics.model.progress import Progress
from forensics.model.source import Problem, Source
from forensics.output import write_file
from forensics.recognition.options import ReadOptions
from forensics.study.overview import overview
from forensics.study.own_files import without_own_files
from forensics.transcripts import NotATranscript

if TYPE_CHECKING:
    from forensics.privacy.credentials import Credentials


def extract(
    paths: PathArgument | Iterable[PathArgument],
    *,
    kinds: str | Collection[str] | None = None,
    basis: Basis | None = None,
    out: PathArgument | None = None,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    tokenizer_dir: PathArgument | None = None,
    progress: Progress | None = None,
    all_chats: bool = False,
    for_display: bool = False,
) -> ExtractResult:
    """Lists the findings in files and folders, and saves them to `out` if that names a .csv or .json file.

    A file that cannot be read is one of the result's `problems`. A bad argument raises `ForensicsError`.
    `for_display` searches the whole records for credentials to hide, as a .csv `out` does.
    """
    rules, tokenizer = load_rules(patterns), Tokenizer(tokenizer_dir)
    options = options.with_patterns(patterns)
    if out is not None and Path(out).suffix.lower() not in (".csv", ".json"):
        raise ForensicsError("must end in .csv or .json, which chooses the format.", out)
    wanted = _checked_kinds([kinds] if isinstance(kinds, str) else kinds, rules)
    if basis not in (None, "observed", "claimed"):
        raise ForensicsError(f"{basis!r} is no basis. Choose observed or claimed.")
    found, problems, notes = discover_evidence(paths, all_chats=all_chats)
    files = _without_earlier_results(found)
    batch = _Batch(rules, wanted, basis, problems, notes)
    is_csv = out is not None and Path(out).suffix.lower() == ".csv"
    if is_csv or for_display:
        from forensics.privacy.credentials import Credentials

        batch.credentials = Credentials(rules)
    batch.read_transcripts([file for file in files if not file.is_capture], tokenizer, progress)
    if images := [file for file in files if file.is_capture]:
        batch.read_images(images, options, progress)
    if not batch.runs and not problems:
        problems.append(Problem("", "no screenshot or transcript was found. Check the paths."))
    given = {Path(file.path).resolve() for file in files}
    parents, _ = discover(path for path in batch.parents if Path(path).resolve() not in given)
    result = ExtractResult(
        inputs=inputs_of([*files, *parents]),
        engine=batch.engine,
        problems=tuple(problems),
        notes=tuple(batch.notes),
        credentials=batch.credentials,
        failed=not batch.runs,
        runs=tuple(batch.runs),
        findings=tuple(_each_once(batch.runs)),
    )
    if out is not None and not result.failed:
        content = result.to_csv() if is_csv else result.to_json() + "\n"
        write_file(Path(out), content, inputs=[file.path for file in files])
    return result


def _each_once(runs: Sequence[RunRecord]) -> Iterator[Finding]:
    """A fork's earlier turns are its parent's, and may have been listed with that or with another fork."""
    given = {path for run in runs for path in run.paths}
    inherited: set[Source] = set()
    for run in runs:
        yield from (
            each
            for each in run.findings
            if each.source.path in run.paths or not (each.source.path in given or each.source in inherited)
        )
        inherited.update(each.source for each in run.findings if each.source.path not in run.paths)


def _without_earlier_results(files: Sequence[InputFile]) -> list[InputFile]:
    """What forensics wrote into a folder is read only if it is asked for by name."""
    foreign = set(without_own_files(files))
    return [file for file in files if file.named or (file in foreign and not is_findings_csv(file.path))]


def _checked_kinds(kinds: Collection[str] | None, rules: Rules) -> Collection[str] | None:
    if unknown := sorted(set(kinds or ()) - rules.kinds):
        raise ForensicsError(
            f"{unknown[0]!r} is no kind of finding. Choose from {', '.join(sorted(rules.kinds))}."
        )
    return kinds or None


@dataclass(slots=True)
class _Batch:
    rules: Rules
    kinds: Collection[str] | None
    basis: Basis | None
    problems: list[Problem]
    notes: list[Problem] = field(default_factory=list)
    runs: list[RunRecord] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    sub_agent_calls: set[tuple[str | None, str]] = field(default_factory=set)
    engine: Mapping[str, str] | None = None
    credentials: "Credentials | None" = None

    def read_transcripts(
        self, files: Sequence[InputFile], tokenizer: Tokenizer, progress: Progress | None
    ) -> None:
        sessions: dict[str | None, InputFile] = {}
        copying: list[Examined] = []
        for done, file in enumerate(files):
            if progress:
                progress("Reading transcripts", done, len(files))
            try:
                record = examine_transcript(file, self.rules, tokenizer)
            except InputError as error:
                # A study's folders hold much else.
                passed_over = isinstance(error, NotATranscript) and not file.named
                (self.notes if passed_over else self.problems).append(problem_from(error))
                continue
            sessions.setdefault(record.conversation.session.id, file)
            if record.conversation.copies_parent and record.conversation.session.spawned_by:
                copying.append(record)
            else:
                self._add(record, [file.path])
        for record in copying:
            parent = sessions.get(record.conversation.session.spawned_by)
            own = without_parents_turns(record, parent, self.rules, tokenizer) if parent else record
            self._add(own, [record.conversation.path])

    def read_images(
        self, files: Sequence[InputFile], options: ReadOptions, progress: Progress | None
    ) -> None:
        from forensics.recognition.batch import engine_versions, read_screens
        from forensics.screens.stitching.stitch import overlapping_groups

        screens, problems = read_screens(files, options, progress)
        self.problems += problems
        self.engine = engine_versions(options)
        if self.credentials:
            self.credentials.panes_of(screens)
        for group in overlapping_groups(screens):
            try:
                self._add(
                    examine_screens(group, self.rules), list(dict.fromkeys(screen.path for screen in group))
                )
            except InputError as error:
                self.problems.append(problem_from(error))

    def _add(self, record: Examined, paths: Sequence[str]) -> None:
        conversation = record.conversation
        if self.credentials:
            self.credentials.learn(conversation)
        self.problems += conversation.problems
        self.parents += [path for path, _ in conversation.inherited]
        self.notes += conversation.notes
        self.notes += [Problem(each.source.path, each.message + ".") for each in conversation.anomalies]
        repeats = self._repeats_in(conversation)
        whole = overview(conversation, record.findings)
        findings = (each for each in whole.findings if self._is_wanted(each) and each.source not in repeats)
        run = RunRecord.of(conversation, paths, tuple(findings))
        test_id, model, level = whole.identity.test_id, whole.identity.model, whole.identity.level
        self.runs.append(replace(run, test_id=test_id, model=model, level=level, report=whole.report))

    def _repeats_in(self, conversation: Conversation) -> set[Source]:
        """Claude Code can log a sub-agent's calls both in the run's file and in one of their own."""
        if conversation.format != "claude-code":
            return set()
        events, session = conversation.events, conversation.session.id
        made = {(session, e.call_id) for e in events if e.call_id and any(c.sub_agent for c in e.calls)}
        again = made & self.sub_agent_calls
        self.sub_agent_calls |= made
        return {event.source for event in events if again and (session, event.call_id) in again}

    def _is_wanted(self, finding: Finding) -> bool:
        return (self.kinds is None or finding.kind in self.kinds) and self.basis in (None, finding.basis)
