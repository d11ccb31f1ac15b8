"""Draws the pages, trains the reader on one core, and exports it. Run again, it goes on where it stopped."""

import argparse
from itertools import islice
from pathlib import Path
from random import Random

import cv2
import torch

from training.batches import batches
from training.drawing import draw_into
from training.export import export
from training.fitting import fit
from training.fonts import all_fonts
from training.network import GAP_FRAMES, Network

_CHECK_PAGES = 40
_CHECK_BATCHES = 60


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path, help="for the pages, the checkpoint and reader.onnx")
    parser.add_argument("--modules", type=Path, default=Path(__file__).parent / "node_modules")
    parser.add_argument("--pages", type=int, default=3000)
    parser.add_argument("--steps", type=int, default=18_000)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(0)

    draw_into(options.folder / "pages", range(options.pages), all_fonts(options.modules.resolve()))
    pages = [options.folder / "pages" / f"{seed}.pickle" for seed in range(options.pages)]
    checks = list(islice(batches(pages[:_CHECK_PAGES], GAP_FRAMES, Random(0)), _CHECK_BATCHES))
    network, checkpoint = Network(), options.folder / "checkpoint.pt"
    seed = torch.load(checkpoint)["done"] if checkpoint.exists() else 1
    fit(network, batches(pages[_CHECK_PAGES:], GAP_FRAMES, Random(seed)), checks, options.steps, checkpoint)
    export(network, checks, options.folder / "reader.onnx")


if __name__ == "__main__":
    main()
