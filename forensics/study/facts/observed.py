"""The facts of one run, from its calls and findings. What was observed outranks what the agent claims."""

from collections.abc import Sequence
from dataclasses import replace

from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.study.facts import activity
from forensics.study.facts.activity import Action
from forensics.study.facts.timeline import stands_in
from forensics.study.facts.truncation_note import truncation_note
from forensics.study.run import Facts

# These cut what is kept or shown afterwards, not what the agent received.
_AFTER_THE_FACT = ("storage", "display")


def facts_of(conversation: Conversation, actions: Sequence[Action], findings: Sequence[Finding]) -> Facts:
    cutpoint = first_cutpoint(findings)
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
        truncation_note=truncation_note(cutpoint, total, cut, _tool_cut(cut, actions), miss),
        duration_seconds=round(sum(seconds), 3) if seconds else None,
        context_tokens=conversation.session.context_tokens,
        context_window=conversation.session.context_window,
    )
    return _with_activity(facts, conversation, actions) if conversation.records_calls else facts


def first_cutpoint(findings: Sequence[Finding]) -> Finding | None:
    """Where the first view stopped. If the log shows it reaching the end, no claim can say otherwise."""
    cutpoints = [finding for finding in findings if finding.kind == "cutpoint"]
    view = _first_view(findings)
    if view is None:
        return min(cutpoints, key=_is_claimed, default=None)
    last, total = view.details.get("last"), view.details.get("total")
    if isinstance(last, int) and isinstance(total, int) and last + 1 >= total:
        return None
    own = (cut for cut in cutpoints if _is_claimed(cut) or cut.value == last)
    return min(own, key=_is_claimed, default=None)


def _with_activity(facts: Facts, conversation: Conversation, actions: Sequence[Action]) -> Facts:
    asked = [action.call.asks_approval for action in actions]
    # A rollout gives every call's arguments. Other formats mention an approval only where there was one.
    logs_approvals = conversation.format == "codex-rollout" and not any(a.call.computed for a in actions)
    return replace(
        facts,
        retrieval_path=activity.retrieval_path(actions),
        paginated=activity.paginated(actions, conversation.records_web_output),
        tools_used=activity.tool_chain(actions),
        web_calls=sum(action.is_web for action in actions),
        shell_calls=sum(action.command is not None for action in actions),
        failures=activity.failures(conversation),
        approvals=asked.count(True) if logs_approvals or any(asked) else None,
        files_written=tuple(dict.fromkeys(name for a in actions if not a.failed for name in a.writes)),
    )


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
