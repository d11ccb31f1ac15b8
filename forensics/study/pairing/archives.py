"""Decides which of a study's transcripts are runs. A stray note, or a second export, must not make a row."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from forensics.identity.fingerprints import fingerprint_of
from forensics.identity.fit import measure
from forensics.identity.mentions import find_test_ids
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.privacy.chats import prompt_text
from forensics.study.disk_store import DiskStore
from forensics.study.facts.identity import identify
from forensics.study.pairing.clock import local_span
from forensics.study.pairing.index import Candidate, RunIndex
from forensics.study.pairing.threads import join_thread, with_calls_of
from forensics.study.self_report.parsing import read_report
from forensics.transcripts.codex.threads import Thread
from forensics.transcripts.sub_agents import without_copy, working_for

NO_CHAT = "is text, but shows no prompt with a Test ID and a report. If it is a run, list it in a manifest."
_NO_PARENT = "is a sub-agent's log, and no run. Give the log of the chat that started it too."
_APPS_OWN = "is a thread that the app ran for itself, such as its reviewer, and no run."
# Formats that may hold a run, or only something that was saved from one.
_FRAGMENTS = ("text", "copilot-answer", "copilot-fetch-output")
_SAME_WORDING = 0.95
_FEWEST_PHRASES_OF_A_COPY = 20


@dataclass(frozen=True, slots=True)
class Archive:
    """A run's transcript, as pairing sees it. The conversation itself waits in a `DiskStore`."""

    candidate: Candidate
    format: str
    session_id: str | None
    continuations: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return self.candidate.path


@dataclass
class Archives:
    runs: list[Archive] = field(default_factory=list)
    # Text that is a run only if a screenshot beside it shows the same words.
    loose_texts: list[str] = field(default_factory=list)
    passed_over: list[Problem] = field(default_factory=list)


def archive_of(conversation: Conversation) -> Archive:
    span = local_span(conversation.path, conversation.session)
    candidate = Candidate(conversation.path, fingerprint_of(conversation), span)
    return Archive(candidate, conversation.format, conversation.session.id)


def sort_archives(paths: Sequence[str], stored: DiskStore[Conversation], listed: Collection[str]) -> Archives:
    """`listed` are the transcripts that a manifest names, which are runs whatever they hold."""
    archives = Archives()
    threads: defaultdict[tuple[str, str], list[Archive]] = defaultdict(list)
    sub_agents: dict[str, Thread] = {}
    for path in paths:
        conversation = stored[path]
        if conversation.of_sub_agent and path not in listed:
            sub_agents[path] = Thread(conversation.session.id, True, conversation.session.spawned_by)
        elif path in listed:
            threads[path, ""].append(archive_of(conversation))
        elif is_loose_text(conversation):
            archives.loose_texts.append(path)
        elif not any(event.kind != "instructions" for event in conversation.events):
            archives.passed_over.append(Problem(path, "holds a session in which nothing was said."))
        else:
            threads[conversation.session.id or path, conversation.format].append(archive_of(conversation))
    runs = [_as_one(parts, stored) for parts in threads.values()]
    copies = {copy: original for copy, original in _second_exports(runs) if copy not in listed}
    archives.runs = [_with_sub_agents(run, sub_agents, stored) for run in runs if run.path not in copies]
    joined = {path for run in archives.runs for path in run.continuations}
    archives.passed_over += [
        Problem(path, _NO_PARENT if thread.spawned_by else _APPS_OWN)
        for path, thread in sub_agents.items()
        if path not in joined
    ]
    archives.passed_over += [
        Problem(copy, f"is another export of {original}, which was used. `forensics diff` compares the two.")
        for copy, original in copies.items()
    ]
    return archives


def is_loose_text(conversation: Conversation) -> bool:
    return conversation.format in _FRAGMENTS and not _is_a_chat(conversation)


def _is_a_chat(text: Conversation) -> bool:
    """Summaries, prompt files and pages that an agent saved lie among the transcripts, and are text too."""
    if {"prompt", "prose"} <= {event.kind for event in text.events}:
        return True
    if len(find_test_ids(prompt_text(text))) != 1 or not (reading := read_report(text, (), None)):
        return False
    has_counts = (reading.report.output_chars or reading.report.tokens_est) is not None
    # A raw track's report is often saved without its prompt.
    return reading.report.file is not None or bool(has_counts and identify(text).url)


def _as_one(parts: list[Archive], stored: DiskStore[Conversation]) -> Archive:
    if len(parts) == 1:
        return parts[0]
    conversations = [stored[part.path] for part in parts]
    conversations.sort(key=_age)
    whole = stored[conversations[0].path] = join_thread(conversations)
    return replace(archive_of(whole), continuations=tuple(part.path for part in conversations[1:]))


def _with_sub_agents(run: Archive, threads: Mapping[str, Thread], stored: DiskStore[Conversation]) -> Archive:
    paths = working_for([run.session_id], threads)
    if not paths:
        return run
    whole = stored[run.path]
    is_inline = any(call.sub_agent for event in whole.events for call in event.calls)
    parents = {run.session_id: whole}
    for log in sorted(map(stored.__getitem__, paths), key=_age):
        whole = with_calls_of(without_copy(log, parents.get(log.session.spawned_by, whole)), whole)
        parents.setdefault(log.session.id, log)
    # Claude Code's sub-agents share their parent's session.
    joined = paths if run.format == "claude-code" else {threads[path].id for path in paths}
    stored[run.path] = whole = replace(whole, sub_agent_logs=0 if is_inline else len(joined))
    return replace(archive_of(whole), continuations=(*run.continuations, *paths))


def _age(part: Conversation) -> tuple[float, float]:
    """A revert began when its parent did, and follows it."""
    started, ended = part.session.started, part.session.ended
    began = started.timestamp() if started else 0
    return began, ended.timestamp() if ended and part.inherited else 0


def _second_exports(runs: Sequence[Archive]) -> Iterator[tuple[str, str]]:
    """Each transcript that repeats a fuller one, with that one. Two sessions are always two runs."""
    ranked = sorted(runs, key=lambda run: (not run.session_id, run.format != "codex-rollout", run.format))
    index = RunIndex([run.candidate for run in ranked])
    first_of_session: dict[str, Archive] = {}
    for place, run in enumerate(ranked):
        if run.session_id:
            original = first_of_session.setdefault(run.session_id, run)
        else:
            earlier = (
                ranked[other] for other in sorted(index.like(run.candidate.fingerprint)) if other < place
            )
            original = next((other for other in earlier if _repeats(run, other)), run)
        if original is not run:
            yield run.path, original.path


def _repeats(copy: Archive, original: Archive) -> bool:
    ours, theirs = copy.candidate.fingerprint, original.candidate.fingerprint
    if len(ours.phrases) < _FEWEST_PHRASES_OF_A_COPY:
        return False
    if copy.format == original.format:
        return ours == theirs
    fit = measure(ours, theirs)
    return fit.same_test is not False and fit.wording >= _SAME_WORDING and bool(fit.shared) and not fit.doubt
