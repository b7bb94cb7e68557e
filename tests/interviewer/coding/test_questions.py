import ast

import pytest

from tailorbird_common.language.words import detect_language
from tailorbird_interviewer.coding import load_code_questions, run_cases

QUESTIONS = load_code_questions()
each_question = pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.id)

# For each question, a plausible slip: some text of the solution, and what replaces it.
SLIPS = {
    "pair-with-sum": ("total - price in seen", "seen.get(total - price)"),
    "drop-repeats": ("dict.fromkeys", "set"),
    "first-unique": ("counts[character] == 1", "character not in text[index + 1 :]"),
    "balanced-brackets": ("return not stack", "return True"),
    "run-lengths": ("end - start", "text.count(text[start])"),
    "palindrome": ("character.isalnum()", "character not in ' ,.?!'"),
    "best-trade": ("min(lowest, price)", "min(prices)"),
    "merge-sorted": (" + left[i:]", ""),
    "batches": ("len(items)", "len(items) - 1"),
    "merge-bookings": ("<= merged[-1][1]", "<= merged[-1][1] + 1"),
    "longest-distinct": ("return best", "return len(set(text))"),
    "first-at-least": ("high = middle", "high = middle - 1"),
    "top-words": ("(-uses[word], word)", "-uses[word]"),
    "rate-limit": ("allowed[-limit]", "allowed[0]"),
    "flatten-settings": ("flatten(value)", "value"),
    "compare-versions": ("[0] * (len(right) - len(left))", "[]"),
    "count-islands": ("(y - 1, x), ", ""),
    "rooms-needed": ("max(most, in_use)", "in_use or most"),
    "cache-misses": ("cached.pop(key)", "pass"),
    "build-rounds": ("if not waiting[task]:", "if task not in ready and waiting[task] >= 0:"),
    "fewest-coins": ("<= amount", "< amount"),
    "edit-distance": ("[i + 1]", "[0]"),
    "stretches-with-sum": ("{0: 1}", "{}"),
    "days-until-higher": ("while", "if"),
    "expand-pattern": ("count * 10 + ", ""),
    "smallest-capacity": ("max(weights)", "1"),
}


def passes_in_real_python(question, code):
    names = {}
    exec(code, names)
    return all(
        eval(f"{question.function}({case.arguments})", names) == ast.literal_eval(case.expected)
        for case in question.cases
    )


def test_there_are_enough_at_every_level():
    assert len({question.id for question in QUESTIONS}) == len(QUESTIONS) >= 24
    assert all(sum(question.level == level for question in QUESTIONS) >= 6 for level in (1, 2, 3))


@each_question
def test_the_solution_passes_in_the_sandbox_and_in_real_python(question):
    run = run_cases(question.id, question.solution)
    assert (run.ran, run.passed, run.failing_call) == (True, len(question.cases), "")
    assert passes_in_real_python(question, question.solution)


@each_question
def test_a_plausible_slip_fails(question):
    slip = SLIPS[question.id.removeprefix("code.")]
    assert not passes_in_real_python(question, question.solution.replace(*slip))


@each_question
def test_returning_the_examples_result_fails(question):
    run = run_cases(question.id, f"{question.signature}\n    return {question.cases[0].expected}")
    assert run.ran and 1 <= run.passed < run.total
    assert run.failing_call and run.expected != run.actual


@each_question
def test_both_languages_are_whole_and_show_no_hidden_case(question):
    assert question.untested_speed == ("Aim for" in question.wording["en"].text)
    for language, wording in question.wording.items():
        assert detect_language(wording.text) == detect_language(wording.hint) == language
        assert wording.topic and len(wording.key_points) >= 3
        prompt = question.prompt(language)
        assert question.signature in prompt and question.example in prompt
        assert not any(f"({case.arguments})" in prompt for case in question.cases[1:])


@each_question
def test_repeating_the_question_passes_nothing(question):
    assert run_cases(question.id, question.prompt("en")).passed == 0
