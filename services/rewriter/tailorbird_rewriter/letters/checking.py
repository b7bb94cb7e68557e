"""Gives each sentence of a letter its verdict, by what it and the sentences before it say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tailorbird.v1.edit_pb2 import Finding, Verdict
from tailorbird.v1.letters_pb2 import LetterSentence
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, has_chinese
from tailorbird_rewriter.editing.phrases import uncapitalised
from tailorbird_rewriter.facts import check_readable, finding, verdict_of, with_true_reasons
from tailorbird_rewriter.letters.claims import (
    THERE,
    ClaimCheck,
    check_candidate_claim,
    check_employer_claim,
    is_users_own,
)
from tailorbird_rewriter.letters.confirmed import confirmed_before
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.sentences import BLANK, COLONS
from tailorbird_rewriter.letters.statements import About, Statement, split_statements
from tailorbird_rewriter.letters.wording import words_of

_RELATIVE_CLAUSE = re.compile(r"\w,? (?:of )?(?:that|which) (?!i\b)(?=\w+ \w)")


@dataclass
class Checked:
    sentence: LetterSentence
    statements: list[Statement] = field(default_factory=list)
    # For each statement that lacks support.
    doubts: list[ClaimCheck] = field(default_factory=list)
    # The jobs that it is about, and the earlier sentence that names them, if it does not.
    jobs: Jobs = frozenset()
    named_in: str = ""

    def is_about(self, whom: About) -> bool:
        return any(statement.about == whom for statement in self.statements)

    def set_findings(self, findings: Iterable[Finding]) -> None:
        kept = {each.message: each for each in LetterSentence(findings=findings).findings}
        self.sentence.ClearField("findings")
        self.sentence.findings.extend(kept.values())
        self.sentence.verdict = verdict_of(self.sentence.findings)


def check_sentences(sentences: Sequence[LetterSentence], evidence: Evidence) -> list[Checked]:
    found = [Checked(LetterSentence())]
    for sentence in sentences:
        previous, checked = found[-1], check_sentence(sentence, found[-1], evidence)
        is_need = {each.about for each in previous.statements} == {About.EMPLOYER}
        is_proof = checked.is_about(About.CANDIDATE) and not checked.is_about(About.EMPLOYER)
        if is_need and is_proof and previous.sentence.paragraph == sentence.paragraph:
            previous.sentence.leads_to = sentence.id
        found.append(checked)
    confirmed = set(confirmed_before(sentences, evidence))
    for checked in (at for at in found if at.sentence.id in confirmed):
        checked.doubts.clear()
        checked.set_findings([])
    return found[1:]


def check_sentence(sentence: LetterSentence, previous: Checked, evidence: Evidence) -> Checked:
    checked, text = Checked(sentence), sentence.text
    if _continues(sentence, previous.sentence) and previous.jobs:
        checked.jobs, checked.named_in = previous.jobs, previous.named_in or previous.sentence.id
    if BLANK.fullmatch(text) and re.search("[?？]", text):
        sentence.blanks[:] = [text]
    elif unreadable := list(check_readable("", text, evidence.texts)):
        checked.doubts.append(ClaimCheck(unreadable, [], []))
    else:
        checked.statements = split_statements(text, evidence)
        _check_statements(checked, previous, evidence)
    if checked.is_about(About.CANDIDATE) and words_of("back").match(fold(text)):
        sentence.refers_to = previous.sentence.id
    findings = (_as_written(at, text) for doubt in checked.doubts for at in doubt.findings)
    checked.set_findings(with_true_reasons(findings, (at.text for at in evidence.of_candidate)))
    return checked


def _as_written(found: Finding, text: str) -> Finding:
    """A statement was checked with a capital first, which it may not have in its sentence.

    A word of grammar tells the user nothing, so its clause is quoted.
    """
    span = found.span if found.span in text else uncapitalised(found.span)
    is_bare = not analyse(span).stems or (len(span) == 1 and has_chinese(span))
    if is_bare and verdict_of([found]) == Verdict.VERDICT_DOUBTFUL:
        clauses = (at.text for at in analyse(text).clauses)
        holding = (at for at in clauses if fold(span) in [fold(w.text) for w in analyse(at).words])
        kind = found.kind if found.kind == "not_in_posting" else "new_claim"
        return finding(kind, next(holding, text).strip(" ,，.。"))
    return finding(found.kind, span)


def _continues(sentence: LetterSentence, previous: LetterSentence) -> bool:
    text = fold(sentence.text)
    points_back = words_of("back").match(text) or THERE.search(text)
    return bool(
        previous.paragraph == sentence.paragraph or previous.text.endswith(COLONS) or points_back
    )


def _check_statements(checked: Checked, previous: Checked, evidence: Evidence) -> None:
    sentence = checked.sentence
    follows_posting = any(each.about == About.EMPLOYER for each in previous.statements[-1:])
    for statement in checked.statements:
        if statement.about == About.NOBODY:
            continue
        if statement.about == About.EMPLOYER:
            result = check_employer_claim(statement, evidence)
        else:
            _update_jobs(checked, statement, evidence)
            sentence.job_named_in = sentence.job_named_in or checked.named_in
            result = check_candidate_claim(statement, checked.jobs, evidence)
            if follows_posting and _echoes(statement, result):
                result.findings.append(finding("echoed_posting", statement.text.strip(" .。")))
        follows_posting = statement.about == About.EMPLOYER
        if result.findings and is_users_own(statement, evidence):
            result = ClaimCheck([], evidence.own_words, [])
        if result.findings:
            checked.doubts.append(result)
        sentence.evidence.extend(at.text for at in result.cited if at.text not in sentence.evidence)


def _update_jobs(checked: Checked, statement: Statement, evidence: Evidence) -> None:
    """A statement that names no job is read as being about the last one that was named."""
    text, by_role = fold(statement.text), evidence.held_as(statement.text)
    jobs = (statement.jobs & by_role) or statement.jobs or by_role
    if not jobs and words_of("current").search(text):
        jobs = evidence.current
    if not jobs and checked.jobs and words_of("earlier").search(text):
        jobs = frozenset(evidence.entries) - checked.jobs
    if jobs:
        checked.jobs, checked.named_in = jobs, ""


def _echoes(statement: Statement, result: ClaimCheck) -> bool:
    """As in "I have done both", which a resume would seem to support whatever it stood for."""
    main_clause = _RELATIVE_CLAUSE.split(fold(statement.text))[0]
    own = fold(" ".join(each.text for each in result.cited))
    for found in words_of("echoes").finditer(main_clause):
        # After the same word as in the user's line, it is theirs and points at nothing.
        before = re.search(r"(?:[a-z]+ |\w)$", main_clause[: found.start()])
        if not before or before[0] + found[0] not in own:
            return True
    return False
