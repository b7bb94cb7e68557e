"""How alike the parts of one resume and one job are."""

import numpy as np

from tailorbird_scorer.matching.demand import Demand, Option
from tailorbird_scorer.matching.meaning import (
    ENTRY_TO_JOB,
    LINE_TO_JOB,
    LINE_TO_REQUIREMENT,
    RESUME_TO_JOB,
)
from tailorbird_scorer.matching.passages import Passage
from tailorbird_scorer.matching.profile import Profile

_MERE_MENTION = np.float32(0.7)
_NO_WORD_IN_COMMON = 0.55


class Pair:
    """Each figure is from 0 to 1."""

    def __init__(self, profile: Profile, demand: Demand) -> None:
        self.profile, self.demand = profile, demand
        self._is_one_language = profile.resume.language == demand.job.language
        self.trade_fit = float(RESUME_TO_JOB.credits(profile.trade_vector @ demand.trade_vector))
        self.job_fits: list[float] = ENTRY_TO_JOB.credits(
            profile.job_vectors @ demand.trade_vector
        ).tolist()
        # A row for each option, and a column for each passage.
        self.likeness = profile.likeness_to(demand.option_vectors)
        # A title or a list may be about the right thing, but shows less than a bullet does.
        shown = self.likeness * np.where(profile.tells_of_work, np.float32(1), _MERE_MENTION)
        best = LINE_TO_REQUIREMENT.credits(shown.max(1, initial=0))
        self._closeness: list[float] = best.tolist()
        self._nearest: list[int] = shown.argmax(1).tolist() if profile.passages else []

    def nearest(self, option: Option) -> tuple[float, int | None]:
        """How close the resume comes to it in meaning, and where."""
        if not (closeness := self._closeness[option.row]):
            return 0, None
        place = self._nearest[option.row]
        # Two lines of one trade are always somewhat alike, whatever each is about.
        if self._is_one_language and not self._share_a_word(option, self.profile.passages[place]):
            closeness *= _NO_WORD_IN_COMMON
        return closeness, place

    def relevance(self) -> dict[str, float]:
        """How much each line of a body bears on the job, by its id."""
        profile, demand = self.profile, self.demand
        names_a_need = np.zeros(len(profile.passages))
        wanted = demand.term_names & profile.namings.keys()
        names_a_need[[naming.place for name in wanted for naming in profile.namings[name]]] = 1
        signs = (
            LINE_TO_JOB.credits(profile.likeness_to(demand.trade_vector)),
            self.likeness.max(0, initial=0),
            names_a_need,
        )
        relevance = np.mean(signs, axis=0).round(3).tolist()
        return {line_id: relevance[place] for line_id, place in profile.bodies}

    def _share_a_word(self, option: Option, passage: Passage) -> bool:
        return not passage.meaning.isdisjoint(self.demand.meanings[option.row]) or any(
            word.text in option.stems for phrase in passage.phrases for word in phrase
        )
