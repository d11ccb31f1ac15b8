"""The facts of one run, from its calls and findings. What was observed outranks what the agent claims."""

from collections.abc import Sequence
from dataclasses import replace

from forensics.model.conversation import Conversation
from forensics.model.finding import Basis, Finding
from forensics.study.facts import activity, artifacts, skills
from forensics.study.facts.activity import Action
from forensics.study.facts.dropped_tools import tools_dropped
from forensics.study.facts.last_line import first_view, is_at_the_end, reaches_the_end
from forensics.study.facts.timeline import places_of, stands_in
from forensics.study.facts.truncation_note import truncation_note
from forensics.study.run import Facts, RetrievalPath
from forensics.study.self_report.chunks import Chunks
from forensics.transcripts.sub_agents import lacks_sub_agents

# These cut what is kept or shown afterwards, not what the agent received.
_AFTER_THE_FACT = ("storage", "display")
_FAILED_FETCHES = ("fetch_error", "cache_miss")


def facts_of(
    conversation: Conversation,
    actions: Sequence[Action],
    findings: Sequence[Finding],
    end_cut: Finding | None,
    said: Chunks,
) -> Facts:
    """`end_cut` is a cut in the view's last line, and `said` what the agent reports of chunks."""
    cutpoint = first_cutpoint(findings)
    stop = cutpoint or end_cut
    failed = [f for f in findings if f.kind in _FAILED_FETCHES and not _is_claimed(f)]
    retries = [finding.details["retried"] for finding in failed if "retried" in finding.details]
    total, total_source = _page_length(findings, cutpoint)
    token_cut = _largest_cut([finding for finding in findings if finding.details.get("unit") == "tokens"])
    cut = token_cut if token_cut and token_cut.value else _largest_cut(findings)
    miss = _cache_miss(findings, conversation.records_web_output)
    seconds = [turn.seconds for turn in conversation.turns if turn.seconds is not None]
    sources = {"web_total_lines": total_source, "tokens_removed": token_cut, "cache_miss": miss}
    facts = Facts(
        claimed=tuple(name for name, finding in sources.items() if finding and _is_claimed(finding)),
        cutpoint_line=_whole_number(cutpoint and cutpoint.value),
        cutpoint_basis=cutpoint.basis if cutpoint else None,
        web_total_lines=total,
        tokens_removed=_whole_number(token_cut and token_cut.value),
        tokens_kept=_whole_number(token_cut and token_cut.details.get("kept")),
        cache_miss=True if miss else False if conversation.records_web_output else None,
        truncation_note=truncation_note(stop, total, cut, _tool_cut(cut, actions), miss),
        duration_seconds=round(sum(seconds), 3) if seconds else None,
        context_tokens=conversation.session.context_tokens,
        context_window=conversation.session.context_window,
        fetch_failures=tuple(dict.fromkeys(str(f.details.get("class", f.kind)) for f in failed)) or None,
        fetch_retried=any(retries) if retries else None,
        web_total_chars=_whole_number(
            next((f.value for f in findings if f.kind == "total_chars" and not _is_claimed(f)), None)
        ),
        redirect_target=next((str(f.details["target"]) for f in failed if f.details.get("target")), None),
        memory_cited=skills.memory_cited(conversation),
    )
    facts = _with_chunks(_with_view(facts, findings, stop), findings, actions, said)
    return _with_activity(facts, conversation, actions, findings) if conversation.records_calls else facts


def path_that_delivered(
    conversation: Conversation, actions: Sequence[Action], findings: Sequence[Finding]
) -> RetrievalPath | None:
    """The retrieval path without the shell fetches that got nothing."""
    if (
        not conversation.records_calls
        or lacks_sub_agents(conversation)
        or not activity.retrieval_path(actions)
    ):
        return None
    failed = set(map(id, _got_nothing(actions, findings)))
    return activity.retrieval_path([action for action in actions if id(action) not in failed])


def _got_nothing(actions: Sequence[Action], findings: Sequence[Finding]) -> list[Action]:
    """Of the shell's fetches. An error status comes with a page, unless curl was told to fail on one."""
    errors = [
        finding
        for finding in findings
        if finding.kind == "fetch_error"
        and (finding.details.get("class") != "http" or "curl" in finding.text)
    ]
    return [action for action in _with_output(errors, actions) if not action.is_web]


def _failed_web_calls(actions: Sequence[Action], findings: Sequence[Finding]) -> list[Action]:
    """One call may open several pages, and get some."""
    failed = _with_output([each for each in findings if each.kind in _FAILED_FETCHES], actions)
    served = _with_output([each for each in findings if each.kind == "web_view"], failed)
    return [action for action in failed if action.is_web and action not in served]


def _with_output(findings: Sequence[Finding], actions: Sequence[Action]) -> list[Action]:
    """The calls in whose output one of `findings` stands."""
    places = {finding.source for finding in findings}
    return [
        each for each in actions if places and each.output and not places.isdisjoint(places_of(each.output))
    ]


def first_cutpoint(findings: Sequence[Finding]) -> Finding | None:
    """Where the first view stopped. If the log shows it reaching the end, no claim can say otherwise."""
    cutpoints = [f for f in findings if f.kind == "cutpoint" and not is_at_the_end(f, findings)]
    view = first_view(findings)
    if view is None:
        return min(cutpoints, key=_is_claimed, default=None)
    if reaches_the_end(view):
        return None
    own = (cut for cut in cutpoints if _is_claimed(cut) or cut.value == view.details.get("last"))
    return min(own, key=_is_claimed, default=None)


