"""How alike the parts of one resume and one job are."""

import numpy as np

from tailorbird_scorer.matching.demand import Demand, Option
from tailorbird_scorer.matching.meaning import (
    ENTRY_TO_JOB,
    LINE_TO_JOB,
    LINE_TO_REQUIREMENT,
    RESUME_TO_JOB,
)
from tailorbird_scorer.matching.profile import Profile
from tailorbird_scorer.matching.standing import LISTED_CREDIT


class Pair:
    """Each figure is from 0 to 1."""

    def __init__(self, profile: Profile, demand: Demand) -> None:
        self.profile, self.demand = profile, demand
        self.trade_fit = RESUME_TO_JOB.credit(float(profile.trade_vector @ demand.trade_vector))
        self.job_fits: list[float] = ENTRY_TO_JOB.credits(
            profile.job_vectors @ demand.trade_vector
        ).tolist()
        # A row for each option, and a column for each passage.
        self.likeness = demand.option_vectors @ profile.line_vectors.T
        self._credits = LINE_TO_REQUIREMENT.credits(self.likeness)
        worth = np.where(profile.is_shown, 1, LISTED_CREDIT)
        self._closeness: list[float] = (self._credits * worth).max(1, initial=0).tolist()
        self._nearest: list[int] = (self.likeness * worth).argmax(1).tolist() if len(worth) else []

    def nearest(self, option: Option) -> tuple[float, int | None]:
        """How close the resume comes to it in meaning, and where."""
        closeness = self._closeness[option.row]
        return closeness, self._nearest[option.row] if closeness else None

    def relevance(self) -> dict[str, float]:
        """How much each line of a body bears on the job, by its id."""
        profile, demand = self.profile, self.demand
        names_a_need = np.zeros(len(profile.passages))
        wanted = demand.term_names & profile.namings.keys()
        names_a_need[[naming.place for name in wanted for naming in profile.namings[name]]] = 1
        signs = (
            LINE_TO_JOB.credits(profile.line_vectors @ demand.trade_vector),
            self._credits.max(0, initial=0),
            names_a_need,
        )
        relevance = np.mean(signs, axis=0).round(3).tolist()
        return {line_id: relevance[place] for line_id, place in profile.bodies}
