"""Holds every seal of each log against the files that the log now is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from forensics.compare.change_ids import with_ids
from forensics.custody.content import Content, prefix_hashes
from forensics.custody.ledger import MUTATION_LOGS, Ledger, Seal, fullest
from forensics.custody.places import is_in_place
from forensics.custody.recognising import read_own_turns
from forensics.custody.rewriting import Outcome, judge_rewrite
from forensics.custody.status import SealedSession, Status
from forensics.errors import InputError
from forensics.privacy.credentials import Credentials

_SERIOUSNESS = get_args(Status)
_IN_DOUBT = ("edited", "inconclusive")
_DAMAGED = "Its bytes are others, and the sealed copy is too damaged to compare."


class _Held(NamedTuple):
    outcome: Outcome
    seal: Seal
    file: Content | None


def verify_log(
    ledger: Ledger, seals: Sequence[Seal], files: Sequence[Content], damaged: Collection[str]
) -> SealedSession:
    """The most serious outcome stands, so neither a new seal nor a spare copy hides an edit.

    `damaged` holds the hashes of the seals whose copy in the store is not sound.
    """
    if len(seals) == 1 and len(files) == 1 and files[0].sha256 == seals[0].sha256:
        return _session(ledger, seals, _Held(Outcome("intact"), seals[0], files[0]))
    if not files:
        held = [*_among_seals(ledger, seals, damaged), _Held(Outcome("missing"), seals[-1], None)]
    else:
        chosen = _to_hold(ledger, seals, damaged)
        held = [each for seal in chosen for each in _hold_all(ledger, seal, files, damaged)]
    # A file has not gone on if one of the seals has all of it.
    whole = {each.file for each in held if each.outcome.status == "intact"}
    held = [each for each in held if each.outcome.status != "continued" or each.file not in whole]
    return _session(ledger, seals, max(held, key=lambda each: _SERIOUSNESS.index(each.outcome.status)))


def _hold_all(ledger: Ledger, seal: Seal, files: Sequence[Content], damaged: Collection[str]) -> list[_Held]:
    """A copy that someone made earlier has lost nothing, if the whole log is there too."""
    held = [_Held(_hold(ledger, seal, file, damaged), seal, file) for file in files]
    if seal.sha256 in damaged or all(each.outcome.status in _IN_DOUBT for each in held):
        return held
    return [
        each
        for each, file in zip(held, files, strict=True)
        if each.outcome.status not in _IN_DOUBT or not _is_early_copy(file, seal, ledger.path_of(seal))
    ]


def _is_early_copy(file: Content, seal: Seal, sealed_path: str) -> bool:
    if is_in_place(file.path, seal.origin):
        return False
    is_start = file.sha256 in prefix_hashes(sealed_path, [file.size])
    return is_start or judge_rewrite(file.path, sealed_path).status == "rewritten"


def _to_hold(ledger: Ledger, seals: Sequence[Seal], damaged: Collection[str]) -> list[Seal]:
    """A seal that a sound one begins with adds nothing to it."""
    covered = {seal.extends for seal in seals if seal.sha256 not in damaged}
    if seals[0].format in MUTATION_LOGS:
        covered -= {seal.sha256 for seal in seals if Path(ledger.path_of(seal)).exists()}
    return [seal for seal in seals if seal.sha256 not in covered]


def _hold(ledger: Ledger, seal: Seal, file: Content, damaged: Collection[str]) -> Outcome:
    if file.sha256 == seal.sha256:
        return Outcome("intact")
    is_continued = seal.sha256 in prefix_hashes(file.path, [seal.size])
    if is_continued and (seal.format not in MUTATION_LOGS or seal.sha256 in damaged):
        return Outcome("continued")
    if seal.sha256 in damaged:
        return Outcome("inconclusive", remarks=(_DAMAGED,))
    outcome = judge_rewrite(ledger.path_of(seal), file.path)
    if is_continued and outcome.status != "edited":
        return Outcome("continued")
    if not outcome.comparison:
        return outcome
    comparison = outcome.comparison
    if seal.reason == "inherited":
        # These would quote the turns that were left out of the seal.
        comparison = replace(comparison, not_compared=(), anomalies=())
    digests = {ledger.path_of(seal): seal.sha256, file.path: file.sha256}
    return replace(outcome, comparison=with_ids(comparison, digests))


def _among_seals(ledger: Ledger, seals: Sequence[Seal], damaged: Collection[str]) -> list[_Held]:
    """Deleting a log does not hide an edit that was sealed before."""
    *earlier, last = fullest(seals)
    if last.sha256 in damaged:
        return []
    file = Content(ledger.path_of(last), last.sha256, last.size)
    remark = "The log is gone. This is how its last seal differs from an earlier one."
    # The last seal may be of an early copy that was found later.
    outcomes = [
        (_hold(ledger, seal, file, damaged), seal)
        for seal in earlier
        if seal.sha256 not in damaged and last.sha256 not in prefix_hashes(ledger.path_of(seal), [last.size])
    ]
    return [
        _Held(replace(outcome, remarks=(remark, *outcome.remarks)), seal, file)
        for outcome, seal in outcomes
        if outcome.status == "edited"
    ]


def _session(ledger: Ledger, seals: Sequence[Seal], held: _Held) -> SealedSession:
    outcome, seal, file = held
    return SealedSession(
        session_id=seal.session_id,
        path=file.path if file else None,
        sealed_at=seal.sealed_at,
        status=outcome.status,
        changes=outcome.comparison.changes if outcome.comparison else (),
        remarks=outcome.remarks,
        sealed_copy=ledger.copy_of(seal),
        origin=seal.origin,
        seals=len(seals),
        key=seal.log or seal.sha256,
        comparison=outcome.comparison,
    )


def damaged_among(ledger: Ledger, seals: Sequence[Seal], hashed: Mapping[str, object]) -> list[Seal]:
    """`hashed` holds what hashing each seal's own copy gave. One with none is as sound as its holder."""
    sound = {s.sha256 for s in seals if getattr(hashed[ledger.path_of(s)], "sha256", None) == s.sha256}
    holders = ledger.holders() if len(sound) < len(seals) else {}
    sizes: defaultdict[Seal, list[int]] = defaultdict(list)
    for seal in seals:
        if (holder := holders.get(seal.sha256)) and holder.sha256 in sound:
            sizes[holder].append(seal.size)
    for holder, starts in sizes.items():
        with suppress(InputError):
            sound |= prefix_hashes(ledger.path_of(holder), starts)
    return [seal for seal in seals if seal.sha256 not in sound]


def credentials_of(sessions: Iterable[SealedSession]) -> Credentials:
    """Those in the logs that the sessions' changes quote."""
    credentials = Credentials()
    for session in (each for each in sessions if each.changes or (each.witness and each.witness.changes)):
        for path in filter(None, (session.sealed_copy, session.path)):
            with suppress(InputError):
                credentials.learn(read_own_turns(path))
    return credentials
