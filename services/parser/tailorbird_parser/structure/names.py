"""Finding the candidate's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_parser.reading.source import Cell, SourceLine
from tailorbird_parser.structure.cues import names_institution, role_likeness, without_brackets
from tailorbird_parser.structure.details import EMAIL, labelled_values
from tailorbird_parser.structure.lexicon import cue, is_chinese_surname, key_of, labels, words_of
from tailorbird_parser.structure.looks import body_look, same_size
from tailorbird_parser.structure.places import is_place
from tailorbird_parser.structure.titles import guess_kind, title_kind
from tailorbird_parser.structure.wrapping import join_lines

_NAME_WORD = r"[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?"
_LATIN_NAME = re.compile(rf"{_NAME_WORD}(?: {_NAME_WORD}){{0,4}}")
_CHINESE_NAME = re.compile(rf"(?:[{HAN}] ?){{2,4}}|[{HAN}]{{2,6}}·[{HAN}·]{{2,10}}")
_AFTER_NAME = re.compile(r"\s*[,，|｜•/:：]\s*|\s+[-–—·]\s+|\s+(?=\S+@|[+(]?\d)")
_DOCUMENT_WORD = re.compile(
    r"^(?:r[eé]sum[eé]|cv|curriculum vitae)(?: of)?\s|(?:'s)?\s(?:r[eé]sum[eé]|cv)$|的?(?:个人|求职)?简历$"
    r"|^(?:hi|hello)[,!]? i(?:'| a)m ",
    re.IGNORECASE,
)
_LEAST_SCORE = 2.0


@dataclass(frozen=True)
class Name:
    text: str
    line: SourceLine
    score: float


def join_stacked_name(lines: list[SourceLine]) -> list[SourceLine]:
    """A given name above a family name, in the largest type, becomes one line."""
    largest = max((line.style.size for line in lines), default=0)
    if largest < 1.3 * body_look(lines).size:
        return lines
    for index, (above, below) in enumerate(zip(lines, lines[1:], strict=False)):
        pair = (above, below)
        if all(same_size(line.style.size, largest) and _is_name_part(line) for line in pair):
            if len(above.text.split()) == 1 or len(below.text.split()) == 1:
                return [*lines[:index], join_lines(above, below), *lines[index + 2 :]]
    return lines


def find_name(lines: Sequence[SourceLine]) -> Name | None:
    """The likeliest name, by its label, size, place and likeness to the email address."""
    best = max(_candidates(lines), key=lambda name: name.score, default=None)
    return best if best and best.score >= _LEAST_SCORE else None


def _is_name_part(line: SourceLine) -> bool:
    return not has_chinese(line.text) and _is_name(line.text)


def _candidates(lines: Sequence[SourceLine]) -> Iterator[Name]:
    body_size = body_look(lines).size
    mailboxes = [
        key_of(email.partition("@")[0]) for line in lines for email in EMAIL.findall(line.text)
    ]
    titles_passed = 0
    for index, line in enumerate(lines):
        if title_kind(line.text) not in (None, "contact"):
            titles_passed += 1
            continue
        for field, value in labelled_values(line.text):
            if field == "name" and (name := _name_in(value)):
                yield Name(name, line, 12 - min(titles_passed, 6))
        if line.page > 1 or len(line.text) > 160:
            continue
        for cell in line.cells:
            if name := _name_in(_largest_text(cell)):
                size = max(span.style.size for span in cell.spans) / body_size
                early = 0 if titles_passed else 1 + 2 / (1 + index)
                looks = min(5 * (size - 1), 7) + (line.heading_level == 1) + cell.style.bold / 2
                yield Name(
                    name, line, looks + early + _word_score(name, mailboxes) - bool(line.marker)
                )


def _largest_text(cell: Cell) -> str:
    """The cell without what stands beside the name in much smaller type."""
    largest = max(span.style.size for span in cell.spans)
    return "".join(s.text if s.style.size > 0.7 * largest else " " for s in cell.spans).strip()


def _word_score(name: str, mailboxes: list[str]) -> float:
    if has_chinese(name):
        return 1 if is_chinese_surname(name[0]) and len(key_of(name)) < 4 else -1
    words = words_of(name)
    in_email = any(len(word) > 2 and word in mailbox for word in words for mailbox in mailboxes)
    return 2.5 * in_email - (len(words) == 1) - name.islower() - 2 * bool(guess_kind(name))


def _name_in(text: str) -> str:
    text = _DOCUMENT_WORD.sub("", without_brackets(text).strip("\"“”'‘’ "))
    text = _AFTER_NAME.split(text)[0].strip()
    if has_chinese(text) and not _CHINESE_NAME.fullmatch(text):
        text = next(filter(has_chinese, text.split()))
    if not _is_name(text):
        return ""
    return text.replace(" ", "") if has_chinese(text) else text


def _is_name(text: str) -> bool:
    chinese = has_chinese(text)
    spaced_out = re.fullmatch(r"(?:[^\W\d] +){3,}[^\W\d]", text)
    if not ((_CHINESE_NAME if chinese else _LATIN_NAME).fullmatch(text) or spaced_out):
        return False
    if text in cue("document_titles") or title_kind(text) or text in cue("personal_values"):
        return False
    if key_of(text) in labels("person") or key_of(text) in labels("entry") or is_place(text):
        return False
    if chinese and is_chinese_surname(text[0]) and len(key_of(text)) < 4:
        return True
    is_trade_name = len(text.split()) == 2 and cue("trade_surnames").ends(text)
    return is_trade_name or not (role_likeness(text) >= 1.5 or names_institution(text))
