"""Asking the model how far a resume shows the requirements that code could not prove."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from tailorbird.v1.match_pb2 import Judgement, Judgements
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_scorer.matching.assess import assess_all, is_open_to_judgement
from tailorbird_scorer.matching.citations import TOP_LEVEL
from tailorbird_scorer.matching.lines import ResumeLine
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import Need
from tailorbird_scorer.matching.prepared_resume import PreparedResume

_TOKENS_PER_ROW = 14
_SPARE_TOKENS = 60
_ROW_LENGTH = 3


class Rows(BaseModel):
    rows: list[list[int]]


async def judge_match(
    pair: Pair, requirement_ids: Collection[str], model: ModelClient, report: Reporter
) -> Judgements:
    """Judge those requirements, or all if none is named. If the model fails, none is judged."""
    assessments = await compute(assess_all, pair, {})
    needs = [
        need
        for need, _, _ in filter(is_open_to_judgement, assessments)
        if not requirement_ids or any(at.requirement.id in requirement_ids for at in need.options)
    ]
    lines = _lines_to_judge(pair.resume)
    if not needs or not lines:
        return Judgements()
    prompt = Prompt(
        name="judge",
        role=Role.READER,
        instructions=_instructions(),
        data={
            "posting": pair.job.parsed.text,
            "today": pair.resume.today.isoformat()[: len("YYYY-MM")],
            "requirements": _numbered([need.name for need in needs]),
            "resume": _numbered([" ".join(line.text.split()) for line in lines]),
        },
        reply=Rows,
        max_tokens=_SPARE_TOKENS + _TOKENS_PER_ROW * len(needs),
    )
    try:
        reply = await model.ask(
            prompt,
            person=pair.resume.parsed.person,
            report=report,
            check=lambda reply: _read_rows(reply, needs, lines),
        )
    except ModelFailure as failure:
        report.fell_back("The match was scored without the model", failure)
        return Judgements()
    return _read_rows(reply, needs, lines)


@cache
def _instructions() -> str:
    return Path(__file__).with_name("judge.md").read_text(encoding="utf-8").strip()


def _numbered(texts: list[str]) -> list[str]:
    return [f"{number} {text}" for number, text in enumerate(texts, 1)]


def _lines_to_judge(resume: PreparedResume) -> list[ResumeLine]:
    """In reading order. Personal details, employers' names and referees are blank by now."""
    lines = (line for _, entry in all_entries(resume.parsed) for line in resume.lines_of(entry))
    return [line for line in lines if line.text.strip()]


def _read_rows(reply: Rows, needs: list[Need], lines: list[ResumeLine]) -> Judgements:
    """Raises ValueError, with what the model should mend."""
    if any(len(row) != _ROW_LENGTH for row in reply.rows):
        raise ValueError("each row must be [requirement, level, line]")
    rows = sorted(reply.rows)
    if [number for number, _, _ in rows] != list(range(1, len(needs) + 1)):
        raise ValueError(f"there must be one row for each requirement from 1 to {len(needs)}")
    judgements = []
    for need, (number, level, line) in zip(needs, rows, strict=True):
        if not 0 <= level <= TOP_LEVEL:
            raise ValueError(f"the level of requirement {number} must be from 0 to {TOP_LEVEL}")
        if level and not 1 <= line <= len(lines):
            raise ValueError(f"requirement {number} must cite a line from 1 to {len(lines)}")
        line_id = lines[line - 1].line_id if level else ""
        requirement_id = need.options[0].requirement.id
        judgements.append(Judgement(requirement_id=requirement_id, level=level, line_id=line_id))
    return Judgements(judgements=judgements)
