"""Which of a posting's requirements make a sensible question."""

from tailorbird.v1.job_pb2 import Requirement, RequirementKind
from tailorbird_common.language.verbs import first_word, is_present
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import has_chinese
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.phrases import excerpt
from tailorbird_interviewer.dialogue.tone import is_professional

LONGEST_NAME = 90

FAMILIES = {
    RequirementKind.REQUIREMENT_KIND_SKILL: "skill",
    RequirementKind.REQUIREMENT_KIND_SOFT_SKILL: "soft",
    RequirementKind.REQUIREMENT_KIND_DUTY: "duty",
}
"""The templates for each kind. The other kinds, such as a degree, are held or not."""

_COUNTED = (RequirementKind.REQUIREMENT_KIND_DEGREE, RequirementKind.REQUIREMENT_KIND_YEARS)


def is_askable(requirement: Requirement) -> bool:
    """A posting's scraps and small print may cost a score little, but must not be read out."""
    name = requirement.name
    if not is_professional(name) or cue("small_print").search(name):
        return False
    if requirement.kind == RequirementKind.REQUIREMENT_KIND_DUTY:
        is_task = has_chinese(name) or is_present(first_word(name)) or cue("task").match(name)
        return bool(is_task) and not excerpt(name, LONGEST_NAME).endswith("…")
    is_name = has_chinese(name) or not name.islower()
    return requirement.kind in _COUNTED or is_name or is_known(name)


def is_office_tool(name: str) -> bool:
    """Most jobs use one, and few interviews ask about it."""
    term = load_vocabulary().lookup(name)
    return bool(cue("office_tool").search(term.name if term else name))


def is_known(name: str) -> bool:
    return load_vocabulary().lookup(name) is not None
