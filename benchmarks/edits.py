"""How much the rules change with no model, and what it does to the score.

python -m benchmarks.edits RESUME JOB [RESUME JOB ...]
"""

import asyncio
import sys
import time
from datetime import date
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.rewriter_pb2 import ComposeRequest, Tailoring
from tailorbird_common.model import ModelClient
from tailorbird_common.progress import Reporter
from tailorbird_common.resume.edits import live_edits
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_common.settings import Settings
from tailorbird_parser.reading import read_file
from tailorbird_parser.structure import build_resume
from tailorbird_rewriter.editing import compose
from tailorbird_rewriter.editing.rules import apply_rules
from tailorbird_rewriter.editing.workbench import SKILLS, SUMMARY, Workbench
from tailorbird_scorer.matching import score_match
from tailorbird_scorer.posting import analyze_posting


class Outcome(NamedTuple):
    edits: int
    summary: bool
    skills: bool
    bullets: int
    gain: float
    seconds: float


def tailor(resume_file: Path, job_file: Path) -> Outcome:
    resume = build_resume(read_file(File(name=resume_file.name, content=resume_file.read_bytes())))
    job = analyze_posting(job_file.name, job_file.read_text(encoding="utf-8"))
    before = score_match(resume, job, date.today())
    tailoring = Tailoring(resume=resume, job=job, match=before)

    started = time.process_time()
    bench = Workbench(tailoring)
    apply_rules(bench)
    tailoring.edits.extend(bench.made)
    no_model = ModelClient(Settings(model="", writer_model=""))
    finished = asyncio.run(compose(ComposeRequest(tailoring=tailoring), no_model, Reporter()))
    tailoring.edits.extend(finished.edits)
    seconds = time.process_time() - started

    bench, edits = Workbench(tailoring), live_edits(tailoring.edits)
    reworded = [bench.place(edit.entry_id)[0].kind for edit in edits if edit.after]
    return Outcome(
        edits=len(edits),
        summary=any(kind in SUMMARY for kind in reworded),
        skills=any(kind in SKILLS for kind in reworded),
        bullets=sum(kind in EXPERIENCE for kind in reworded),
        gain=score_match(bench.resume, job, date.today()).score - before.score,
        seconds=seconds,
    )


def main() -> None:
    files = [Path(name) for name in sys.argv[1:]]
    if not files or len(files) % 2:
        sys.exit(__doc__)
    outcomes = list(map(tailor, files[::2], files[1::2]))
    counts = {
        "pairs": len(outcomes),
        "any edit": sum(each.edits > 0 for each in outcomes),
        "summary changed": sum(each.summary for each in outcomes),
        "skills changed": sum(each.skills for each in outcomes),
        "three bullets reworded": sum(each.bullets >= 3 for each in outcomes),
        "score rose": sum(each.gain > 0 for each in outcomes),
        "score fell": sum(each.gain < 0 for each in outcomes),
        "median CPU ms": round(1000 * median(each.seconds for each in outcomes)),
    }
    for name, count in counts.items():
        print(f"{name:24}{count}")


if __name__ == "__main__":
    main()
