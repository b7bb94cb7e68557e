"""Lets a language model mend the reading of a posting, in the posting's own words alone."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from tailorbird.v1.job_pb2 import Job, Requirement, RequirementKind
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.resume_pb2 import Person
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, is_word_edge, split_words
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.requirements import Row, is_duty, key_of, row_name, rows_of
from tailorbird_common.rpc.progress import Reporter
from tailorbird_scorer.posting.sentences import split_posting
from tailorbird_scorer.posting.years import read_years

_LONGEST_QUOTE = 100
_MOST_WORDS_IN_A_NAME = 8
_MAX_TOKENS = 600


class Missed(BaseModel):
    quote: str
    kind: Literal["skill", "degree", "major", "licence", "language", "years", "condition"]
    required: bool = False


class Changes(BaseModel):
    strike: list[int] = []
    required: list[int] = []
    preferred: list[int] = []
    missed: list[Missed]
    title: str = ""
    company: str = ""


async def improve_with_model(job: Job, model: ModelClient, report: Reporter) -> Job:
    """The job with the model's changes; as it was, with a warning, if the model fails."""
    if not model.available(Role.READER):
        return job
    improved = Job()
    improved.CopyFrom(job)
    rows = dict(enumerate((row for row in rows_of(improved.requirements) if not is_duty(row)), 1))
    prompt = Prompt(
        name="analyze_posting",
        role=Role.READER,
        instructions=Path(__file__).with_suffix(".md").read_text(encoding="utf-8"),
        data={
            "posting": job.text,
            "title": job.title,
            "company": job.company,
            "found": [f"{n} {_describe(row, job.language)}" for n, row in rows.items()],
        },
        reply=Changes,
        max_tokens=_MAX_TOKENS,
    )
    try:
        changes = await model.ask(prompt, person=Person(), report=report)
    except ModelFailure as failure:
        report.fell_back("The posting was analysed without the model", failure)
        return job
    _apply(changes, rows, improved)
    improved.maker = MAKER_MODEL
    return improved


def _describe(row: Row, language: str) -> str:
    return f"{row_name(row, language)} ({'required' if row[0].required else 'preferred'})"


def _apply(changes: Changes, rows: dict[int, Row], job: Job) -> None:
    for number, row in rows.items():
        for one in row:
            one.required = number in changes.required or (
                one.required and number not in changes.preferred
            )
    # What it strikes is kept, so that the user can see it and put it back.
    job.struck.extend(
        one for number, row in rows.items() if number in changes.strike for one in row
    )
    for one in job.struck:
        job.requirements.remove(one)
    job.title = _as_written(changes.title, job.text) or job.title
    job.company = _as_written(changes.company, job.text) or job.company
    for missed in changes.missed:
        if (requirement := _ground(missed, job.text)) and _is_new(requirement, job):
            # Ids only ever grow, so a judgement made of the first list still holds.
            requirement.id = f"r{len(job.requirements) + len(job.struck) + 1}"
            job.requirements.append(requirement)


def _ground(missed: Missed, text: str) -> Requirement | None:
    if len(split_words(missed.quote)) > _MOST_WORDS_IN_A_NAME or not analyse(missed.quote).stems:
        return None
    for sentence, _, _ in split_posting(text):
        if quote := _as_written(missed.quote, sentence):
            return Requirement(
                name=quote,
                quote=quote,
                kind=RequirementKind.Value(f"REQUIREMENT_KIND_{missed.kind.upper()}"),
                required=missed.required,
                years=read_years(quote) if missed.kind == "years" else 0,
                sentence=sentence,
            )
    return None


def _as_written(words: str, text: str) -> str:
    """The text's own spelling of those whole words, or nothing."""
    folded, wanted = fold(text), fold(words).strip(" .,;。，；")
    start = folded.find(wanted) if 0 < len(wanted) <= _LONGEST_QUOTE else -1
    while start >= 0:
        end = start + len(wanted)
        if is_word_edge(folded, start) and is_word_edge(folded, end):
            return text[start:end]
        start = folded.find(wanted, end)
    return ""


def _is_new(requirement: Requirement, job: Job) -> bool:
    """Neither the header nor listed already, nor a longer or shorter quote of something that is."""
    quote = requirement.quote
    listed = (one for row in rows_of(job.requirements) if not is_duty(row) for one in row)
    return fold(quote) not in (fold(job.title), fold(job.company)) and not any(
        key_of(other) == key_of(requirement)
        or (
            other.sentence in requirement.sentence
            and (_as_written(quote, other.quote) or _as_written(other.quote, quote))
        )
        for other in listed
    )
