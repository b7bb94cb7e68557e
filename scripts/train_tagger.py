"""Train the network in tailorbird_scorer.posting.tagger, which finds skills from their context.

It takes about a minute on one core, in a virtual environment of its own:

    pip install -e . torch transformers
    python scripts/train_tagger.py POSTINGS

POSTINGS is SkillSpan's training split, a line for each posting:
{"text": "...", "knowledge": ["Python", ...], "skills": ["write tests", ...]}.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import fold, split_words
from tailorbird_scorer.posting.analysis import read_clauses
from tailorbird_scorer.posting.header import read_header
from tailorbird_scorer.posting.pieces import tidy
from tailorbird_scorer.posting.tagger.features import (
    FEATURE_COLUMNS,
    LONGEST_PHRASE,
    FeatureReader,
    Tokens,
)
from tailorbird_scorer.posting.tagger.network import DILATIONS, WEIGHTS

VECTORS_FROM = "sentence-transformers/all-MiniLM-L6-v2"
OWN_POSTINGS = Path(__file__).with_name("tagger_postings.txt")
LABEL = re.compile(r"\[(.+?)\]")
WIDTH = 64
INPUT_SIZE = 0.4
EPOCHS = 16
LEARNING_RATE = 4e-3
DROPOUT = 0.3
# Forgetting known terms, and hiding the word itself, teach the network to read the context.
FORGOTTEN_SHARE = 0.1
HIDDEN_SHARE = {"shape": 0.1, "word": 0.4, "suffix": 0.3}
FEWEST_POSTINGS_WITH_A_WORD = 4
CREDIT_FOR_A_NEAR_MISS = 0.3
# SkillSpan hides names, and real postings do not. The network must learn that they are no skills.
STAND_INS = {
    "<ORGANIZATION>": "Northwind Altavia Health Group Brightwell Mercy Systems KTR Summit Oakridge",
    "<LOCATION>": "London Texas Berlin Chicago NY Ontario Leeds Springfield Europe CA Aarhus",
    "<NAME>": "Anna Smith Jorge Patel Nielsen Mary Okafor",
}
SOFTWARE_TRADES = ("software", "infrastructure", "data")

Posting = dict[str, Any]


class Example(NamedTuple):
    tokens: Tokens
    targets: NDArray[np.float32]


class GrowingRows(dict[str, int]):
    """Gives each new feature a row, but for words too rare to learn about."""

    def __init__(self, common_words: set[str]) -> None:
        self._common_words = common_words

    def get(self, feature: str, default: Any = 0) -> Any:
        kind, _, word = feature.partition(" ")
        if kind == "word" and word not in self._common_words:
            return default
        return self.setdefault(feature, len(self) + 1)


def build_network(vector_size: int, feature_count: int) -> Any:
    network = nn.ModuleDict(
        {
            "project": nn.Linear(vector_size, WIDTH),
            "embed": nn.Embedding(feature_count + 1, WIDTH, padding_idx=0),
            "convolve": nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS),
            "roles": nn.Linear(WIDTH, 3 * WIDTH),
            "sizes": nn.Embedding(LONGEST_PHRASE + 1, WIDTH),
            "decide": nn.Linear(WIDTH, 2),
        }
    )
    network.embed.weight.data *= 0.05
    network.sizes.weight.data *= 0
    network.decide.bias.data -= 2.5
    return network


def training_logits(network: Any, vectors: Any, tokens: Tokens) -> Any:
    """What Tagger._score computes, with parts of the input hidden at random."""
    drop = nn.Dropout(DROPOUT)
    hidden_share = torch.tensor([HIDDEN_SHARE.get(column, 0.05) for column in FEATURE_COLUMNS])
    features = torch.tensor(tokens.features) * (torch.rand(tokens.features.shape) > hidden_share)
    rows = torch.tensor(tokens.vector_rows) * (torch.rand(len(features)) > HIDDEN_SHARE["shape"])
    states = network.project(drop(vectors[rows])) + network.embed(features).sum(1)
    for convolve, step in zip(network.convolve, DILATIONS, strict=True):
        padded = nn.functional.pad(drop(states), (0, 0, step, step))
        neighbours = [padded[: -2 * step], padded[step:-step], padded[2 * step :]]
        states = states + convolve(torch.hstack(neighbours)).relu()
    as_first, as_last, as_inner = network.roles(drop(states)).chunk(3, 1)
    first, last, size = torch.tensor(tokens.phrases).T
    totals = as_inner.cumsum(0)
    mean = (totals[last] - totals[first] + as_inner[first]) / (last - first + 1)[:, None]
    return network.decide((as_first[first] + as_last[last] + mean + network.sizes(size)).relu())


def load_word_vectors() -> tuple[list[str], Any]:
    """The model's whole English words and their input vectors, after a row for unknown words."""
    from transformers import AutoModel, AutoTokenizer

    rows = AutoTokenizer.from_pretrained(VECTORS_FROM).get_vocab()
    words = sorted(filter(re.compile("[a-z]+").fullmatch, rows))
    table = AutoModel.from_pretrained(VECTORS_FROM).get_input_embeddings().weight.detach()
    vectors = nn.functional.normalize(table[[rows[word] for word in words]])
    vectors = (vectors - vectors.mean(0)) / vectors.std() * INPUT_SIZE
    return words, nn.functional.pad(vectors, (0, 0, 1, 0))


