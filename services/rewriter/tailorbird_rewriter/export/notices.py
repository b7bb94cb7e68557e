"""An export's notices, whose words are in notices.toml."""

from pathlib import Path

from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.data_files import read_toml
from tailorbird_common.resume.edits import final_text
from tailorbird_rewriter.export.wording import WORDING

_MESSAGES = read_toml(Path(__file__).with_suffix(".toml"))
_LONGEST_QUOTE = 24
_SHORTEST_LINE = 10


def notice(code: str, target_id: str = "", particulars: str = "", **details: object) -> Notice:
    message = _MESSAGES[code].format(**details)
    return Notice(code=code, message=message, target_id=target_id, particulars=particulars)


def not_written(code: str, edit: Edit, entry: str, language: str, room: int = 0) -> Notice:
    """Why the user's own DOCX cannot hold an edit, and what to do. `room` is in characters."""
    words = WORDING.of(language)["unwritten"]
    text = final_text(edit) or edit.before
    quote = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE].rstrip()}…"
    what = words.get(edit.entry_id) or words["line" if text else "order"]
    remedy = "make_room" if code == "EDIT_DOES_NOT_FIT" else "by_hand"
    message = words["message"].format(
        what=what.format(entry=entry, quote=quote),
        cause=words[code],
        remedy=words["shorten" if room >= _SHORTEST_LINE else remedy].format(room=room - room % 5),
    )
    return Notice(code=code, message=message, target_id=edit.line_id or edit.entry_id)


def added_pages(before: int, after: int, *, estimated: bool = False) -> list[Notice]:
    about = "about " if estimated else ""
    pages = f"{before} → {'≈' * estimated}{after}"
    added = notice("PAGE_ADDED", particulars=pages, before=before, after=after, about=about)
    return [added] if after > before else []
