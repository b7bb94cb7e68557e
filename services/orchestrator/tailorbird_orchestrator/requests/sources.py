"""Checking and unpacking the resumes and postings that callers send."""

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.sources import check_size
from tailorbird.v1.document_pb2 import File, Source

_PASTED = "The pasted text"


def name_of(source: Source) -> str:
    if source.HasField("text"):
        return _PASTED
    return source.file.name or source.parts.name or "The file"


def files_of(source: Source) -> list[File]:
    if source.HasField("parts"):
        return list(source.parts.files)
    return [File(name=name_of(source), content=source.file.content or source.text.encode())]


def resume_file(source: Source) -> File:
    if source.HasField("parts"):
        message = f"{name_of(source)} is a folder of files, and a resume must be one file."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    return files_of(source)[0]


def check_source(source: Source, noun: str) -> None:
    if source.document_id:
        return
    if source.WhichOneof("content") in (None, "document_id") or not files_of(source):
        raise TailorbirdError(Reason.BAD_REQUEST, f"The request has no {noun}.")
    for file in files_of(source):
        check_size(file)
