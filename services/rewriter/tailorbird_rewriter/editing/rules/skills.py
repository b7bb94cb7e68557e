"""Adds the skills that the candidate has confirmed, or that their experience shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Decision, Reply
from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import is_surely_own_work, show_skills
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ASIDE, split_list
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold
from tailorbird_common.requirements import name_key
from tailorbird_common.resume.edits import NEW_SKILLS_ID
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.drafting.similarity import similarities
from tailorbird_rewriter.editing.answers import ReadAnswer, short_hash
from tailorbird_rewriter.editing.keywords import (
    CREDENTIAL_KINDS,
    CREDENTIAL_TERMS,
    is_better_name,
    is_field,
    is_plain_word,
    is_tool,
    names_term,
)
from tailorbird_rewriter.editing.listable import is_condition, is_surely_listable
from tailorbird_rewriter.editing.offers import (
    CONFIRMED_RULE,
    OFFER_RULE,
    list_for_licence,
    offer_line_id,
)
from tailorbird_rewriter.editing.phrases import capitalised, excerpt, word_set
from tailorbird_rewriter.editing.skill_lists import (
    is_mostly,
    is_remark,
    styled_like,
    takes_items,
    unwrapped_lists,
)
from tailorbird_rewriter.editing.working_copy import CERTIFICATES, JOBS, SKILLS, Change, WorkingCopy

_MOST_ADDED = 5
_FEWEST_FOR_A_NEW_SECTION = 3
_LETTERS_IN_A_ROOT = 4
# The chances at which a skill is offered, and at which it is added unasked.
_SHOWN, _SURELY_SHOWN = 0.8, 0.9


class _Skill(NamedTuple):
    name: str
    requirement_id: str
    why: str
    evidence: Sequence[str]
    is_offer: bool = False


def add_confirmed_skills(working: WorkingCopy) -> Iterator[Change]:
    confirmed = {name_key(at.choice): at for at in working.tailoring.answers if at.is_fact}
    for each in (at for at in working.answers if at.is_yes and at.skill):
        requirement = working.requirements[each.requirement_id]
        if not _is_new(working, each.skill) or is_condition(each.skill, requirement):
            continue
        why = working.phrases.say("why.skills_answered", term=each.skill)
        is_offer = not is_surely_listable(working, each.skill)
        skill = _Skill(each.skill, requirement.id, why, working.facts_in(each), is_offer)
        change = replace(_addition(working, CONFIRMED_RULE, skill), answer=each.answer)
        change = replace(change, confirmed=confirmed.get(name_key(each.skill)))
        words = working.text.get(offer_line_id(each), "")
        if _shares_line_with_words(working, each):
            # The offer of their words names it too, so it needs no offer of its own.
            yield from [] if is_offer else [_until_words_are_confirmed(working, change, each)]
        elif change.confirmed or not (is_offer and names_term(words, each.skill)):
            is_licence = working.is_licence(each)
            yield _among_certificates(working, change, each.skill) if is_licence else change


def _shares_line_with_words(working: WorkingCopy, answer: ReadAnswer) -> bool:
    """Not once the user has reworded the offer, or has declined it and only it."""
    line_id = offer_line_id(answer)
    edits = (at for at in working.edits if at.line_id == line_id and not at.fact_id)
    rejected = {at.rule for at in edits if at.decision == Decision.DECISION_REJECTED}
    is_open = line_id not in working.text and rejected != {OFFER_RULE}
    return is_open and answer.says_more_than_yes and bool(list_for_licence(working, answer))


def _until_words_are_confirmed(working: WorkingCopy, change: Change, answer: ReadAnswer) -> Change:
    """A licence's bare name takes the line of the offered words, which then replace it."""
    entry_id, line_id = list_for_licence(working, answer), offer_line_id(answer)
    line = replace(change, entry_id=entry_id, line_id=line_id, after_line_id=None, is_item=False)
    return replace(line, text=capitalised(answer.skill), label="", later_items=(), confirmed=None)


def _among_certificates(working: WorkingCopy, change: Change, name: str) -> Change:
    """It joins a list of nothing but licences, or else has a line of its own."""
    # Under a heading, it would read as a part of that certificate.
    entries = [entry for entry in working.entries(CERTIFICATES) if entry.body and not entry.heading]
    if not entries:
        return change
    entry = entries[-1]
    lists = (line.id for line in reversed(entry.body) if _lists_licences(line.text))
    line_id = next(lists, f"{entry.id}-more-{short_hash(name)}")
    moved = replace(change, entry_id=entry.id, line_id=line_id, after_line_id=None)
    return replace(moved, text=capitalised(name), label="", later_items=())


