"""Asking the entailment model whether lines show skills, in as few questions as will do."""

from collections.abc import Callable
from typing import TypeVar

from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import Showing, show_skills

Result = TypeVar("Result")

ASSUMED = Showing(is_shown=True, chance=1.0, words="")


class EntailmentBatch:
    """Batches the questions of a search, as the model is far quicker on many at once.

    `ask` assumes a yes to a new question, so the search stops there. `settle` then has the model
    answer all the new ones, and repeats the search until it asks nothing new.
    """

    def __init__(self) -> None:
        self._answers: dict[tuple[Source, str], Showing] = {}
        self._open: list[tuple[Source, str]] = []

    def ask(self, source: Source, skill: str) -> Showing:
        """Only to be called within `settle`."""
        if (source, skill) not in self._answers:
            self._answers[source, skill] = ASSUMED
            self._open.append((source, skill))
        return self._answers[source, skill]

    def settle(self, search: Callable[[], Result]) -> Result:
        while True:
            result = search()
            asked, self._open = self._open, []
            if not asked:
                return result
            self._answers.update(zip(asked, show_skills(asked), strict=True))
