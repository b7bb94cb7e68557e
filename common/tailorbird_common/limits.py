"""How much a request, a resume and a posting may hold. docs/commands.md lists the limits.

They apply where something comes in, so whatever is already stored still opens.
"""

import asyncio
from collections.abc import Iterator

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.sources import MAX_FILE_BYTES
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.resume.walk import all_lines

MAX_RESUME_LINES = 2_000
MAX_LINE_CHARACTERS = 10_000
MAX_POSTING_CHARACTERS = 100_000
MAX_REQUIREMENTS = 500
MAX_NAME_CHARACTERS = 1_000
MAX_LINK_CHARACTERS = 4_000
MAX_POSTING_FILES = 50
MAX_BATCH = 10_000
# For each text and each list of a request that has no limit of its own.
MAX_TEXT_CHARACTERS = 100_000
MAX_ITEMS = 2_000

_FIELD_LIMITS = {
    "File.name": MAX_NAME_CHARACTERS,
    "FileList.name": MAX_NAME_CHARACTERS,
    "FileList.files": MAX_POSTING_FILES,
    "RunOptions.candidate_id": MAX_NAME_CHARACTERS,
    "Source.link": MAX_LINK_CHARACTERS,
    "Source.text": MAX_FILE_BYTES,
    "CompareRequest.resumes": MAX_BATCH,
    "CompareRequest.jobs": MAX_BATCH,
    "VerifyRequest.claims": MAX_BATCH,
    "GradeAnswersRequest.answers": MAX_BATCH,
}
_MESSAGES_AT_A_TIME = 500


def check_resume(name: str, resume: Resume) -> None:
    lengths = [len(line.text) for line in all_lines(resume)]
    _check(name, len(lengths), MAX_RESUME_LINES, "lines")
    _check(name, max(lengths, default=0), MAX_LINE_CHARACTERS, "characters in one line")


def check_posting(name: str, text: str) -> None:
    _check(name, len(text), MAX_POSTING_CHARACTERS, "characters")


def check_job(name: str, job: Job) -> None:
    _check(name, len(job.requirements), MAX_REQUIREMENTS, "requirements")


async def check_request(request: Message) -> None:
    """Every text and list in it, at any depth, so that a new field is limited from the start."""
    # Unknown fields would be stored and sent back, with no limit.
    request.DiscardUnknownFields()
    waiting, checked = [request], 0
    while waiting:
        waiting += _check_fields(waiting.pop())
        checked += 1
        if not checked % _MESSAGES_AT_A_TIME:
            await asyncio.sleep(0)


def _check_fields(message: Message) -> Iterator[Message]:
    """Checks its own fields, and yields the messages inside it for the caller to check."""
    for field, value in message.ListFields():
        name = f"{message.DESCRIPTOR.name}.{field.name}"
        values = [value]
        if field.is_repeated:
            _check_field(name, len(value), MAX_ITEMS, "items")
            values = value.values() if hasattr(value, "values") else value
        if field.type in (FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_MESSAGE):
            for one in values:
                if isinstance(one, str):
                    _check_field(name, len(one), MAX_TEXT_CHARACTERS, "characters")
                elif isinstance(one, Message):
                    yield one
    if isinstance(message, Resume):
        check_resume("A resume", message)
    elif isinstance(message, Job):
        check_job("A posting", message)


def _check_field(name: str, count: int, default: int, unit: str) -> None:
    _check(name, count, _FIELD_LIMITS.get(name, default), unit, Reason.BAD_REQUEST)


def _check(
    name: str, count: int, limit: int, unit: str, reason: Reason = Reason.FILE_TOO_LARGE
) -> None:
    if count > limit:
        # An error's message has a maximum length, so a long name must not push the limit out.
        message = f"{name[-200:]} has {count:,} {unit}, and the limit is {limit:,}."
        raise TailorbirdError(reason, message)
