"""Fitting the tagger to labelled postings."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from scripts.tagger.labels import FLAGS, KIND, NAME, ROLE, UNKNOWN, Labelled
from scripts.tagger.network import Network
from tailorbird_common.entailment.tokens import Tokens
from tailorbird_scorer.posting.tagger.model import Flag
from tailorbird_scorer.posting.tagger.windows import make_blocks

_RATE, _NEW_PARTS_RATE = 1.5e-4, 1e-3
_WARM_UP_STEPS = 80
_POSTINGS_A_STEP = 2
_WEIGHTS = {ROLE: 0.5, KIND: 2.0, NAME: 2.0}
_FLAGS_WEIGHT = 2.5
_OF_MARKS = [Flag.OPENS_ENTITY, Flag.ALTERNATIVE, Flag.OR_EQUIVALENT]


class Example(NamedTuple):
    inputs: tuple[Tensor, ...]
    labels: Tensor


def encode(posting: Labelled, tokens: Tokens) -> Iterator[Example]:
    for *inputs, places in make_blocks(posting.text, tokens):
        labels = posting.labels[np.minimum(places[:, 0], len(posting.text) - 1)]
        labels[places[:, 0] == places[:, 1]] = UNKNOWN
        labels[np.ix_(labels[:, KIND] <= 0, np.add(FLAGS, _OF_MARKS))] = UNKNOWN
        yield Example(tuple(map(torch.from_numpy, inputs)), torch.from_numpy(labels).long())


def fit(network: Network, epochs: Sequence[Sequence[Example]], rate: float = _RATE) -> None:
    shuffler = random.Random(0)
    batches = [batch for examples in epochs for batch in _batches(examples, shuffler)]
    named = dict(network.train().named_parameters())
    old = [one for name, one in named.items() if name.startswith(("layers", "norm", "positions"))]
    new = list(set(named.values()) - set(old))
    groups = [{"params": old, "lr": rate}, {"params": new, "lr": rate * _NEW_PARTS_RATE / _RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
    )
    trained = old + new

    def gradients(example: Example) -> tuple[float, tuple[Tensor, ...]]:
        loss = _loss(network, example)
        return loss.item(), torch.autograd.grad(loss, trained)

    # A thread for each posting is quicker than sharing each product.
    torch.set_num_threads(1)
    with ThreadPoolExecutor(_POSTINGS_A_STEP) as threads:
        recent = 0.0
        for step, batch in enumerate(batches, 1):
            losses, parts = zip(*threads.map(gradients, batch), strict=True)
            for parameter, *its_parts in zip(trained, *parts, strict=True):
                parameter.grad = sum(its_parts[1:], its_parts[0]).contiguous()
            torch.nn.utils.clip_grad_norm_(trained, 2.0, foreach=True)
            optimiser.step()
            schedule.step()
            recent += sum(losses)
            if step % 100 == 0:
                print(f"step {step} of {len(batches)}: loss {recent / 100:.3f}", flush=True)
                recent = 0.0


def _batches(examples: Sequence[Example], shuffler: random.Random) -> list[Sequence[Example]]:
    """Postings of one length go together, so that neither thread waits for the other."""
    ranked = sorted(examples, key=lambda one: len(one.inputs[0]) + shuffler.random())
    size = _POSTINGS_A_STEP
    batches: list[Sequence[Example]] = [
        ranked[at : at + size] for at in range(0, len(ranked), size)
    ]
    shuffler.shuffle(batches)
    return batches


def _loss(network: Network, example: Example) -> Tensor:
    *choices, flags = network(*example.inputs)
    labels, known = example.labels, example.labels[:, FLAGS:] != UNKNOWN
    loss = _FLAGS_WEIGHT * binary_cross_entropy_with_logits(
        flags[known], labels[:, FLAGS:][known].float(), reduction="sum"
    )
    for column, logits in zip((ROLE, KIND, NAME), choices, strict=True):
        losses = cross_entropy(logits, labels[:, column], reduction="none")
        # A mark's role says whether it is required, which matters more than a sentence's.
        loss += (
            losses * _WEIGHTS[column] * (1 + 2 * (column == ROLE) * (labels[:, KIND] > 0))
        ).sum()
    return loss / (20 * len(labels) ** 0.5)
