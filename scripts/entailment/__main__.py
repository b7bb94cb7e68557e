"""Rebuilds the entailment model. tailorbird_common/entailment/README.md says what it needs."""

import argparse
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from scripts.entailment.export import export
from scripts.entailment.network import Network
from scripts.entailment.pieces import write_tokenizer
from scripts.entailment.rows import TRAINING, read_rows
from scripts.entailment.training import encode, fit
from tailorbird_common.entailment.model import WEIGHTS
from tailorbird_common.entailment.tokens import Tokens

BASE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--rows", type=Path, default=TRAINING)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    rows = read_rows(options.rows)
    base = Path(snapshot_download(BASE, allow_patterns=["model.safetensors", "tokenizer.json"]))
    # The output stays as it is until the hours of training are over.
    work = Path("build/entailment")
    work.mkdir(parents=True, exist_ok=True)
    pieces = write_tokenizer(base / "tokenizer.json", TRAINING.parents[1], work / "tokenizer.json")
    tokens = Tokens(work / "tokenizer.json")
    torch.manual_seed(0)
    network = Network(load_file(base / "model.safetensors"), pieces)
    fit(network, [[encode(row, tokens) for row in rows]] * options.epochs)
    export(network, work / "model.onnx")
    options.output.mkdir(parents=True, exist_ok=True)
    for name in ("model.onnx", "tokenizer.json"):
        (options.output / name).write_bytes((work / name).read_bytes())


if __name__ == "__main__":
    main()
