"""How much a run with no model changes, and what that does to the score.

python -m benchmarks.edits [RESUME JOB ...]

With no arguments, it runs the pairs of tests/rewriter/editing/pairs.
"""

import os
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tailorbird.sources import to_source
from tailorbird.v1.run_pb2 import Run
from tailorbird_cli.connection import connect
from tailorbird_common.resume.edits import applied_edits, apply_edits
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_rewriter.editing.working_copy import SKILLS

PAIRS = Path(__file__).parents[1] / "tests" / "rewriter" / "editing" / "pairs"
ADVICE = (
    "weak_opener",
    "no_result",
    "mixed_tenses",
    "stale_objective",
    "stray_characters",
    "long_skills_list",
)


def outcome(run: Run) -> dict[str, bool]:
    edits = applied_edits(run.result.edits)
    tailored = apply_edits(run.result.resume, edits)
    kinds = {entry.id: section.kind for section, entry in all_entries(tailored)}
    changed = {kinds[each.entry_id] for each in edits}
    return {
        "pairs": True,
        "any edit": bool(edits),
        "skills changed": not changed.isdisjoint(SKILLS),
        "experience changed": not changed.isdisjoint(EXPERIENCE),
        "advice on a line": any(each.rule in ADVICE for each in run.result.advice.suggestions),
        "score rose": run.score_after > run.score_before,
        "score fell": run.score_after < run.score_before,
    }


def main() -> None:
    ours = [path for resume in PAIRS.glob("*.md") for path in (resume, resume.with_suffix(".txt"))]
    files = [Path(name) for name in sys.argv[1:]] or ours
    if len(files) % 2:
        sys.exit(__doc__)
    counts: Counter[str] = Counter()
    with TemporaryDirectory() as home:
        for name in ("TAILORBIRD_MODEL", "TAILORBIRD_WRITER_MODEL", "TAILORBIRD_TARGET"):
            os.environ.pop(name, None)
        os.environ["TAILORBIRD_HOME"] = home
        with connect() as client:
            for resume, job in zip(files[::2], files[1::2], strict=True):
                run = client.start(to_source(resume), to_source(job)).result()
                counts.update({name: int(is_so) for name, is_so in outcome(run).items()})
    for name, count in counts.items():
        print(f"{name:24}{count}")


if __name__ == "__main__":
    main()
