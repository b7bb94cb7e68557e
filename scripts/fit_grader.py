"""Fit the grader's four weights to people's grades: python -m scripts.fit_grader GRADED.jsonl

Each line is {"question", "reference", "answer", "human"}. Run it after changing the features. It
prints the whole grader's correlation on questions that the weights were not fitted to.
"""

import sys
from pathlib import Path
from statistics import correlation
from typing import Any

import numpy as np

from benchmarks.grading import read_graded
from tailorbird_interviewer.grading.answers import (
    WEIGHTS_FILE,
    grade_against,
    load_weights,
    split_reference,
)
from tailorbird_interviewer.grading.flaws import parse_answer
from tailorbird_interviewer.grading.parsed_text import parse_cached
from tailorbird_interviewer.grading.word_overlap import Features, measure_overlap

FOLDS = 5

Row = dict[str, Any]


def fit(rows: list[Row]) -> dict[str, float]:
    """Least squares, from the mean of an answer's features to its share of the highest grade."""
    features, grades = [], []
    for row in rows:
        points = [parse_cached(point) for point in split_reference(row["reference"])]
        if (answer := parse_answer(row["answer"])).words:
            overlap = measure_overlap(parse_cached(row["question"]), points, answer)
            features.append([1, *np.mean([each.features for each in overlap], axis=0)])
            grades.append(row["human"])
    weights = np.linalg.lstsq(features, np.array(grades) / max(grades))[0]
    return dict(zip(["base", *Features._fields], weights.tolist(), strict=True))


def cross_validate(rows: list[Row]) -> float:
    questions = list(dict.fromkeys(row["question"] for row in rows))
    ours, theirs = [], []
    for fold in range(FOLDS):
        held_out = set(questions[fold::FOLDS])
        load_weights().update(fit([row for row in rows if row["question"] not in held_out]))
        for row in (row for row in rows if row["question"] in held_out):
            ours.append(grade_against(row["question"], row["reference"], row["answer"]))
            theirs.append(row["human"])
    return correlation(ours, theirs)


def main() -> None:
    rows = read_graded(Path(sys.argv[1]))
    print(f"r {cross_validate(rows):.3f} in {FOLDS} folds, grouped by question")
    lines = ["# Made by scripts/fit_grader.py. grading/README.md credits the data."]
    lines += [f"{name} = {weight:.3f}" for name, weight in fit(rows).items()]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
