"""Deletes the plainest filler. No other word changes its form or its place."""

import re
from collections.abc import Iterator
from functools import cache

from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.phrases import capitalised, read_table
from tailorbird_rewriter.editing.working_copy import Change, WorkingCopy


def trim_filler(working: WorkingCopy) -> Iterator[Change]:
    for entry in working.editable(EXPERIENCE):
        for line in entry.body:
            if (text := without_filler(line.text)) != line.text:
                yield Change("filler", entry.id, working.phrases.say("why.filler"), line.id, text)


def without_filler(text: str) -> str:
    trimmed = text
    for pattern, left in _filler():
        trimmed = pattern.sub(left, trimmed)
    return capitalised(trimmed) if text[:1].isupper() else trimmed


@cache
def _filler() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), left) for pattern, left in read_table("wording")["filler"]]
