"""Rebuilds the posting tagger. tailorbird_scorer/posting/README.md says what it needs."""

import argparse
import tempfile
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from scripts.entailment.pieces import write_tokenizer
from scripts.tagger.labels import TRAINING, read_public, read_skillspan, read_written
from scripts.tagger.network import Network, export
from scripts.tagger.training import Example, encode, fit
from scripts.tagger.variants import Variants
from tailorbird_common.entailment.tokens import Tokens
from tailorbird_scorer.posting.tagger.model import WEIGHTS

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--public", type=Path, nargs="+", default=[], help="lines of id, title, text"
    )
    parser.add_argument("--skillspan", type=Path, help="lines of id, text, knowledge, skills")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    public, written = list(read_public(options.public)), list(read_written())
    postings = [*public, *written]
    postings += read_skillspan(options.skillspan) if options.skillspan else []
    base = Path(snapshot_download(BASE, allow_patterns=["model.safetensors", "tokenizer.json"]))
    texts = [line for at in postings for line in (at.body.text + at.body.text.lower()).splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        tokenizer = Path(folder, "tokenizer.json")
        pieces = write_tokenizer(base / "tokenizer.json", TRAINING.parents[1], tokenizer, texts)
        tokens, variants = Tokens(tokenizer), Variants(postings)
        torch.manual_seed(0)
        network = Network(load_file(base / "model.safetensors"), pieces)

        def epoch() -> list[Example]:
            varied = [*map(variants.cut_short, public), *map(variants.swap_skills, written)]
            made = map(variants.make, [*postings, *varied])
            return [example for posting in made for example in encode(posting, tokens)]

        fit(network, [epoch() for _ in range(options.epochs)])
        options.output.mkdir(parents=True, exist_ok=True)
        export(network, options.output / "model.onnx")
        (options.output / tokenizer.name).write_bytes(tokenizer.read_bytes())


if __name__ == "__main__":
    main()
