"""An export's notices, whose words are in notices.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.progress_pb2 import Notice


def notice(code: str, target_id: str = "", **details: object) -> Notice:
    return Notice(code=code, message=_messages()[code].format(**details), target_id=target_id)


class Obstacle(NamedTuple):
    """What keeps an edit out of the user's own DOCX. `entry` is its entry's name."""

    code: str
    edit: Edit
    entry: str

    def notice(self, *, withdrawn: bool = False) -> Notice:
        template = _messages()["EDIT_WITHDRAWN" if withdrawn else "EDIT_NOT_WRITTEN"]
        message = template.format(entry=self.entry, cause=_messages()[self.code])
        target_id = self.edit.line_id or self.edit.entry_id
        return Notice(code=self.code, message=message, target_id=target_id)


def added_pages(before: int, after: int, *, estimated: bool = False) -> list[Notice]:
    about = "about " if estimated else ""
    return [notice("PAGE_ADDED", before=before, after=after, about=about)] if after > before else []


@cache
def _messages() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
