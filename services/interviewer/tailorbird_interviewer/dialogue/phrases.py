"""The interviewer's words, from `data/phrases.<language>.toml`."""

import re
from collections.abc import Iterable
from typing import Any

from tailorbird_common.language.characters import printable
from tailorbird_common.language.verbs import opens_with_verb
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import HAN, Language, has_chinese, split_clauses
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.tone import is_professional

_JOINT = "\0"
_MIXED_JOINT = re.compile(f"(?<=[{HAN}])\0+(?=[!-~])|(?<=[!-~])\0+(?=[{HAN}])")
_STOPS = " .,;:!?。，；：！？"


class Phrasebook:
    """The phrases of one language. Where a phrase has several wordings, `turn` picks among them."""

    def __init__(self, language: str, turn: int = 0) -> None:
        self.language: Language = "zh" if language == "zh" else "en"
        self._turn = turn

    def say(self, key: str, **values: object) -> str:
        """The next wording that has all its values and passes the tone check; else nothing."""
        wordings = self.wordings(key)
        start = self._turn % len(wordings)
        lacking = [f"{{{name}}}" for name, value in values.items() if value == ""]
        for wording in wordings[start:] + wordings[:start]:
            is_whole = not any(slot in wording for slot in lacking)
            if is_whole and is_professional(text := fill(wording, **values)):
                return text
        return ""

    def fill(self, key: str, **values: object) -> str:
        """With no tone check, for the bank's own words, which may name a private matter."""
        return fill(self.wordings(key)[0], **values)

    def wordings(self, key: str) -> list[str]:
        group, name = key.split(".")
        found: Any = load_table(f"phrases.{self.language}")[group][name]
        return [found] if isinstance(found, str) else found

    def join(self, *sentences: str) -> str:
        return self.say("grammar.space").join(filter(None, sentences))

    def series(self, items: Iterable[str]) -> str:
        """Such as "A, B and C"."""
        *most, last = list(items) or [""]
        return (
            self.say("grammar.series", most=self.say("grammar.comma").join(most), last=last) or last
        )


def fill(wording: str, **values: object) -> str:
    """Put values in their slots, with a space wherever Chinese then meets Latin letters."""
    marked = {name: f"{_JOINT}{printable(str(value))}{_JOINT}" for name, value in values.items()}
    # "Acme Inc." needs no second full stop.
    text = wording.format(**marked).replace(f".{_JOINT}.", ".")
    return _MIXED_JOINT.sub(" ", text).replace(_JOINT, "")


def excerpt(text: str, longest: int = 110) -> str:
    """The text without its full stop. A long one is cut after a clause, or else after a word."""
    text = " ".join(text.split()).rstrip(_STOPS).lstrip(_STOPS.replace(".", ""))
    longest //= 2 if has_chinese(text) else 1
    if len(text) <= longest:
        return text
    clauses = (at for at in split_clauses(text[: longest + 1]) if longest // 2 <= at.end < longest)
    ends = [at.end for at in clauses if text[at.end] in ",;:.，；：。"]
    return text[: ends[-1]] if ends else re.sub(r" \w*$", "", text[:longest]) + "…"


def mid_sentence(text: str) -> str:
    """A statement or a name as part of a sentence: no full stop, and no needless capital."""
    first, _, rest = text.partition(" ")
    is_title = rest.partition(" ")[0].istitle() and not opens_with_verb(text)
    is_name = first == "I" or first != first.capitalize() or is_title or is_tool(first)
    return (text if is_name else text[0].lower() + text[1:]).rstrip(_STOPS)


def capitalised(name: str) -> str:
    """A topic's name as a heading. A tool keeps its own spelling, such as "dbt"."""
    return name if is_tool(name) else name[:1].upper() + name[1:]


def is_tool(name: str) -> bool:
    term = load_vocabulary().lookup(name)
    return term is not None and term.kind is TermKind.TOOL
