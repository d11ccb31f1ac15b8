"""The reader's network: convolutions fold a strip into a row of frames, and dilated blocks give context."""

import torch
from torch import Tensor, nn

from forensics.screens.lines import outputs
from forensics.screens.lines.strips import FRAME_PX, ROWS, STEP_PX
from training.alphabet import ALPHABET

_WIDTH = 144
_DILATIONS = (1, 2, 4, 8, 3, 1)
# Lines that are this many frames apart in one batch cannot see each other.
GAP_FRAMES = max(_DILATIONS)
_STEPS = FRAME_PX // STEP_PX


def _layer(inputs: int, features: int, kernel: tuple[int, int], **options: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, features, kernel, bias=False, **options),
        nn.BatchNorm2d(features),
        nn.ReLU(inplace=True),
    )


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            _layer(3, 24, (4, 4), stride=(2, 2), padding=(1, 1)),
            _layer(24, 48, (3, 3), stride=(2, 2), padding=(1, 1)),
            _layer(48, 64, (3, 3), stride=(2, 1), padding=(1, 1)),
            _layer(64, _WIDTH, (ROWS // 8, 1)),
        )
        self.blocks = nn.ModuleList(
            nn.Sequential(
                _layer(_WIDTH, _WIDTH, (1, 3), dilation=(1, dilation), padding=(0, dilation)),
                nn.Conv2d(_WIDTH, _WIDTH, 1),
            )
            for dilation in _DILATIONS
        )
        self.last = nn.Sequential(nn.BatchNorm2d(_WIDTH), nn.ReLU())
        self.characters = nn.Linear(_WIDTH, _STEPS * len(ALPHABET))
        self.frames = nn.Linear(_WIDTH, outputs.COLUMNS)
        # Most steps are blank, so training starts from there.
        self.characters.bias.data[:: len(ALPHABET)] = 6

    def forward(self, planes: Tensor, is_line: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Scores for each step and each frame. In training, lines lie end to end and `is_line` parts them."""
        features = self.stem(planes)
        for block in self.blocks:
            features = features + block(features if is_line is None else features * is_line)
        features = self.last(features)[0, :, 0].T
        return self.characters(features).reshape(-1, len(ALPHABET)), self.frames(features)


class Reader(nn.Module):
    """The network as it is shipped: it gives odds, which `temperature` has calibrated."""

    def __init__(self, network: Network, temperature: float) -> None:
        super().__init__()
        self.network, self.temperature = network, temperature

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        characters, frames = self.network(planes)
        states, traits = frames[:, : outputs.MONOSPACE], frames[:, outputs.MONOSPACE : outputs.DROP]
        frames = torch.cat([states.softmax(1), traits.sigmoid(), frames[:, outputs.DROP :]], 1)
        return (characters / self.temperature).softmax(1), frames
