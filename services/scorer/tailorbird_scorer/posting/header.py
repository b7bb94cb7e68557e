"""Finds a posting's title, employer and level."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tailorbird_common.language.posting_header import stated_header
from tailorbird_common.language.words import HAN, find_phrases, fold, is_word_edge, trim
from tailorbird_scorer.posting.sentences import with_whole_brackets
from tailorbird_scorer.posting.tagger.model import Name, Role, Tags

# Under this the name is left empty, and the user is asked for it.
_LEAST_CHANCE = 0.4
_SURE = 0.7
_PART_OF_A_NAME, _PERHAPS_PART_OF_A_NAME = 0.15, 0.03
_LONGEST_NAME = 100
# A heading names the job in full, and the text around it loosely.
_ON_ITS_OWN_LINE = 2
# "Analyst, Growth"
_SPECIALITY = re.compile(r", [A-Z][\w&-]+(?: [A-Z&][\w-]*){0,2}$", re.MULTILINE)
# Words with capitals that go on to the end of the line.
_REST_OF_A_NAME = re.compile(r"(?: [A-Z][a-z]+){1,2}$", re.MULTILINE)
# Chinese has no spaces to show that the 高级 of "职位：高级工程师" is part of the title.
_AFTER_A_LABEL = re.compile(rf"(?<=[:：])[{HAN}]{{1,4}}$")
_LOWER_CASE_ENDING = re.compile(r"(?: [a-z]{4,})+$")
_EDGES = " \t,;:|-–—*#/，；：、【】"


class Header(NamedTuple):
    title: str
    company: str
    level: str


def read_header(text: str, tags: Tags) -> Header:
    likeliest = (_likeliest(text, tags, name) for name in (Name.TITLE, Name.EMPLOYER))
    title, company = stated_header(text) or likeliest
    levels = (level for level, words in _levels().items() if find_phrases(title, words))
    return Header(title, company, next(levels, ""))


@cache
def _levels() -> dict[str, tuple[str, ...]]:
    lists = tomllib.loads(Path(__file__).with_name("levels.toml").read_text(encoding="utf-8"))
    return {level: tuple(words.split(", ")) for level, words in lists.items()}


def _likeliest(text: str, tags: Tags, name: Name) -> str:
    """A page names its own job again and again, and each other job once."""
    lines = {fold(line.strip(_EDGES)) for line in text.splitlines()}
    spellings: dict[str, str] = {}
    chances: dict[str, list[float]] = defaultdict(list)
    for words, chance in _candidates(text, tags, name):
        spellings.setdefault(fold(words), words)
        chances[fold(words)].append(chance)

    def weight(key: str) -> float:
        # "Acme" in the text speaks for "Acme Foods Ltd" in the heading.
        alike = (other for other in chances if other in key)
        votes = sqrt(sum(sum(chances[other]) for other in alike))
        return max(chances[key]) ** 2 * votes * (_ON_ITS_OWN_LINE if key in lines else 1)

    return spellings.get(max(chances, key=weight, default=""), "")


def _candidates(text: str, tags: Tags, name: Name) -> Iterator[tuple[str, float]]:
    """Each run of likely tokens within a line, as whole words, with its mean chance."""
    runs: list[list[int]] = []
    places, folded = tags.places.tolist(), fold(text)
    for token in np.flatnonzero(tags.names[:, name] >= _PART_OF_A_NAME).tolist():
        follows = runs and runs[-1][-1] == token - 1
        if follows and "\n" not in text[places[token - 1][1] : places[token][0]]:
            runs[-1].append(token)
        else:
            runs.append([token])
    end_of_job = max(np.flatnonzero(tags.roles.argmax(1) != Role.OTHER), default=len(places))
    for run in runs:
        start, end = places[run[0]][0], places[run[-1]][1]
        while not is_word_edge(folded, start):
            start -= 1
        while not is_word_edge(folded, end):
            end += 1
        if name is Name.TITLE and (label := _AFTER_A_LABEL.search(text, max(0, start - 5), start)):
            start = label.start()
        if name is Name.TITLE and (rest := _SPECIALITY.match(text, end)):
            is_employer = (
                tags.within(*rest.span()).names[:, Name.EMPLOYER].max(initial=0) > _PART_OF_A_NAME
            )
            end = end if is_employer else rest.end()
        if name is Name.EMPLOYER and (rest := _REST_OF_A_NAME.match(text, end)):
            chance = tags.within(*rest.span()).names[:, name].min(initial=1)
            end = rest.end() if chance >= _PERHAPS_PART_OF_A_NAME else end
        words = trim(text, *with_whole_brackets(text, start, end), _EDGES).text
        if name is Name.EMPLOYER and words[:1].isupper():
            words = _LOWER_CASE_ENDING.sub("", words)
        chances = tags.names[run, name]
        # After the job come the site's own notices, where a doubtful name must stand apart.
        is_inside = text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()
        if run[0] > end_of_job and is_inside and chances.mean() < _SURE:
            continue
        if 1 < len(words) <= _LONGEST_NAME and chances.max() >= _LEAST_CHANCE:
            yield words, float(chances.mean())
