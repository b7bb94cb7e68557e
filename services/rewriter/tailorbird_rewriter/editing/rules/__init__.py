"""The edits that need no model. A rule yields changes to the resume as it stands."""

from collections.abc import Iterator

from tailorbird_rewriter.editing.rules.answers import work_answers_in
from tailorbird_rewriter.editing.rules.filler import trim_filler
from tailorbird_rewriter.editing.rules.order import put_relevant_first
from tailorbird_rewriter.editing.rules.skills import add_proven_skills, put_wanted_skills_first
from tailorbird_rewriter.editing.rules.summary import tailor_summary
from tailorbird_rewriter.editing.rules.terms import name_broader_terms, use_postings_names
from tailorbird_rewriter.editing.workbench import Change, Workbench

_RULES = (
    trim_filler,
    work_answers_in,
    tailor_summary,
    use_postings_names,
    name_broader_terms,
    add_proven_skills,
    put_wanted_skills_first,
    put_relevant_first,
)


def apply_rules(bench: Workbench, entry_id: str = "") -> list[Change]:
    """Make every change that passes the check, to one entry or to all, and return those."""
    return [change for change in _changes(bench, entry_id) if bench.attempt(change)]


def _changes(bench: Workbench, entry_id: str) -> Iterator[Change]:
    for rule in _RULES:
        yield from (change for change in rule(bench) if entry_id in ("", change.entry_id))
