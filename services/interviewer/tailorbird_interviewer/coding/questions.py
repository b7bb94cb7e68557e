"""The code questions, from the files in `data/`. grading/README.md says how to add one."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from tailorbird_common.data_files import read_toml
from tailorbird_common.language.words import Language

_EXAMPLE_LABEL = {"en": "For example: ", "zh": "例如："}


class Case(NamedTuple):
    """Both as Python: any expressions for the arguments, and a literal for the result."""

    arguments: str
    expected: str


@dataclass(frozen=True)
class CodeWording:
    topic: str
    text: str
    hint: str
    key_points: tuple[str, ...]


@dataclass(frozen=True)
class CodeQuestion:
    """`level` runs from 1 to 3. The first case is the example, and the others are hidden.

    `untested_speed` says that the text states an aim of speed which the cases do not test.
    """

    id: str
    level: int
    terms: tuple[str, ...]
    function: str
    parameters: tuple[str, ...]
    solution: str
    cases: tuple[Case, ...]
    untested_speed: bool
    wording: Mapping[str, CodeWording] = field(hash=False)

    @property
    def signature(self) -> str:
        return self.solution.partition("\n")[0]

    @property
    def example(self) -> str:
        return f"{self.function}({self.cases[0].arguments}) -> {self.cases[0].expected}"

    def prompt(self, language: str) -> str:
        """All that the candidate is shown."""
        example = _EXAMPLE_LABEL[language] + self.example
        return f"{self.wording[language].text}\n\n{self.signature}\n\n{example}"


@cache
def load_code_questions() -> Sequence[CodeQuestion]:
    paths = sorted(Path(__file__).with_name("data").glob("*.toml"))
    files = (read_toml(path) for path in paths)
    return tuple(_read_question(key, entry) for file in files for key, entry in file.items())


def _read_question(key: str, entry: dict[str, Any]) -> CodeQuestion:
    function = cast(ast.FunctionDef, ast.parse(entry["solution"]).body[0])
    return CodeQuestion(
        id=f"code.{key}",
        level=entry["level"],
        terms=(*entry["terms"], "algorithms", "data structures"),
        function=function.name,
        parameters=tuple(parameter.arg for parameter in function.args.args),
        solution=entry["solution"],
        cases=tuple(Case(*case.split(" -> ")) for case in entry["cases"]),
        untested_speed=entry.get("untested_speed", False),
        wording={language: _read_wording(entry[language]) for language in get_args(Language)},
    )


def _read_wording(entry: dict[str, Any]) -> CodeWording:
    return CodeWording(entry["topic"], entry["text"], entry["hint"], tuple(entry["points"]))
