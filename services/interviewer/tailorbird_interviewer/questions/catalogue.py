"""Every stock question in one shape: the bank's, the code questions and the templates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tailorbird.v1.interview_pb2 import Turn, TurnKind
from tailorbird_common.language.words import Language, fold
from tailorbird_interviewer.bank import BankArea, Wording, load_areas, load_bank
from tailorbird_interviewer.coding import load_code_questions
from tailorbird_interviewer.data_files import any_of, load_table
from tailorbird_interviewer.grading import Trait

LANGUAGES: tuple[Language, ...] = ("en", "zh")
CODE_AREA = BankArea("code", {"en": "Coding", "zh": "编程"}, for_programmers=True, titles=())
_STORY = (Trait.EXAMPLE, Trait.OWN_PART, Trait.RESULT)


@dataclass(frozen=True, eq=False)
class Stock:
    """A question. One with `traits` asks for the candidate's own account, which needs them."""

    id: str
    kind: TurnKind.ValueType
    level: int
    wording: Mapping[str, Wording]
    terms: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    is_template: bool = False
    starter_code: str = ""


@dataclass(frozen=True, eq=False)
class Subject:
    """A topic that has stock questions of its own."""

    name: Mapping[str, str]
    area: BankArea
    questions: list[Stock] = field(default_factory=list)


@dataclass(frozen=True)
class Ability:
    """What a resume's line shows, such as a measured result, and the questions that it invites."""

    name: Mapping[str, str]
    cues: re.Pattern[str]
    questions: Sequence[Stock]


@cache
def load_subjects() -> Sequence[Subject]:
    grouped: dict[tuple[str, str], Subject] = {}
    for area, stock in [*_from_bank(), *_from_coding(), *_for_any_job()]:
        name: dict[str, str] = {language: stock.wording[language].topic for language in LANGUAGES}
        grouped.setdefault((area.id, name["en"]), Subject(name, area)).questions.append(stock)
    return list(grouped.values())


@cache
def templates(family: str) -> Sequence[Stock]:
    return _read_templates(family, load_table("templates")[family])


@cache
def load_abilities() -> Sequence[Ability]:
    return [
        Ability(entry["name"], any_of(entry["cues"]), _read_templates(key, entry["questions"]))
        for key, entry in load_table("abilities").items()
    ]


def find_ability(line: str) -> Ability:
    return next(ability for ability in load_abilities() if ability.cues.search(fold(line)))


@cache
def stock_by_id() -> Mapping[str, Stock]:
    groups = [
        *(subject.questions for subject in load_subjects()),
        *(ability.questions for ability in load_abilities()),
        *map(templates, load_table("templates")),
    ]
    return {stock.id: stock for group in groups for stock in group}


def stock_wording(turn: Turn) -> Wording | None:
    """The wording that was asked, unless a model or an upgrade has changed its key points."""
    stock, points = stock_by_id().get(turn.rubric.source_id), tuple(turn.rubric.key_points)
    wordings = stock.wording.values() if stock else ()
    return next((each for each in wordings if each.key_points == points), None)


def kind_name(kind: TurnKind.ValueType) -> str:
    return TurnKind.Name(kind).removeprefix("TURN_KIND_").lower()


def _kind(name: str) -> TurnKind.ValueType:
    return TurnKind.Value(f"TURN_KIND_{name.upper()}")


def _from_bank() -> Iterator[tuple[BankArea, Stock]]:
    for each in load_bank():
        traits = _STORY if each.kind == "behaviour" else ()
        stock = Stock(each.id, _kind(each.kind), each.level, each.wording, each.terms, traits)
        yield load_areas()[each.area], stock


def _from_coding() -> Iterator[tuple[BankArea, Stock]]:
    for each in load_code_questions():
        wording: dict[str, Wording] = {}
        for language in LANGUAGES:
            words = each.wording[language]
            text = each.prompt(language)
            wording[language] = Wording(words.topic, text, words.hint, words.key_points, ())
        kind, starter = TurnKind.TURN_KIND_CODE, f"{each.signature}\n    "
        yield CODE_AREA, Stock(each.id, kind, each.level, wording, each.terms, starter_code=starter)


def _for_any_job() -> Iterator[tuple[BankArea, Stock]]:
    for key, entry in load_table("any_job").items():
        area = BankArea(key, entry["name"], for_programmers=False, titles=())
        for number, topic in enumerate(entry["topics"], 1):
            yield area, _read_row(f"{key}.{number}", topic["question"], topic["name"])


def _read_templates(family: str, rows: Sequence[Sequence[Any]]) -> list[Stock]:
    return [_read_row(f"{family}.{number}", row, {}) for number, row in enumerate(rows, 1)]


def _read_row(stock_id: str, row: Sequence[Any], name: Mapping[str, str]) -> Stock:
    kind, level, traits, *texts = row
    [outline] = (at for at in load_table("outlines")["outlines"] if stock_id in at["questions"])
    wording: dict[str, Wording] = {
        language: Wording(name.get(language, ""), text, "", (outline[language],), ())
        for language, text in zip(LANGUAGES, texts, strict=True)
    }
    wanted = tuple(map(Trait, traits.split()))
    return Stock(stock_id, _kind(kind), level, wording, traits=wanted, is_template=not name)
