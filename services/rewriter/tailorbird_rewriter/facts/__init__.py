"""The fact check: every claim of a rewrite needs support in its sources."""

from tailorbird_rewriter.facts.check import Rewrite, check_claim, check_claims, check_lookups
from tailorbird_rewriter.facts.compare import compare_resumes
from tailorbird_rewriter.facts.evidence import (
    LISTS,
    OVERVIEWS,
    heading_of,
    resume_evidence,
    time_in_role,
    time_worked,
)
from tailorbird_rewriter.facts.findings import (
    add_findings,
    checked_claim,
    finding,
    verdict_of,
    with_true_reasons,
)
from tailorbird_rewriter.facts.form import check_readable
from tailorbird_rewriter.facts.levels import borrowed_levels, has_level, level_of
from tailorbird_rewriter.facts.overviews import check_summary, check_words, with_wording
from tailorbird_rewriter.facts.premises import cite
from tailorbird_rewriter.facts.skills import check_skills, is_skills_list

__all__ = [
    "LISTS",
    "OVERVIEWS",
    "Rewrite",
    "add_findings",
    "borrowed_levels",
    "check_claim",
    "check_claims",
    "check_lookups",
    "check_readable",
    "check_skills",
    "check_summary",
    "check_words",
    "checked_claim",
    "cite",
    "compare_resumes",
    "finding",
    "has_level",
    "heading_of",
    "is_skills_list",
    "level_of",
    "resume_evidence",
    "time_in_role",
    "time_worked",
    "verdict_of",
    "with_true_reasons",
    "with_wording",
]
