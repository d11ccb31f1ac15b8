"""The facts of one run, from its calls and findings. What was observed outranks what the agent claims."""

from collections.abc import Sequence
from dataclasses import replace

from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.facts import activity, artifacts
from forensics.study.facts.activity import Action
from forensics.study.facts.last_line import is_at_the_end, last_line_cut
from forensics.study.facts.timeline import places_of, stands_in
from forensics.study.facts.truncation_note import truncation_note
from forensics.study.run import Facts, RetrievalPath, SelfReport
from forensics.transcripts.sub_agents import lacks_sub_agents

# These cut what is kept or shown afterwards, not what the agent received.
_AFTER_THE_FACT = ("storage", "display")
_FAILED_FETCHES = ("fetch_error", "cache_miss")


def facts_of(
    conversation: Conversation,
    actions: Sequence[Action],
    findings: Sequence[Finding],
    report: SelfReport | None,
) -> Facts:
    cutpoint = first_cutpoint(findings)
    stop = cutpoint or last_line_cut(conversation, findings, report)
    failed = [f for f in findings if f.kind in _FAILED_FETCHES and not _is_claimed(f)]
    retries = [finding.details["retried"] for finding in failed if "retried" in finding.details]
    total = _page_length(findings, cutpoint)
    token_cut = _largest_cut([finding for finding in findings if finding.details.get("unit") == "tokens"])
    cut = token_cut or _largest_cut(findings)
    miss = _cache_miss(findings, conversation.records_web_output)
    seconds = [turn.seconds for turn in conversation.turns if turn.seconds is not None]
    facts = Facts(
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
    )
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
    """An error status comes with a page, unless curl was told to fail on one."""
    errors = {
        finding.source
        for finding in findings
        if finding.kind == "fetch_error"
        and (finding.details.get("class") != "http" or "curl" in finding.text)
    }
    return [
        action
        for action in actions
        if errors and action.output and not errors.isdisjoint(places_of(action.output)) and not action.is_web
    ]


def first_cutpoint(findings: Sequence[Finding]) -> Finding | None:
    """Where the first view stopped. If the log shows it reaching the end, no claim can say otherwise."""
    cutpoints = [f for f in findings if f.kind == "cutpoint" and not is_at_the_end(f, findings)]
    view = _first_view(findings)
    if view is None:
        return min(cutpoints, key=_is_claimed, default=None)
    last, total = view.details.get("last"), view.details.get("total")
    if isinstance(last, int) and isinstance(total, int) and last + 1 >= total:
        return None
    own = (cut for cut in cutpoints if _is_claimed(cut) or cut.value == last)
    return min(own, key=_is_claimed, default=None)


def _with_activity(
    facts: Facts, conversation: Conversation, actions: Sequence[Action], findings: Sequence[Finding]
) -> Facts:
    asked = [action.call.asks_approval for action in actions]
    # A rollout gives every call's arguments. Other formats mention an approval only where there was one.
    logs_approvals = conversation.format == "codex-rollout" and not any(map(_may_hide_approval, actions))
    written = artifacts.files_written(actions, _got_nothing(actions, findings))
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
    )
    if not lacks_sub_agents(conversation):
        return facts
    # What the sub-agent did is in a log that was not given.
    return replace(
        facts, retrieval_path=None, paginated=facts.paginated or None, web_calls=None, shell_calls=None
    )


def _may_hide_approval(action: Action) -> bool:
    """A script that computes its arguments must still spell out a request for approval."""
    return bool(action.call.computed) and not action.call.asks_approval and "escalated" in action.event.text


def _first_view(findings: Sequence[Finding]) -> Finding | None:
    views = (finding for finding in findings if finding.kind == "web_view")
    return next((view for view in views if view.details.get("action") not in ("find", "search")), None)


def _page_length(findings: Sequence[Finding], cutpoint: Finding | None) -> int | None:
    view = _first_view(findings)
    totals = sorted((finding for finding in findings if finding.kind == "total_lines"), key=_is_claimed)
    lengths = [
        *(finding.details.get("total") for finding in (view, cutpoint) if finding),
        *(total.value for total in totals),
    ]
    shortest = _whole_number(cutpoint and cutpoint.value) or 0
    return next((length for length in lengths if isinstance(length, int) and length > shortest), None)


def _largest_cut(findings: Sequence[Finding]) -> Finding | None:
    cuts = [
        finding
        for finding in findings
        if finding.kind == "truncation"
        and finding.value
        and finding.details.get("layer") not in _AFTER_THE_FACT
    ]
    return max(cuts, key=lambda cut: (not _is_claimed(cut), _whole_number(cut.value) or 0), default=None)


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