def _with_view(facts: Facts, findings: Sequence[Finding], stop: Finding | None) -> Facts:
    view = first_view(findings)
    if view:
        page = (view.details.get("url"), view.details.get("total"))
        pages = (f for f in findings if f.kind == "page_coverage")
        seen = next((f for f in pages if (f.details.get("url"), f.details.get("total")) == page), view)
        # A picture of a tool's card may show less than the card holds.
        facts = replace(facts, lines_read=None if view.source.box else _whole_number(seen.value))
    if stop and stop.kind == "cutpoint":
        return replace(facts, view_last_line=_whole_number(stop.value), view_end="early")
    if stop:
        return replace(facts, view_last_line=_whole_number(stop.details["last"]), view_end="cut_at_end")
    if view and reaches_the_end(view):
        return replace(facts, view_last_line=_whole_number(view.details["last"]), view_end="complete")
    return facts


def _with_chunks(facts: Facts, findings: Sequence[Finding], actions: Sequence[Action], said: Chunks) -> Facts:
    """Of the first page that came in chunks. An export may show each call, and not its position."""
    page = next((finding for finding in findings if finding.kind == "chunk_coverage"), None)
    index = min((f for f in findings if f.kind == "chunk_index"), key=_is_claimed, default=None)
    calls = [action.call for action in actions if action.call.name == "view_content_chunk"]
    is_placed = page is not None and all(call.position is not None for call in calls)
    read = _whole_number(page and page.value) if is_placed else len(calls) or None
    total = _whole_number(page and page.details.get("listed"))
    total = total or (_whole_number(index.value) if index and not _is_claimed(index) else None)
    seen = Chunks(read, total)
    known = Chunks(
        said.read if read is None else read, total or said.total or _whole_number(index and index.value)
    )
    if known == Chunks():
        return facts
    basis: Basis = "observed" if known == seen else "claimed"
    return replace(facts, chunks_read=known.read, chunks_total=known.total, chunks_basis=basis)


def _with_activity(
    facts: Facts, conversation: Conversation, actions: Sequence[Action], findings: Sequence[Finding]
) -> Facts:
    asked = [action.call.asks_approval for action in actions]
    # A rollout gives every call's arguments. Other formats mention an approval only where there was one.
    logs_approvals = conversation.format == "codex-rollout" and not any(map(_may_hide_approval, actions))
    got_nothing = _got_nothing(actions, findings)
    written = artifacts.files_written(actions, got_nothing)
    facts = replace(
        facts,
        retrieval_path=activity.retrieval_path(actions),
        paginated=activity.paginated(actions, conversation),
        tools_used=activity.tool_chain(actions),
        web_calls=sum(action.is_web for action in actions),
        shell_calls=activity.shell_calls(actions),
        failures=activity.failures(conversation),
        approvals=asked.count(True) if logs_approvals or any(asked) else None,
        files_written=written,
        artifact_size_bytes=artifacts.size_in_bytes(written[0], actions, written) if written else None,
        skills=skills.skills_loaded(conversation, actions),
        tools_dropped=tools_dropped(
            conversation, actions, [*got_nothing, *_failed_web_calls(actions, findings)]
        ),
    )
    if not lacks_sub_agents(conversation):
        return facts
    # What the sub-agent did is in a log that was not given.
    unknown = replace(facts, web_calls=None, shell_calls=None, failures=None, approvals=None)
    return replace(unknown, retrieval_path=None, paginated=facts.paginated or None, tools_dropped=None)


def _may_hide_approval(action: Action) -> bool:
    """A script that computes its arguments must still spell out a request for approval."""
    return bool(action.call.computed) and not action.call.asks_approval and "escalated" in action.event.text


def _page_length(findings: Sequence[Finding], cutpoint: Finding | None) -> tuple[int | None, Finding | None]:
    """The page's length and the finding that gives it, an observed one if there is any."""
    view = first_view(findings)
    totals = sorted((finding for finding in findings if finding.kind == "total_lines"), key=_is_claimed)
    lengths = [
        *((finding.details.get("total"), finding) for finding in (view, cutpoint) if finding),
        *((total.value, total) for total in totals),
    ]
    shortest = _whole_number(cutpoint and cutpoint.value) or 0
    length = next((length for length, _ in lengths if isinstance(length, int) and length > shortest), None)
    sources = (finding for stated, finding in lengths if length and stated == length)
    return length, min(sources, key=_is_claimed, default=None)


def _largest_cut(findings: Sequence[Finding]) -> Finding | None:
    cuts = [
        finding
        for finding in findings
        if finding.kind == "truncation"
        and finding.value != 0
        and finding.details.get("layer") not in _AFTER_THE_FACT
    ]
    # One that states no amount counts only if no other does.
    return max(
        cuts,
        key=lambda cut: (bool(cut.value), not _is_claimed(cut), _whole_number(cut.value) or 0),
        default=None,
    )


def _cache_miss(findings: Sequence[Finding], is_web_logged: bool) -> Finding | None:
    """Where the log holds the web tool's output, it settles the matter, whatever the agent says."""
    misses = (f for f in findings if f.kind == "cache_miss" and not (is_web_logged and _is_claimed(f)))
    return min(misses, key=_is_claimed, default=None)


def _tool_cut(cut: Finding | None, actions: Sequence[Action]) -> str:
    kinds = {
        "web" if action.is_web else "shell" if action.command else "tool"
        for action in actions
        if cut and action.output and stands_in(cut.source, action.output)
    }
    return kinds.pop() if len(kinds) == 1 else "tool"


def _is_claimed(finding: Finding) -> bool:
    return finding.basis == "claimed"


def _whole_number(value: object) -> int | None:
    return value if isinstance(value, int) else None
