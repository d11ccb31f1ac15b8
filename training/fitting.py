"""The losses, the optimiser and the training loop."""

import time
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor
from torch.nn import functional

from forensics.screens.lines import outputs
from training.alphabet import ALPHABET, INDEX
from training.batches import Batch
from training.network import Network
from training.samples import UNTAUGHT

_MATRIX_RATE, _OTHER_RATE = 0.009, 0.002
_WEIGHT_DECAY = 0.02
_MOMENTUM = 0.95
_WARM_UP_STEPS = 200
# The rate falls to nothing over this share of the steps.
_COOLING_SHARE = 0.8
_REPORT_STEPS = 1000
_FORBIDDEN_NATS = 40.0


def scores_of(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    planes = torch.from_numpy(batch.planes)[None].contiguous(memory_format=torch.channels_last)
    characters, frames = network(planes, torch.from_numpy(batch.is_line))
    return characters, frames


def text_loss(scores: Tensor, batch: Batch) -> Tensor:
    """CTC over the paths that give each character at its own place, in nats a character."""
    placed = scores - _FORBIDDEN_NATS * torch.from_numpy(~batch.allowed)
    # torch's CTC needs odds that sum to 1, so what the forbidden paths had is charged apart.
    total = placed.logsumexp(1)
    is_line = torch.from_numpy(batch.is_line).repeat_interleave(len(scores) // len(batch.is_line))
    forbidden = ((scores.logsumexp(1) - total) * is_line).sum()
    odds = placed - total[:, None]
    starts = [start for start, _, _ in batch.lines]
    parts = odds.split([end - start for start, end in zip(starts, [*starts[1:], len(odds)], strict=True)])
    paths = sum(
        functional.ctc_loss(
            part, torch.tensor([INDEX[char] for char in text], dtype=torch.long), (steps,), (len(text),),
            reduction="sum", zero_infinity=True,
        )
        for part, (_, steps, text) in zip(parts, batch.lines, strict=True)
    )  # fmt: skip
    return (paths + forbidden) / sum(len(text) for _, _, text in batch.lines)


def _frame_loss(scores: Tensor, batch: Batch) -> Tensor:
    targets = torch.from_numpy(batch.frames)
    states = functional.cross_entropy(scores[:, : outputs.MONOSPACE], targets[:, outputs.CLEAR].long())
    is_letter = targets[:, outputs.MONOSPACE] != UNTAUGHT
    scores, targets = scores[is_letter], targets[is_letter]
    traits = slice(outputs.MONOSPACE, outputs.DROP)
    return (
        2 * states
        + 0.2 * functional.binary_cross_entropy_with_logits(scores[:, traits], targets[:, traits])
        + 0.02 * functional.smooth_l1_loss(scores[:, outputs.DROP], targets[:, outputs.DROP])
        + 0.2 * functional.smooth_l1_loss(scores[:, outputs.LOG_SIZE], targets[:, outputs.LOG_SIZE], beta=0.1)
    )


def _orthogonal(matrix: Tensor) -> Tensor:
    """Muon's Newton-Schulz steps. torch's own Muon takes no convolutions, and works in slow bfloat16."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix


def fit(network: Network, batches: Iterator[Batch], checks: Sequence[Batch], steps: int, file: Path) -> None:
    """Saves to `file` as it goes, and goes on from there if it exists."""
    network.to(memory_format=torch.channels_last)
    matrices = [weight for weight in network.parameters() if weight.ndim == 4]
    others = torch.optim.AdamW(
        [w for w in network.parameters() if w.ndim < 4], betas=(0.9, 0.98), weight_decay=0
    )
    momenta, done = [torch.zeros_like(weight) for weight in matrices], 0
    if file.exists():
        saved = torch.load(file)
        network.load_state_dict(saved["network"])
        others.load_state_dict(saved["others"])
        momenta, done = saved["momenta"], saved["done"]
    for step, batch in enumerate(islice(batches, steps - done), done + 1):
        rate = min(step / _WARM_UP_STEPS, 1, (steps - step + 1) / (_COOLING_SHARE * steps))
        characters, frames = scores_of(network.train(), batch)
        network.zero_grad()
        (text_loss(characters, batch) + _frame_loss(frames, batch)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        others.param_groups[0]["lr"] = _OTHER_RATE * rate
        others.step()
        for weight, momentum in zip(matrices, momenta, strict=True):
            _muon_step(weight, momentum, _MATRIX_RATE * rate)
        if step % _REPORT_STEPS == 0 or step == steps:
            state = {"network": network.state_dict(), "others": others.state_dict(), "momenta": momenta}
            torch.save({**state, "done": step}, file)
            print(f"step {step}, {time.process_time() / 60:.0f} min: {_report(network, checks)}", flush=True)


@torch.no_grad()
def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    assert weight.grad is not None
    momentum.mul_(_MOMENTUM).add_(weight.grad)
    update = _orthogonal(weight.grad.add(momentum, alpha=_MOMENTUM).flatten(1))
    weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(update.reshape(weight.shape), alpha=rate)


@torch.no_grad()
def _report(network: Network, checks: Sequence[Batch]) -> str:
    errors = length = 0
    losses, states = [], []
    for batch in checks:
        characters, frames = scores_of(network.eval(), batch)
        losses.append(text_loss(characters, batch))
        best = characters.argmax(1).tolist()
        for start, steps, text in batch.lines:
            read = "".join(ALPHABET[index] for index, _ in groupby(best[start : start + steps]) if index)
            errors, length = errors + Levenshtein.distance(read, text), length + len(text)
        states.append(
            torch.stack([torch.from_numpy(batch.frames[:, 0]), frames[:, : outputs.MONOSPACE].argmax(1)])
        )
    truth, given = torch.cat(states, 1)
    found, false = ((given[chosen] > 0).float().mean() for chosen in (truth > 0, truth == 0))
    loss = torch.stack(losses).mean()
    return (
        f"loss {loss:.4f}, errors {errors / length:.2%}, hidden frames found {found:.1%}, false {false:.2%}"
    )
