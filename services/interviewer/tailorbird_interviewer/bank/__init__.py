"""The question bank: one TOML file for each area. README.md says how to add a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.words import Language

Kind = Literal["knowledge", "behaviour", "design"]


@dataclass(frozen=True)
class BankArea:
    """A field that questions are drawn from. With no `titles`, it suits every job."""

    id: str
    name: Mapping[str, str] = field(hash=False)
    for_programmers: bool
    titles: tuple[str, ...]


@dataclass(frozen=True)
class Wording:
    """A question in one language. `follow_ups[n]` asks for `key_points[n]`."""

    topic: str
    text: str
    hint: str
    key_points: tuple[str, ...]
    follow_ups: tuple[str, ...]
    mistakes: tuple[str, ...] = ()


@dataclass(frozen=True)
class BankQuestion:
    """`level` runs from 1 to 3. `terms` are the names that find it: its own, then its area's."""

    id: str
    area: str
    for_programmers: bool
    kind: Kind
    level: int
    terms: tuple[str, ...]
    wording: Mapping[str, Wording] = field(hash=False)


@cache
def load_areas() -> Mapping[str, BankArea]:
    """The areas by id, which is the name of the file and what `BankQuestion.area` holds."""
    return {name: _read_area(name, file["area"]) for name, file in _read_files().items()}


@cache
def load_bank() -> Sequence[BankQuestion]:
    return tuple(
        _read_question(name, file["area"], key, entry)
        for name, file in _read_files().items()
        for key, entry in file["questions"].items()
    )


@cache
def _read_files() -> dict[str, dict[str, Any]]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem: read_toml(path) for path in paths}


def _read_area(name: str, area: dict[str, Any]) -> BankArea:
    return BankArea(name, area["name"], area["for_programmers"], tuple(area["titles"]))


def _read_question(
    area_id: str, area: dict[str, Any], key: str, entry: dict[str, Any]
) -> BankQuestion:
    return BankQuestion(
        id=f"{area_id}.{key}",
        area=area_id,
        for_programmers=area["for_programmers"],
        kind=entry.get("kind", "knowledge"),
        level=entry["level"],
        terms=tuple(dict.fromkeys(entry["terms"] + area.get("terms", []))),
        wording={language: _read_wording(entry[language]) for language in get_args(Language)},
    )


def _read_wording(entry: dict[str, Any]) -> Wording:
    key_points, follow_ups = zip(*entry["points"], strict=True)
    mistakes = tuple(entry.get("mistakes", ()))
    return Wording(entry["topic"], entry["text"], entry["hint"], key_points, follow_ups, mistakes)
