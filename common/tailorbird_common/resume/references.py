"""A closing note on references has no title, so it is read as a line of the last section."""

from collections.abc import Iterable

from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.language.words import detect_language, fold
from tailorbird_common.resume.json_resume import section_title


def is_note_on_references(text: str) -> bool:
    return fold(text).startswith(fold(section_title("references", detect_language(text))))


def last_item_id(lines: Iterable[Line]) -> str:
    """The line that a new one follows, so that the note stays last. Empty if there is none."""
    return next((at.id for at in reversed(list(lines)) if not is_note_on_references(at.text)), "")