def _lists_licences(text: str) -> bool:
    """A label or an aside, such as "In progress:" or "(both expired)", might be read of it too."""
    listing = split_list(text)
    terms = [load_vocabulary().lookup(item.text) for item in listing.items]
    are_licences = all(term and term.kind is TermKind.LICENCE for term in terms)
    return len(terms) > 1 and are_licences and not (listing.label or ASIDE.search(text))


def is_certified(working: WorkingCopy, name: str) -> bool:
    """Whether a line of the certificates has it, and not as expired or to come."""
    proofs = {proof.line_id for proof in working.proofs}
    for _, line in working.lines(CERTIFICATES):
        listing = split_list(line.text)
        is_bare = not listing.label and name_key(name) in (
            name_key(at.text) for at in listing.items
        )
        is_held = line.id in proofs or line.text != working.original_text.get(line.id)
        if is_bare or (is_held and names_term(line.text, name)):
            return True
    return False


def add_shown_skills(working: WorkingCopy) -> Iterator[Change]:
    # Once a run, or a second round would add as many again.
    if any(edit.rule == "skills_added" for edit in working.edits):
        return
    skills = list(islice(_shown_skills(working), _MOST_ADDED))
    changes = [_addition(working, "skills_added", skill) for skill in skills]
    if (
        _skill_entries(working)
        or sum(not at.is_offer for at in skills) >= _FEWEST_FOR_A_NEW_SECTION
    ):
        yield from changes


def is_listed(working: WorkingCopy, name: str) -> bool:
    """Whether the candidate's own lists of skills have it, under any name."""
    lines = [line.text for at in working.entries(SKILLS) for line in [*at.heading, *at.body]]
    return any(names_term(text, name) for text in lines)


def _is_new(working: WorkingCopy, name: str) -> bool:
    return not (is_listed(working, name) or is_certified(working, name) or working.item_edit(name))


def _shown_skills(working: WorkingCopy) -> Iterator[_Skill]:
    """What the posting asks for, the scorer has found met, and a line of experience shows."""
    proofs = {proof.requirement_id: proof.line_id for proof in working.proofs}
    denied = {key for each in working.answers if each.reply == Reply.REPLY_NO for key in each.keys}
    for term, requirement_id in ((each.term, each.requirement_id) for each in working.keywords):
        if requirement_id not in proofs or name_key(term.name) in denied:
            continue
        name = working.name_of(requirement_id)
        if not (_is_new(working, name) and _is_informative(working, term)):
            continue
        proof, chance = _proof(working, term, proofs[requirement_id])
        if chance >= _SHOWN:
            at = analyse(proof).implied_terms[term]
            # The vocabulary files ICD-9 under ICD-10, and the one does not show the other.
            is_same = fold(name) in fold(at.words) or fold(at.words) in fold(name)
            if (
                term.kind is TermKind.TOOL
                and at.term == term
                and not (is_same or is_better_name(name, at))
            ):
                continue
            why = working.phrases.say("why.skills_added", term=name, line=excerpt(proof, at.start))
            if not working.item_edit(name):
                is_sure = chance >= _SURELY_SHOWN and is_surely_own_work(proof, at.words)
                yield _Skill(name, requirement_id, why, [proof], is_offer=not is_sure)


def _is_informative(working: WorkingCopy, term: Term) -> bool:
    """ "Accounting" is no news from an accountant, nor from one who lists "cost accounting"."""
    if term.name in word_set("too_vague"):
        return False
    if term.kind is TermKind.TOOL:
        return True
    titles = [job.role for job in working.entries(JOBS)]
    said = [*titles, *(line.text for _, line in working.lines(SKILLS))]
    is_in_title = is_field(term) and term.name[:_LETTERS_IN_A_ROOT] in " ".join(titles).lower()
    return not (is_in_title or any(term in analyse(text).implied_terms for text in said))


