"""Made-up inputs of any size, for benchmarks/breadth.py. Each seed gives other texts."""

import json
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import sqlalchemy as sa

from benchmarks.resumes.layouts import Paragraph
from benchmarks.resumes.people import load
from benchmarks.resumes.writers import write_docx, write_typst
from scripts.entailment.rows import read_file
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_orchestrator.store import schema
from tailorbird_orchestrator.store.connections import SQLITE_FILE

_REWRITES = Path(__file__).parent.parent / "training" / "entailment" / "rewrites"
_JOBS_A_PAGE = 6
_BULLETS_A_JOB = 5


@dataclass(frozen=True)
class Size:
    pages: int
    postings: int
    stored_runs: int
    questions: int
    # Of a file for `verify --pairs`, and of one for `grade`.
    rows: int


@dataclass(frozen=True)
class Inputs:
    folder: Path
    size: Size
    pdf: Path
    docx: Path
    postings: list[Path]
    claims: Path
    answers: Path
    replies: list[str]


def make_inputs(folder: Path, size: Size, seed: str) -> Inputs:
    random = Random(seed)
    folder.mkdir(parents=True)

    def write(name: str, content: bytes) -> Path:
        (folder / name).write_bytes(content)
        return folder / name

    def write_rows(name: str, rows: list[dict[str, str]]) -> Path:
        return write(name, "\n".join(map(json.dumps, rows)).encode())

    claims = random.sample(_claims(), size.rows)
    answers = [
        {"id": row["id"], "question": "Why?", "reference": row["source"], "answer": row["rewrite"]}
        for row in claims
    ]
    return Inputs(
        folder,
        size,
        pdf=write("cv.pdf", write_typst(_cv(random, size.pages))),
        docx=write("cv.docx", write_docx(_cv(random, size.pages))),
        postings=[write(f"job{n}.txt", _posting(random).encode()) for n in range(size.postings)],
        claims=write_rows("claims.jsonl", claims),
        answers=write_rows("answers.jsonl", answers),
        # Enough for every follow-up.
        replies=[" ".join(random.sample(_bullets(), 4)) for _ in range(5 * size.questions)],
    )


def copy_run(home: Path, run_id: str, copies: int) -> None:
    """Store a finished run again and again under new ids, with all its rows."""
    engine = sa.create_engine(f"sqlite:///{home / SQLITE_FILE}")
    with engine.begin() as db:
        row = db.execute(schema.runs.select().where(schema.runs.c.id == run_id)).mappings().one()
        parts = [table for table in schema.metadata.sorted_tables if _is_part_of_run(table)]
        copying = [_copying(table, run_id) for table in parts]
        for age in range(1, copies + 1):
            row["run"].id = new_id = uuid.uuid4().hex[: len(run_id)]
            own = {"id": new_id, "request_key": None, "create_micros": row["create_micros"] - age}
            db.execute(schema.runs.insert(), {**row, **own})
            for statement in copying:
                db.execute(statement, {"new_id": new_id})
    engine.dispose()


def _is_part_of_run(table: sa.Table) -> bool:
    return any(key.parent.primary_key and key.references(schema.runs) for key in table.foreign_keys)


def _copying(table: sa.Table, run_id: str) -> sa.Insert:
    columns = [sa.bindparam("new_id") if at.name == "run_id" else at for at in table.c]
    rows = sa.select(*columns).where(table.c.run_id == run_id)
    return table.insert().from_select(list(table.c), rows)


def _cv(random: Random, pages: int) -> list[Paragraph]:
    words = load("content")["en"]
    jobs = pages * _JOBS_A_PAGE - 2
    bullets = iter(random.sample(_bullets(), jobs * _BULLETS_A_JOB))
    cv = [
        Paragraph(f"*{random.choice(words['names'])}*", scale=2),
        Paragraph("hello@example.com | (206) 555-0142 | Seattle, WA"),
        _title("Experience"),
    ]
    for job in range(jobs):
        year = 2025 - 40 * job // jobs
        dates = f"Mar {year - random.randint(1, 3)} - Jun {year}"
        cv.append(Paragraph(f"*{random.choice(words['employers'])}*\t{dates}", space_above=8))
        cv.append(Paragraph(f"_{random.choice(words['roles'])}_"))
        cv += [Paragraph(next(bullets), marker="•") for _ in range(_BULLETS_A_JOB)]
    cv += [
        _title("Education"),
        Paragraph(f"*{random.choice(words['schools'])}*\t1980 - 1984"),
        Paragraph(random.choice(words["degrees"])),
        _title("Skills"),
    ]
    return cv + [Paragraph(", ".join(random.sample(_skills(), 8))) for _ in range(pages)]


def _title(text: str) -> Paragraph:
    return Paragraph(f"*{text}*", scale=1.3, space_above=12, ruled=True)


def _posting(random: Random) -> str:
    def wishes(count: int) -> list[str]:
        return [
            "- Experience with {} and {}.".format(*random.sample(_skills(), 2))
            for _ in range(count)
        ]

    return "\n".join(
        [
            random.choice(load("content")["en"]["roles"]),
            "\nWhat you will do",
            *(f"- {_duty(random)}" for _ in range(12)),
            "\nRequirements",
            f"- {random.randint(2, 9)}+ years of experience.",
            *wishes(8),
            "\nNice to have",
            *wishes(4),
        ]
    )


def _duty(random: Random) -> str:
    """Too few words of any bullet for a CV to seem a copy of the posting."""
    openings = (" ".join(bullet.split()[:5]) for bullet in random.sample(_bullets(), 2))
    return ", and ".join(openings)


@cache
def _claims() -> list[dict[str, str]]:
    paths = sorted(_REWRITES.glob("polished-*.txt"))
    rows = (row for path in paths for row in read_file(path) if row.sources[0].text)
    return [
        {"id": str(number), "source": row.sources[0].text, "rewrite": row.claim}
        for number, row in enumerate(rows)
    ]


@cache
def _bullets() -> list[str]:
    texts = (row[name] for row in _claims() for name in ("source", "rewrite"))
    return sorted({text for text in texts if text.isascii() and text.isprintable()})


@cache
def _skills() -> list[str]:
    """Those that the bullets name, so that a CV meets much of a posting."""
    named = (found.term for text in _bullets() for found in load_vocabulary().find(text))
    return sorted({term.name for term in named if term.kind in (TermKind.SKILL, TermKind.TOOL)})
