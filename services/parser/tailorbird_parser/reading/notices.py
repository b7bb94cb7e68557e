"""What reading has to tell the user about a file. The sentences are in notices.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from tailorbird.v1.progress_pb2 import Notice
from tailorbird_parser.reading.source import SourceDocument


def warn(document: SourceDocument, code: str) -> None:
    """Record, once, the warning and the ATS problem that the code stands for."""
    for kind, notices in (("warning", document.notices), ("ats", document.ats_problems)):
        sentence = _sentences()[code].get(kind)
        if sentence and all(notice.code != code for notice in notices):
            notices.append(Notice(code=code, message=sentence.format(name=document.name)))


@cache
def _sentences() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("notices.toml").read_text(encoding="utf-8"))
