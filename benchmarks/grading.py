"""How answers are ranked, and how fast: python -m benchmarks.grading [GRADED.jsonl]

The files in answers/ are model-written and model-labelled. Give a file of lines of {"question",
"reference", "answer", "human"} to see also how well the grades agree with people's.
"""

import json
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import correlation, fmean, median
from typing import Any, NamedTuple

from tailorbird_interviewer.bank import load_bank
from tailorbird_interviewer.coding import load_code_questions, run_cases
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.grading import (
    Assessment,
    Flaw,
    grade_against,
    grade_answer,
    grade_story,
    warm_up,
)
from tailorbird_interviewer.questions.catalogue import stock_by_id

FOLDER = Path(__file__).with_name("answers")
WRITTEN_KINDS = ("strong", "partial", "vague", "keywords")
WEAK_KINDS = ("vague", "keywords", "off topic")

Grades = dict[str, Assessment]


class Case(NamedTuple):
    group: str
    grade: Callable[..., Assessment]
    answers: dict[str, str]

    def grades(self) -> Grades:
        return {kind: self.grade(answer=answer) for kind, answer in self.answers.items()}


def read_cases(name: str) -> Iterator[Case]:
    file = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    bank = {question.id: question for question in load_bank()}
    for row, answers in _with_answers(file["answers"]):
        for language, wording in bank[row["id"]].wording.items():
            group = "same language" if language == row["language"] else "across languages"
            yield Case(group, partial(grade_answer, wording.text, wording.key_points), answers)
    for row, answers in _with_answers(file["stories"]):
        grade = partial(grade_story, row["question"], context=row.get("context", ""))
        yield Case("stories", grade, answers | {"off topic": row["off_topic"]})


def _with_answers(rows: list[dict[str, str]]) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
    """The strong answer from two rows back, which is in the same language, is off the topic."""
    for index, row in enumerate(rows):
        answers = {kind: row[kind] for kind in WRITTEN_KINDS}
        yield row, answers | {"off topic": rows[index - 2]["strong"]}


def is_ranked_rightly(grades: Grades) -> bool:
    """The strong answer comes first, and the partial one beats the vague and the off-topic."""
    strong, *others = (grades[kind].score for kind in ("strong", "partial", *WEAK_KINDS))
    empty = max(grades["vague"].score, grades["off topic"].score)
    return strong > max(others) and grades["partial"].score > empty


def read_graded(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure_ranking(name: str) -> None:
    cases = list(read_cases(name))
    for group in sorted({case.group for case in cases}):
        graded = [case.grades() for case in cases if case.group == group]
        print(f"{name}, {group}: {sum(map(is_ranked_rightly, graded))} of {len(graded)} in order")
        for kind in graded[0]:
            scores = [grades[kind].score for grades in graded]
            print(f"  {kind:10} median {median(scores):3.0f}, {min(scores)} to {max(scores)}")


def measure_stances() -> None:
    file = tomllib.loads((FOLDER / "stances.toml").read_text(encoding="utf-8"))
    right, wrong, astray = (
        [grade_answer(row["question"], row["points"], row[kind]).score for row in file["answers"]]
        for kind in ("right", "wrong", "off_topic")
    )
    print(
        f"right outscores wrong {fmean(a > b for a in right for b in wrong):.0%}; "
        f"wrong or off topic under 40: {sum(s < 40 for s in wrong + astray)} of {2 * len(wrong)}; "
        f"right at 60 or more: {sum(s >= 60 for s in right)} of {len(right)}"
    )
    stories = file["stories"]
    for name, shift in (("its own", 0), ("another", 1), ("a third", 3)):
        refused = doubted = 0
        for index, row in enumerate(stories):
            stock = stock_by_id()[stories[index - shift]["id"]]
            gist = load_table("gists")[stock.id]
            graded = grade_story(stock.wording["en"].text, row["story"], gist=gist)
            refused += Flaw.OFF_TOPIC in graded.flaws
            doubted += graded.may_be_off_topic
        print(f"{len(stories)} stories on {name} question: {refused} refused, {doubted} queried")


def median_milliseconds(clock: Callable[[], float], calls: list[partial[Any]]) -> float:
    def timed(call: partial[Any]) -> float:
        started = clock()
        call()
        return 1000 * (clock() - started)

    return median(map(timed, calls))


def main() -> None:
    warm_up()
    answers = [partial(case.grade, answer=case.answers["strong"]) for case in read_cases("unseen")]
    print(f"a strong answer: {median_milliseconds(time.process_time, answers):.1f} ms of CPU")
    runs = [partial(run_cases, each.id, each.solution) for each in load_code_questions()]
    print(f"a code answer: {median_milliseconds(time.perf_counter, runs):.1f} ms")
    measure_stances()
    measure_ranking("fitted")
    measure_ranking("unseen")
    for path in map(Path, sys.argv[1:]):
        rows = read_graded(path)
        ours = [grade_against(row["question"], row["reference"], row["answer"]) for row in rows]
        print(f"{path.name}: r {correlation(ours, [row['human'] for row in rows]):.3f}")


if __name__ == "__main__":
    main()
