"""A posting as people really bring it: inside a page, without its line breaks, or cut short."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.tagger.labels import (
    FLAGS,
    KIND,
    NAME,
    ROLE,
    TRAINING,
    UNKNOWN,
    Labelled,
    Posting,
    read_blocks,
)
from tailorbird_common.language.words import detect_language
from tailorbird_scorer.posting.sentences import split_posting
from tailorbird_scorer.posting.tagger.model import Flag, Kind, Name, Role

_IN_A_PAGE, _WITH_TITLE, _WITH_EMPLOYER = 0.4, 0.85, 0.5
_SWAPPED = 0.5
_LOWER_CASE, _ONE_LINE, _BULLETED = 0.07, 0.06, 0.2
# Long prose about the company is easy to learn, and costly to read again and again.
_PROSE_DROPPED, _LONG_LINE, _LONG_HEADING = 0.5, 140, 40


class Variants:
    def __init__(self, postings: Sequence[Posting], folder: Path = TRAINING) -> None:
        self._random = random.Random(0)
        blocks = [
            block for file in sorted(folder.glob("pages/*.txt")) for block in read_blocks(file)
        ]
        self._pages: dict[str, list[str]] = {"en": [], "zh": []}
        self._others: dict[str, list[Posting]] = {"en": [], "zh": []}
        for language, lines in blocks:
            self._pages[language].append("\n".join(lines))
        self._skills: dict[str, list[str]] = {"en": [], "zh": []}
        for posting in postings:
            text = posting.body.text
            self._skills[detect_language(text)] += (text[a:b] for a, b in _skills(posting.body))
            if posting.title:
                self._others[detect_language(posting.body.text)].append(posting)

    def make(self, posting: Posting) -> Labelled:
        chance, body = self._random.random, posting.body
        if (body.labels[:, ROLE] == UNKNOWN).all():
            return body
        language, bullet = detect_language(body.text), self._random.choice(["- ", "• ", "* "])
        bullet *= chance() < _BULLETED
        lines = (body[line.start() : line.end()] for line in re.finditer(".+\n*", body.text))
        body = Labelled.join(part for line in lines for part in self._vary(line, bullet))
        if chance() < _ONE_LINE:
            body = Labelled(body.text.replace("\n", " "), body.labels)
        employer = posting.employer or self._other("employer", language)
        names = {
            "title": _named(posting.title, Name.TITLE),
            "employer": _named(employer, Name.EMPLOYER),
            "posting": body,
        }
        parts = re.split(r"\{(\w+)}", self._frame(posting, language))
        whole = Labelled.join(
            names.get(part) or Labelled.plain(self._other(part.removeprefix("other_"), language))
            if number % 2
            else Labelled.plain(part)
            for number, part in enumerate(parts)
        )
        if chance() < _LOWER_CASE and len(whole.text.lower()) == len(whole.text):
            whole.text = whole.text.lower()
        return whole

    def swap_skills(self, posting: Posting) -> Posting:
        """With other skills in place of its own, so that the words around them must decide."""
        body, parts, reached = posting.body, [], 0
        for start, end in _skills(body):
            if self._random.random() < _SWAPPED:
                words = self._random.choice(self._skills[detect_language(body.text)])
                other = Labelled(words, body.labels[[start] + [end - 1] * (len(words) - 1)])
                other.labels[1:, [FLAGS + Flag.OPENS_ITEM, FLAGS + Flag.OPENS_ENTITY]] = 0
                parts += [body[reached:start], other]
                reached = end
        return replace(posting, body=Labelled.join([*parts, body[reached:]]))

    def cut_short(self, posting: Posting) -> Posting:
        """A few of its lines, each under its own heading."""
        body = posting.body
        lines = [body[line.start() : line.end()] for line in re.finditer(".+\n*", body.text)]
        is_item = [bool(line.labels[:, ROLE].any()) for line in lines]
        marked = [number for number, line in enumerate(lines) if line.labels[:, KIND].any()]
        kept = set(self._random.sample(marked, min(len(marked), self._random.randint(1, 3))))
        kept.add(self._random.randrange(len(lines)) if self._random.random() < 0.5 else -1)
        for number in kept - {-1}:
            headings = (
                at
                for at in range(number - 1, -1, -1)
                if not is_item[at] and len(lines[at].text) < _LONG_HEADING
            )
            kept.add(next(headings, -1))
        ends = Labelled.plain("\n")
        parts = (
            part
            for at in sorted(kept - {-1})
            for part in (lines[at][: len(lines[at].text.rstrip())], ends)
        )
        return replace(posting, body=Labelled.join(parts)) if kept - {-1} else posting

    def _frame(self, posting: Posting, language: str) -> str:
        chance = self._random.random
        if posting.title and chance() < _IN_A_PAGE:
            return self._random.choice(self._pages[language])
        if not posting.title or posting.title in posting.body.text[:60] or chance() > _WITH_TITLE:
            return "{posting}"
        heads = ["{title}\n{employer}"] * 4 + ["{employer}\n{title}", "{title} - {employer}"]
        heads.append("{title} at {employer}" if language == "en" else "{employer}招聘{title}")
        return (
            self._random.choice(heads) if chance() < _WITH_EMPLOYER else "{title}"
        ) + "\n{posting}"

    def _vary(self, line: Labelled, bullet: str) -> list[Labelled]:
        is_other = not line.labels[:, [ROLE, NAME]].any()
        if is_other and len(line.text) > _LONG_LINE and self._random.random() < _PROSE_DROPPED:
            return []
        is_item = line.labels[0, ROLE] != Role.OTHER and len(line.text) < _LONG_LINE
        return [Labelled.plain(bullet if is_item else ""), line]

    def _other(self, field: str, language: str) -> str:
        while True:
            other = self._random.choice(self._others[language])
            if field == "line":
                body = other.body
                lines = [at.text for at in split_posting(body.text) if body.labels[at.start, ROLE]]
                found = self._random.choice(lines or [""])[:_LONG_LINE]
            else:
                found = other.title if field == "title" else other.employer
            if found:
                return found


def _skills(body: Labelled) -> Iterator[tuple[int, int]]:
    is_skill, opens = (
        body.labels[:, KIND] == Kind.SKILL,
        body.labels[:, FLAGS + Flag.OPENS_ENTITY] == 1,
    )
    for start in np.flatnonzero(is_skill & opens).tolist():
        yield (
            start,
            next(
                (at for at in range(start + 1, len(opens)) if opens[at] or not is_skill[at]),
                len(opens),
            ),
        )


def _named(text: str, name: Name) -> Labelled:
    named = Labelled.plain(text)
    named.labels[:, NAME] = name
    return named
