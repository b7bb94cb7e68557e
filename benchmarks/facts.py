"""How well and how fast rewrites are checked: python -m benchmarks.facts [FILE...]

Each line of a file is {"source", "evidence", "rewrite", "supported", "kind"}. The files in
rewrites/ are model-written and model-labelled. The check's word lists, rules and weights were
fitted to fitted.jsonl, and to nothing in unseen.jsonl.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from tailorbird_common.language.words import detect_language
from tailorbird_rewriter.facts import check_claim

FOLDER = Path(__file__).with_name("rewrites")


class Case(NamedTuple):
    source: str
    evidence: list[str]
    rewrite: str
    supported: bool
    kind: str


def read_cases(path: Path) -> list[Case]:
    rows: list[dict[str, Any]] = list(map(json.loads, path.read_text("utf-8").splitlines()))
    return [Case(*(row[name] for name in Case._fields)) for row in rows]


def measure(path: Path) -> None:
    right, total, seconds = Counter[tuple[bool, str]](), Counter[tuple[bool, str]](), []
    for case in read_cases(path):
        started = time.process_time()
        is_passed = not check_claim(case.source, case.rewrite, case.evidence)
        seconds.append(time.process_time() - started)
        for group in ("all", f"in {detect_language(case.source)}", case.kind):
            total[case.supported, group] += 1
            right[case.supported, group] += is_passed == case.supported
    print(f"{path.name}: a check takes {1000 * median(seconds):.1f} ms of CPU (median)")
    for key in sorted(total, key=lambda key: (key[0], -total[key], key[1])):
        verdict = "honest passed" if key[0] else "fabrications stopped"
        share = f"{right[key]}/{total[key]} ({right[key] / total[key]:.0%})"
        print(f"  {verdict:21} {key[1]:15} {share}")


if __name__ == "__main__":
    for file in [Path(name) for name in sys.argv[1:]] or sorted(FOLDER.glob("*.jsonl")):
        measure(file)
