"""Reads a candidate's profile for a run or an interview."""

from typing import NamedTuple

from sqlalchemy import Connection

from tailorbird.v1.candidates_pb2 import Candidate
from tailorbird.v1.edit_pb2 import Answer
from tailorbird.v1.orchestrator_pb2 import StoredAnswer
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_orchestrator.profiles import lines
from tailorbird_orchestrator.profiles.answers import answers_for
from tailorbird_orchestrator.store import answers, candidates
from tailorbird_orchestrator.store.schema import Caller


class Profile(NamedTuple):
    candidate: Candidate
    answers: list[StoredAnswer]

    def confirmed(self, resume: Resume) -> list[Answer]:
        """What they have answered and added, under this resume's ids."""
        given = answers_for(self.candidate, resume, self.answers)
        return [
            *given,
            *lines.confirmed_items(self.candidate),
            *lines.citable_lines(self.candidate, resume),
        ]


def read_profile(db: Connection, caller: Caller, candidate_id: str) -> Profile:
    """An empty one, for a candidate who has been deleted."""
    record = candidates.find(db, caller, candidate_id)
    candidate = record.candidate if record else Candidate()
    return Profile(candidate, answers.find(db, caller, candidate_id))