def read_own_postings() -> list[Posting]:
    _, *marked = OWN_POSTINGS.read_text(encoding="utf-8").split("\n\n")
    return [
        {"text": LABEL.sub(r"\1", text), "knowledge": LABEL.findall(text), "skills": []}
        for text in marked
    ]


def variants(posting: Posting) -> list[Posting]:
    """The posting as it is, with names in it, in lower case, and about other trades' skills."""
    text = re.sub("|".join(STAND_INS), stand_in, posting["text"])
    named = {**posting, "text": text}
    return [posting, posting, named, named, {**named, "text": text.lower()}, swap_skills(named)]


def stand_in(placeholder: re.Match[str]) -> str:
    return random.choice(STAND_INS[placeholder[0]].split())


def swap_skills(posting: Posting) -> Posting:
    """Most of SkillSpan is about software, so put other trades' terms in its skills' places."""
    terms = [term for term in load_vocabulary().terms if term.trade not in SOFTWARE_TRADES]
    skills = [term.name for term in terms if term.kind in (TermKind.SKILL, TermKind.TOOL)]
    swaps = {label: random.choice(skills) for label in posting["knowledge"]}
    if not swaps:
        return posting
    labels = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)(?:{labels})(?!\w)", lambda hit: swaps[hit[0]], posting["text"])
    return {**posting, "text": text, "knowledge": list(swaps.values())}


def find_labels(tokens: Tokens, labels: Iterable[str]) -> list[tuple[int, int]]:
    """The first and last token of each place where a label stands."""
    words = [fold(word.text) for _, word in tokens.places]
    wanted = {tuple(fold(word.text) for word in split_words(label)) for label in labels} - {()}
    return [
        (first, first + len(label) - 1)
        for label in wanted
        for first, word in enumerate(words)
        if word == label[0] and tuple(words[first : first + len(label)]) == label
    ]


def make_example(reader: FeatureReader, posting: Posting) -> Example:
    text = tidy(posting["text"])
    clauses = read_clauses(text, read_header(text))
    for clause in clauses:
        clause.mentions[:] = [each for each in clause.mentions if random.random() > FORGOTTEN_SHARE]
    tokens = reader.read(clauses)
    first, last, _ = tokens.phrases.T
    is_exact, is_near, is_inside = np.zeros((3, len(first)), bool)
    for start, end in find_labels(tokens, posting["knowledge"]):
        shared = np.minimum(last, end) - np.maximum(first, start) + 1
        is_near |= 2 * shared >= np.maximum(last, end) - np.minimum(first, start) + 1
        is_exact |= (first == start) & (last == end)
    for start, end in find_labels(tokens, posting["skills"]):
        is_inside |= (start <= first) & (last <= end)
    targets = [np.maximum(is_exact, CREDIT_FOR_A_NEAR_MISS * is_near), is_near | is_inside]
    return Example(tokens, np.stack(targets, axis=1).astype(np.float32))


def train(examples: list[list[Example]], vectors: Any, feature_count: int) -> Any:
    """Each epoch shows the network one variant of each posting."""
    network = build_network(vectors.shape[1], feature_count)
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=0.05)
    steps = EPOCHS * len(examples)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, steps, pct_start=0.1)
    measure_loss = nn.BCEWithLogitsLoss(reduction="sum")
    for _ in range(EPOCHS):
        for tokens, targets in map(random.choice, random.sample(examples, len(examples))):
            optimizer.zero_grad()
            measure_loss(
                training_logits(network, vectors, tokens), torch.tensor(targets)
            ).backward()
            optimizer.step()
            schedule.step()
    return network


def as_bytes(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def save(network: Any, words: list[str], vectors: Any, features: Iterable[str], file: Path) -> None:
    """The vectors are stored as the first layer leaves them, which makes them six times smaller."""
    projected = network.pop("project")(vectors).detach().numpy()
    scale = np.abs(projected).max() / np.iinfo(np.int8).max
    np.savez_compressed(
        file,
        words=as_bytes(words),
        features=as_bytes(features),
        vectors=np.round(projected / scale).astype(np.int8),
        scale=scale,
        **{name: tensor.numpy() for name, tensor in network.state_dict().items()},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the skill tagger.")
    parser.add_argument("postings", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)

    postings = list(map(json.loads, arguments.postings.read_text(encoding="utf-8").splitlines()))
    uses = Counter(
        word for each in postings for word in {fold(w.text) for w in split_words(each["text"])}
    )
    postings += read_own_postings() * 2
    features = GrowingRows({word for word in uses if uses[word] >= FEWEST_POSTINGS_WITH_A_WORD})
    words, vectors = load_word_vectors()
    reader = FeatureReader({word: row for row, word in enumerate(words, start=1)}, features)
    examples = [
        [make_example(reader, variant) for _ in range(3) for variant in variants(posting)]
        for posting in postings
    ]
    network = train(examples, vectors, len(features))
    save(network, words, vectors, features, arguments.output)


if __name__ == "__main__":
    main()
