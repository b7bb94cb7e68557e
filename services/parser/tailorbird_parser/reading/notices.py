"""What reading has to tell the user about a file. The sentences are in notices.toml."""

from pathlib import Path

from tailorbird.v1.progress_pb2 import Notice
from tailorbird_common.data_files import read_toml
from tailorbird_parser.reading.source import SourceDocument


def warn(document: SourceDocument, code: str) -> None:
    """Record, once, the warning and the ATS problem that the code stands for."""
    for kind, notices in (("warning", document.notices), ("ats", document.ats_problems)):
        sentence = read_toml(Path(__file__).with_suffix(".toml"))[code].get(kind)
        if sentence and all(notice.code != code for notice in notices):
            notices.append(Notice(code=code, message=sentence.format(name=document.name)))
