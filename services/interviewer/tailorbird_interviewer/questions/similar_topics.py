"""Finding a topic under another name: by the bank's terms, and by vector."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from tailorbird_common.language.encoder import Vector, load_encoder, normalize
from tailorbird_common.language.vocabulary import comparable, load_vocabulary
from tailorbird_common.language.words import is_word_edge
from tailorbird_interviewer.questions.catalogue import Subject, load_abilities, load_subjects

SAME_TOPIC = 0.8
"""The likeness from which two names are one topic."""

_OWN_WORDS_WEIGHT = 0.5


@lru_cache(maxsize=10_000)
def key_of(name: str) -> str:
    """What all the names of one term share."""
    term = load_vocabulary().lookup(name)
    return comparable(term.name if term else name)


def find_keys(text: str) -> set[str]:
    """The keys of the terms in a text, whether the vocabulary knows them or only the bank."""
    keyed = comparable(text)
    own = {
        keyed[start:end]
        for _, start, end in _bank_only_names().find_matches_as_indexes(keyed, overlapping=True)
        if is_word_edge(keyed, start) and is_word_edge(keyed, end)
    }
    return own | {comparable(mention.term.name) for mention in load_vocabulary().find(text)}


def find_subjects(name: str) -> dict[Subject, float]:
    """The subjects that a name points to. A term that many share counts for little in each."""
    weights: dict[Subject, float] = defaultdict(float)
    for key in sorted(find_keys(name) | {key_of(name)}):
        subjects = subjects_by_key().get(key, ())
        for subject in subjects:
            weights[subject] += 1 / len(subjects)
    for subject in weights:
        weights[subject] += name in subject.name.values()
    return weights


@lru_cache(maxsize=10_000)
def bank_areas(name: str) -> frozenset[str]:
    """The area that a name most points to, if any: a resume's line on Redis has that of Redis."""
    weights: dict[str, float] = defaultdict(float)
    for subject, weight in find_subjects(name).items():
        weights[subject.area.id] += weight
    return frozenset(sorted(weights, key=lambda area: -weights[area])[:1])


def likeness(names: Sequence[str], others: Sequence[str]) -> Vector:
    """A row for each name and a column for each other, near 1 where they are one topic."""
    if not names or not others:
        return np.zeros((len(names), len(others)), np.float32)
    rows, row_names, are_rows_stock = _read_all(names)
    columns, column_names, are_columns_stock = _read_all(others)
    # Not `@`: past a few dozen names it wakes BLAS's threads, which cost more than the sums.
    cosines = np.einsum("ik,jk->ij", rows, columns)
    # Stock topics are always distinct: Java's concurrency is not Python's.
    alike = np.where(are_rows_stock[:, None] & are_columns_stock, 0, cosines)
    # A name of unknown words has a zero vector, so equal names are matched as text.
    return np.asarray(np.maximum(alike, row_names[:, None] == column_names), np.float32)


def _read_all(names: Sequence[str]) -> tuple[Vector, NDArray[np.str_], NDArray[np.bool_]]:
    return (
        np.array([_vector(name) for name in names]),
        np.array([translate(name, "en") for name in names]),
        np.array([name in _stock_names() for name in names]),
    )


@lru_cache(maxsize=10_000)
def translate(name: str, language: str) -> str:
    """A topic's name in a language, if it is known in both."""
    if name in _stock_names():
        return _stock_names()[name][language]
    term = load_vocabulary().lookup(name)
    return term.name_in(language) if term and name not in term.names_in(language) else name


@cache
def subjects_by_key() -> Mapping[str, Sequence[Subject]]:
    index = defaultdict(list)
    for subject in load_subjects():
        terms = [term for stock in subject.questions for term in stock.terms]
        for key in set(map(key_of, [*subject.name.values(), *terms])):
            index[key].append(subject)
    return dict(index)


@lru_cache(maxsize=10_000)
def _vector(name: str) -> Vector:
    """The word table has no "RDB", so a name also takes on the subjects that it points to."""
    own = load_encoder().encode([f"{translate(name, 'en')} {translate(name, 'zh')}"])[0]
    weights = find_subjects(name)
    if not weights:
        return np.asarray(own)
    pointed = sum(weight**3 * _subject_vector(subject) for subject, weight in weights.items())
    sureness = min(1, max(weights.values()))
    return normalize(_OWN_WORDS_WEIGHT * own + sureness * normalize(np.asarray(pointed)))


@cache
def _subject_vector(subject: Subject) -> Vector:
    return np.asarray(load_encoder().encode([" ".join(subject.name.values())])[0])


@cache
def _stock_names() -> dict[str, Mapping[str, str]]:
    """The names of the subjects and abilities in both languages, by either."""
    pairs = [*(each.name for each in load_subjects()), *(each.name for each in load_abilities())]
    return {name: pair for pair in pairs for name in pair.values()}


@cache
def _bank_only_names() -> AhoCorasick:
    return AhoCorasick([key for key in subjects_by_key() if not load_vocabulary().lookup(key)])
