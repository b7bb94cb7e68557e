"""Finds a posting's title, employer and level."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.posting_header import stated_header
from tailorbird_common.language.words import HAN, find_phrases, fold, is_word_edge, trim
from tailorbird_scorer.posting.sentences import with_whole_brackets
from tailorbird_scorer.posting.tagger.model import Name, Role, Tags, load_tagger

# Under this the name is left empty, and the user is asked for it.
_LEAST_CHANCE = 0.4
_SURE = 0.7
_PART_OF_A_NAME, _PERHAPS_PART_OF_A_NAME = 0.15, 0.03
_LONGEST_NAME = 100
# A heading names the job in full, and the text around it loosely.
_ON_ITS_OWN_LINE = 2
# The rest of "Analyst, Growth", or of "HR Business Partner (Joliet)".
_SPECIALITY = re.compile(r"(?m), [A-Z][\w&-]+(?: [A-Z&][\w-]*){0,2}$| [A-Z][a-z]+(?= \()")
# What parts the fields of a heading: "Acme Foods - Toledo, OH (Hybrid)".
_BETWEEN_FIELDS = re.compile(r" [-–—|·•] |, (?=[^,\n]+, )| \(")
_CAPITALISED = re.compile(r"(?:(?:[A-Z][\w'.]*|&) ){1,5}[A-Z][\w'.]*")
# Words with capitals that go on to the end of the line, or the last characters of a Chinese name.
_REST_OF_A_NAME = re.compile(rf"(?m)(?: [A-Z][a-z]+){{1,2}}$|[{HAN}]{{1,4}}(?![{HAN}])")
_OPENING_LINES, _LONGEST_OPENING = 3, 600
# Chinese has no spaces to show that the 高级 of "职位：高级工程师" is part of the title.
_AFTER_A_LABEL = re.compile(rf"(?<=[:：])[{HAN}]{{1,4}}$")
_LOWER_CASE_ENDING = re.compile(r"(?: [a-z]{2,})+$")
_EDGES = " \t,;:|-–—*#/，；：、【】"


class Header(NamedTuple):
    title: str
    company: str
    level: str


def read_header(text: str, tags: Tags) -> Header:
    title, company = stated_header(text) or _tagged_header(text, tags)
    levels = (level for level, words in _levels().items() if find_phrases(title, words))
    return Header(title, company, next(levels, ""))


def _tagged_header(text: str, tags: Tags) -> tuple[str, str]:
    title, company = (_likeliest(text, tags, name) for name in (Name.TITLE, Name.EMPLOYER))
    heading = "\n".join(text[:_LONGEST_OPENING].split("\n")[:_OPENING_LINES])
    fields = _BETWEEN_FIELDS.sub("\n", heading)
    if title not in fields.splitlines() or fields == heading:
        return title, company
    if not company:
        # The tagger knows a name best on a line of its own, so each field is given one.
        text = fields + text[len(heading) : _LONGEST_OPENING]
        company = _likeliest(text, load_tagger().tag(text), Name.EMPLOYER)
    # Beside a town, it takes half of "Glass City Packaging" for a place too.
    holding = (at for at in fields.splitlines() if company and company in at and title not in at)
    return title, next(filter(_CAPITALISED.fullmatch, holding), company)


@cache
def _levels() -> dict[str, tuple[str, ...]]:
    lists = read_toml(Path(__file__).with_name("levels.toml"))
    return {level: tuple(words.split(", ")) for level, words in lists.items()}


def _likeliest(text: str, tags: Tags, name: Name) -> str:
    """A page names its own job again and again, and each other job once."""
    # What follows a line's label stands alone as much as a whole line does.
    lines = {
        fold(part.strip(_EDGES))
        for line in text.splitlines()
        for part in (line, re.split("[:：]", line)[-1])
    }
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
