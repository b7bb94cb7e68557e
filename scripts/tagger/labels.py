"""Labelled postings, in the formats that training/postings/README.md describes."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_scorer.posting.sentences import split_posting
from tailorbird_scorer.posting.tagger.model import Flag, Kind, Name, Role

TRAINING = Path(__file__).parents[2] / "training" / "postings"
UNKNOWN = -100
ROLE, KIND, NAME, FLAGS = range(4)

_ROLES = dict(zip("-RPDM", Role, strict=True))
_KINDS = dict(zip(" sfdmlgyoc", Kind, strict=True))
_MARK = re.compile(r"\{([sfdmlgyoc][|~?!]*):([^{}]+)\}")
_UNLIKE_OUR_MARKS = re.compile(r"years?\b|degree|bachelor|master|\bph\.?d|\b[bm]sc?\b", re.I)


@dataclass
class Labelled:
    """A text, with a row for each character: its role, kind and name, and then its flags."""

    text: str
    labels: NDArray[np.int8]

    @classmethod
    def plain(cls, text: str) -> "Labelled":
        return cls(text, np.zeros((len(text), FLAGS + len(Flag)), np.int8))

    @classmethod
    def join(cls, parts: Iterable["Labelled"]) -> "Labelled":
        parts = [cls.plain(""), *parts]
        return cls("".join(at.text for at in parts), np.concatenate([at.labels for at in parts]))

    def __getitem__(self, part: slice) -> "Labelled":
        return Labelled(self.text[part], self.labels[part])

    def add_item(self, start: int, end: int, role: str) -> None:
        self.labels[start:end, ROLE] = _ROLES[role]
        self.labels[start, FLAGS + Flag.OPENS_ITEM] = 1

    def add_mark(self, start: int, end: int, signs: str) -> None:
        marked = self.labels[start:end]
        marked[:, KIND] = _KINDS[signs[0]]
        marked[0, FLAGS + Flag.OPENS_ENTITY] = 1
        marked[:, FLAGS + Flag.ALTERNATIVE] = "|" in signs
        marked[:, FLAGS + Flag.OR_EQUIVALENT] = "~" in signs
        if "?" in signs or "!" in signs:
            marked[:, ROLE] = Role.PREFERRED if "?" in signs else Role.REQUIRED

    def add_names(self, titles: list[str], employers: list[str]) -> None:
        for name, spellings in ((Name.TITLE, titles), (Name.EMPLOYER, employers)):
            for spelling in filter(None, spellings):
                for start, end in self.find(spelling, re.IGNORECASE):
                    self.labels[start:end, NAME] = name

    def find(self, words: str, flags: int = 0) -> list[tuple[int, int]]:
        whole = rf"(?<![A-Za-z]){re.escape(words)}(?![A-Za-z])"
        return [match.span() for match in re.finditer(whole, self.text, flags)]


@dataclass
class Posting:
    """`title` and `employer` need not be in the body."""

    body: Labelled
    title: str = ""
    employer: str = ""
    id: str = ""


def read_written(folder: Path = TRAINING) -> Iterator[Posting]:
    for file in sorted(folder.glob("written/*.txt")):
        for head, lines in read_blocks(file):
            titles, employers = ([n.strip() for n in at.split(";")] for at in head.split("|", 1))
            body = Labelled.join(part for line in lines for part in _written_line(line, file))
            body.add_names(titles, employers)
            yield Posting(body, titles[0], employers[0])


def read_blocks(file: Path) -> Iterator[tuple[str, list[str]]]:
    for block in re.split("^===", file.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        head, *lines = block.rstrip().splitlines()
        yield head.strip(), lines


def _written_line(line: str, file: Path) -> Iterator[Labelled]:
    for number, sentence in enumerate(line.split(" ¶ ") if line.strip() else []):
        role, _, marked = sentence.partition(" ")
        item = Labelled.plain(_MARK.sub(r"\2", marked))
        if role not in _ROLES or "{" in item.text:
            raise ValueError(f"{file}: cannot read {line!r}")
        for _, start, end in split_posting(item.text):
            item.add_item(start, end, role)
        for mark in _MARK.finditer(marked):
            start = len(_MARK.sub(r"\2", marked[: mark.start()]))
            item.add_mark(start, start + len(mark[2]), mark[1])
        yield from (Labelled.plain(" " * (number > 0 and item.text.isascii())), item)
    yield Labelled.plain("\n")


def read_public(files: Iterable[Path], folder: Path = TRAINING) -> Iterator[Posting]:
    """The postings of those files for which we have labels."""
    postings = {row["id"]: row for file in files for row in _read_lines(file)}
    for row in _read_lines(folder / "public.jsonl"):
        if posting := postings.get(row["id"]):
            body, whole = Labelled.plain(posting["text"]), f"{posting['title']}\n{posting['text']}"
            for start, end, role in row["items"]:
                body.add_item(start, end, role)
            for start, end, signs in row["marks"]:
                body.add_mark(start, end, signs)
            titles, employers = ([whole[a:b] for a, b in row[at]] for at in ("titles", "employers"))
            body.add_names(titles, employers)
            employer = next(iter(employers), "")
            listed = posting["title"] or next(iter(titles), "")
            yield Posting(
                body, next((at for at in titles if at in listed), ""), employer, row["id"]
            )


def read_skillspan(file: Path) -> Iterator[Posting]:
    """Its experts marked knowledge as we mark skills. All else is unknown."""
    for row in _read_lines(file):
        body = Labelled.plain(row["text"])
        body.labels[:, [ROLE, NAME, FLAGS + Flag.OPENS_ITEM]] = UNKNOWN
        for words in row["skills"]:
            for start, end in body.find(words):
                body.labels[start:end, KIND] = UNKNOWN
        for words in sorted(row["knowledge"], key=len):
            term = load_vocabulary().lookup(words)
            signs = "g" if term and term.kind is TermKind.LANGUAGE else "s"
            for start, end in body.find(words):
                body.labels[start:end, FLAGS + Flag.OPENS_ENTITY] = 0
                body.add_mark(start, end, signs)
        body.labels[:, [FLAGS + Flag.ALTERNATIVE, FLAGS + Flag.OR_EQUIVALENT]] = UNKNOWN
        for text, start, end in split_posting(body.text):
            if _UNLIKE_OUR_MARKS.search(text):
                body.labels[start:end] = UNKNOWN
        yield Posting(body, id=row["id"])


def _read_lines(file: Path) -> list[dict]:  # type: ignore[type-arg]
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
