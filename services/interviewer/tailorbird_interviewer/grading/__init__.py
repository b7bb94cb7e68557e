"""Grades answers with no capable model. README.md says how, and how well."""

from tailorbird_interviewer.grading.answers import grade_against, grade_answer
from tailorbird_interviewer.grading.assessment import Assessment, Flaw, PointResult, Trait
from tailorbird_interviewer.grading.stories import grade_story, grade_telling

__all__ = [
    "Assessment",
    "Flaw",
    "PointResult",
    "Trait",
    "grade_against",
    "grade_answer",
    "grade_story",
    "grade_telling",
    "warm_up",
]


def warm_up() -> None:
    """Load the entailment model and the word lists, so that no answer waits for them."""
    grade_answer("Why rest?", ["休息能恢复体力。"], "I rest to regain my strength.")
    grade_story("What did you do?", "I cut the hedge, mended a gate and painted two fences.")
