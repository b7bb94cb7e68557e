"""The user's corrections of how a posting was read."""

import re
from collections.abc import Iterable, MutableSequence, Sequence
from contextlib import suppress

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.job_pb2 import Job, JobCorrection, Requirement
from tailorbird_common.requirements import Row, is_duty, key_of, keys_of, rows_by_id, rows_of
from tailorbird_common.resume.typed_text import one_line
from tailorbird_scorer.posting.analysis import read_requirement

_LONGEST_HEADING = 200
_LONGEST_REQUIREMENT = 300
_MOST_CORRECTIONS = 500
_BY_ID = ("strike", "restore", "require", "prefer")


def correct_job(job: Job, corrections: Sequence[JobCorrection], earlier: Job) -> Job:
    """A copy with the corrections of an `earlier` reading, if it has any, and then these."""
    if len(job.corrections) + len(earlier.corrections) + len(corrections) > _MOST_CORRECTIONS:
        raise _refused(f"A posting takes up to {_MOST_CORRECTIONS} corrections.")
    corrected = Job()
    corrected.CopyFrom(job)
    for correction in earlier.corrections:
        # This reading may lack what was struck, or already have what was added.
        with suppress(TailorbirdError):
            _apply(corrected, _carried(correction, earlier, corrected))
    for correction in corrections:
        _apply(corrected, correction)
    return corrected


def _carried(correction: JobCorrection, earlier: Job, job: Job) -> JobCorrection:
    """The same correction under this reading's ids."""
    change = correction.WhichOneof("change")
    if change not in _BY_ID:
        return correction
    keys = keys_of(_row(earlier, getattr(correction, change)))
    alike = [row for row in rows_of(_all(job)) if keys_of(row) <= keys]
    best = max(alike, key=len, default=[Requirement()])
    return JobCorrection(**{change: best[0].id})


def _apply(job: Job, correction: JobCorrection) -> None:
    change = correction.WhichOneof("change")
    if change is None:
        raise _refused("A correction must say what to change.")
    value: str = getattr(correction, change)
    match change:
        case "title" | "company":
            value = one_line(value, change, _LONGEST_HEADING) if value.strip() else ""
            setattr(job, change, value)
        case "strike":
            _move(_row(job, value), job.requirements, job.struck)
        case "restore":
            _move(_row(job, value), job.struck, job.requirements)
        case "require" | "prefer":
            row = _row(job, value)
            if is_duty(row):
                raise _refused("A duty is neither required nor preferred; it can be struck.")
            _set_required(row, required=change == "require")
        case _:
            value = one_line(value, "requirement", _LONGEST_REQUIREMENT)
            _add(job, value, required=change == "add")
    job.corrections.add(**{change: value})


def _add(job: Job, text: str, *, required: bool) -> None:
    counted = set(map(keys_of, rows_of(job.requirements)))
    rows = [row for row in rows_of(_read(text)) if keys_of(row) not in counted]
    if not rows:
        raise _refused("The posting's requirements already have that.")
    for row in rows:
        struck = next((one for one in rows_of(job.struck) if keys_of(one) == keys_of(row)), None)
        _set_required(struck or row, required=required)
        if struck:
            _move(struck, job.struck, job.requirements)
            continue
        group = _unused("g", (one.group for one in _all(job))) if len(row) > 1 else ""
        for one in {key_of(one): one for one in row}.values():
            one.id = _unused("r", (other.id for other in _all(job)))
            one.group, one.sentence, one.added = group, text, True
            job.requirements.append(one)


def _read(text: str) -> list[Requirement]:
    if any(character.isalnum() for character in text):
        with suppress(TailorbirdError):
            return read_requirement(text)
    raise _refused('Name a requirement in words, such as "3 years of payroll".')


def _set_required(row: Row, *, required: bool) -> None:
    for one in row:
        one.required = required


def _move(
    row: Row, source: MutableSequence[Requirement], target: MutableSequence[Requirement]
) -> None:
    """Ids are numbered in the posting's order, so each goes back to its place."""
    for one in [one for one in row if one in source]:
        later = (at for at, other in enumerate(target) if _number(other.id) > _number(one.id))
        target.insert(next(later, len(target)), one)
        source.remove(one)


def _row(job: Job, requirement_id: str) -> Row:
    if row := rows_by_id(_all(job)).get(requirement_id):
        return row
    raise TailorbirdError(Reason.NOT_FOUND, "The posting has no requirement with that id.")


def _all(job: Job) -> list[Requirement]:
    return [*job.requirements, *job.struck]


def _unused(prefix: str, names: Iterable[str]) -> str:
    return f"{prefix}{max(map(_number, names), default=0) + 1}"


def _number(name: str) -> int:
    found = re.search(r"[0-9]{1,9}$", name)
    return int(found[0]) if found else 0


def _refused(message: str) -> TailorbirdError:
    return TailorbirdError(Reason.BAD_REQUEST, message)