def _proof(working: WorkingCopy, term: Term, scorers_line_id: str) -> tuple[str, float]:
    """A line, and the chance that it shows the term. Only a tool may be implied."""
    naming = [
        (line.id, Source(text, entry.role), at)
        for entry, line in working.lines(EXPERIENCE)
        if (at := analyse(text := working.original_text.get(line.id, "")).implied_terms.get(term))
        and (at.term == term or term.kind is at.term.kind is TermKind.TOOL)
        and not is_plain_word(at)
    ]
    naming.sort(key=lambda each: (each[2].term != term, each[0] != scorers_line_id))
    # One passing word, as in "sales dashboards", does not make a skill of a whole field.
    needed = 2 if is_field(term) else 1
    if len(naming) < needed:
        return "", 0
    asked = [(source, term.name) for _, source, _ in naming[:needed]]
    return asked[0][0].text, min(each.chance for each in show_skills(asked))


def _addition(working: WorkingCopy, rule: str, skill: _Skill) -> Change:
    """It joins a list that suits it, or else a new line after the last list."""
    say, label, after, languages = working.phrases.say, "", None, []
    if place := _list_for(working, skill):
        entry, line = place
        line_id, items = line.id, [item.text for item in split_list(line.text).items]
        if not _is_language(skill.name):
            languages = list(takewhile(_is_language, reversed(items)))
    else:
        entry, after = _end_of_lists(working)
        line_id, lists = f"{entry.id}-more", [split_list(line.text) for line in entry.body]
        items = [item.text for each in lists for item in each.items]
        if entry.heading or any(each.label for each in lists):
            label = say("titles.other_skills")
        elif len(lists) > 1 and len(items) == len(lists):
            line_id += f"-{short_hash(skill.name)}"
        elif entry.body and working.language == "zh":
            label = say("titles.other_skills")
    return Change(
        rule,
        entry.id,
        skill.why,
        line_id,
        styled_like(skill.name, items),
        [skill.requirement_id],
        how=say("how.add", terms=skill.name),
        evidence=skill.evidence,
        is_offer=skill.is_offer,
        is_item=True,
        label=label,
        after_line_id=after,
        later_items=languages,
    )


def _is_language(item: str) -> bool:
    return is_mostly(item, [TermKind.LANGUAGE])


def _end_of_lists(working: WorkingCopy) -> tuple[Entry, str]:
    """The last of the candidate's own lines of skills, and its entry. There may be no such line."""
    entries = _skill_entries(working) or [Entry(id=NEW_SKILLS_ID)]
    ends = [
        (entry, line.id)
        for entry in entries
        for line in entry.body
        if line.id in working.original_text and not is_remark(line.text)
    ]
    return ends[-1] if ends else (entries[-1], "")


def _skill_entries(working: WorkingCopy) -> list[Entry]:
    """The entries of skills, but for a section that is only for languages."""
    titles = working.phrases.words("language_titles")
    entries = [at for at in working.entries(SKILLS) if at.heading or at.body]
    return [
        at for at in entries if fold(working.place(at.id)[0].title.text).strip(" :：") not in titles
    ]


def _list_for(working: WorkingCopy, skill: _Skill) -> tuple[Entry, Line] | None:
    """The list that holds tools of the same kind, or else the most like of those with no label."""
    name, entries = skill.name, {entry.id for entry in _skill_entries(working)}
    lists = [at for at in unwrapped_lists(working, takes_items) if at[0].id in entries]
    is_credential = working.requirements[skill.requirement_id].kind in CREDENTIAL_KINDS
    if not is_credential:
        lists = [at for at in lists if not is_mostly(at[1].text, CREDENTIAL_TERMS)]
    term = load_vocabulary().lookup(name)
    general = [at for at in lists if not (at[0].heading or split_list(at[1].text).label)]
    for entry, line in lists:
        if term and any(_are_alike(found.term, term) for found in analyse(line.text).terms):
            return entry, line
    # A list of tools is no place for a practice, unless it is the only line.
    if sum(not is_remark(line.text) for _, line in working.lines(SKILLS)) > 1 and not is_tool(name):
        general = [at for at in general if not is_mostly(at[1].text, [TermKind.TOOL])]
    kinds = CREDENTIAL_TERMS if is_credential else [TermKind.TOOL] * is_tool(name)
    of_its_kind = [at for at in general if is_mostly(at[1].text, kinds)]
    suitable = of_its_kind or general or [at for at in lists if working.is_drafted(at[0].id)]
    if not suitable:
        return None
    scores = similarities(name, [line.text for _, line in suitable])
    return suitable[scores.index(max(scores))]


def _are_alike(one: Term, other: Term) -> bool:
    return one.kind is other.kind is TermKind.TOOL and bool(set(one.implies) & set(other.implies))
