"""The edits that need no model. They select and order, and write no prose."""

from tailorbird_common.resume.edits import NEW_SKILLS_ID
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.rules.filler import trim_filler
from tailorbird_rewriter.editing.rules.order import put_relevant_first
from tailorbird_rewriter.editing.rules.skill_order import put_keywords_first
from tailorbird_rewriter.editing.rules.skills import add_confirmed_skills, add_shown_skills
from tailorbird_rewriter.editing.rules.terms import use_postings_names
from tailorbird_rewriter.editing.working_copy import (
    CERTIFICATES,
    SKILLS,
    SUMMARY,
    Change,
    WorkingCopy,
)

# In the order in which they run, each with the kinds of section that it changes.
_RULES = (
    (trim_filler, EXPERIENCE),
    (use_postings_names, (*EXPERIENCE, *SUMMARY, *SKILLS)),
    (put_keywords_first, SKILLS),
    (add_confirmed_skills, (*SKILLS, *CERTIFICATES)),
    (add_shown_skills, SKILLS),
    (put_relevant_first, EXPERIENCE),
)


def apply_rules(working: WorkingCopy) -> list[Change]:
    """Make every change that passes the check, and return those."""
    return [
        change
        for rule, kinds in _RULES
        if working.is_in_focus(NEW_SKILLS_ID) or working.editable(kinds)
        for change in rule(working)
        if working.is_in_focus(change.entry_id)
        if (change.answer or not working.is_drafted(change.entry_id)) and working.attempt(change)
    ]
