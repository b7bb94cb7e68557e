"""The lines that the candidate typed in one run, as facts, and as edits of a later run."""

from collections.abc import Iterable, Iterator, Sequence

from tailorbird.v1 import edit_pb2
from tailorbird.v1.candidates_pb2 import (
    FACT_KIND_LINE,
    FACT_KIND_REWORDING,
    Candidate,
    Fact,
    TypedFor,
)
from tailorbird.v1.edit_pb2 import REPLY_YES, Answer, Edit, Question
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.progress_pb2 import MAKER_CODE, Notice
from tailorbird.v1.resume_pb2 import SECTION_KIND_SUMMARY, Entry, Line, Resume
from tailorbird.v1.run_pb2 import RunResult
from tailorbird_common.language.analysis import analyse
from tailorbird_common.resume.edits import HEADLINE_ID, NEW_SUMMARY_ID, applied_edits, final_text
from tailorbird_common.resume.references import last_item_id
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines
from tailorbird_orchestrator.profiles import confirmations, targeting
from tailorbird_orchestrator.profiles.corrections import as_read
from tailorbird_orchestrator.profiles.facts import with_id
from tailorbird_orchestrator.profiles.positions import describe, find_entries, position_ids

RULE = "profile"
# Of a line that was typed for another posting, and waits to be confirmed for this one.
HELD_RULE = "profile_held"
# Of an edit that undoes a change from the editor, because it names another employer.
OTHER_EMPLOYER_RULE = "other_employer"
# The rewriter's, by which it knows that an answer has had its line.
_OFFER_RULE = "answer"
# The field of a fact that holds the confirmed words for an item of a list.
_ITEM = "item"
_TEXT_EDITS = (edit_pb2.EDIT_KIND_REPLACE, edit_pb2.EDIT_KIND_INSERT)
_SHARE_OF_SAME_WORDS = 0.7
_FEWEST_WORDS = 4
_WORDS = {
    "en": {
        "reason": "It is from your profile, in your own words.",
        "held": "You typed this for another job{origin}. Make it fit this one before you use it.",
        "other_employer": "What you typed in the editor names {}, so this resume does without it.",
        "origin": " ({})",
        "summary": "Summary",
    },
    "zh": {
        "reason": "来自你的个人档案，是你自己的原话。",
        "held": "这是你为另一个职位{origin}写的。请先改得适合这个职位，再采用。",
        "other_employer": "你在编辑器中写的这句提到了{}，因此这份简历不用它。",
        "origin": "（{}）",
        "summary": "个人简介",
    },
}


def facts_of(candidate: Candidate, found: RunResult) -> Iterator[tuple[Fact, Edit]]:
    """What the user has typed or confirmed here.

    A summary, a headline or skills that they only confirmed were written for one posting, so the
    profile keeps only that they are true.
    """
    ids = position_ids(candidate, found.resume) | {NEW_SUMMARY_ID: "", HEADLINE_ID: ""}
    jobs = {entry.id for at, entry in all_entries(found.resume) if at.kind in EXPERIENCE}
    texts = {line.id: line.text for line in all_lines(found.resume)}
    summaries = {at.id for at in _summaries(found.resume)}
    applied = applied_edits(found.edits)
    accepted = [edit for edit in applied if edit.decision == edit_pb2.DECISION_ACCEPTED]
    elsewhere = (edit for edit in accepted if edit.entry_id not in jobs)
    yield from confirmations.facts_of(candidate, found.resume, elsewhere)
    for edit in applied:
        text, is_offer = final_text(edit), edit.verdict == edit_pb2.VERDICT_OFFERED
        is_new = edit.verdict == edit_pb2.VERDICT_DOUBTFUL or edit.HasField("answer")
        is_confirmed = is_new and edit.entry_id in jobs and edit in accepted
        is_own = is_offer or is_confirmed or edit.decision == edit_pb2.DECISION_RETYPED
        is_as_carried = (edit.fact_id or edit.rule == OTHER_EMPLOYER_RULE) and text in edit.evidence
        if not is_own or is_as_carried or text == edit.before:
            continue
        if edit.kind == edit_pb2.EDIT_KIND_ADD_ITEM and edit.HasField("answer"):
            item = Fact(kind=FACT_KIND_REWORDING, field=_ITEM, original=edit.after, text=text)
            item.answer.CopyFrom(edit.answer)
            yield with_id(item), edit
        if edit.kind not in _TEXT_EDITS:
            continue
        if not edit.fact_id and edit.entry_id not in ids:
            continue
        fact = Fact(position_id=ids.get(edit.entry_id, ""), text=text)
        fact.typed_for.CopyFrom(targeting.typed_for(found.job))
        if edit.HasField("answer"):
            fact.answer.CopyFrom(edit.answer)
        merged = [texts[id] for id in edit.merged_line_ids if id in texts]
        if edit.entry_id == HEADLINE_ID:
            fact.kind, fact.original, fact.field = FACT_KIND_REWORDING, edit.before, HEADLINE_ID
        # A draft's summary is a new line, into which the old ones are merged.
        elif edit.entry_id in summaries and merged and not edit.before:
            fact.kind, fact.original = FACT_KIND_REWORDING, merged[0]
            fact.merged.extend(merged[1:])
        # In place of a line that was split, it would lose the other part.
        elif edit.kind == edit_pb2.EDIT_KIND_INSERT or edit.split_id:
            fact.kind, fact.always = FACT_KIND_LINE, True
        else:
            fact.kind, fact.original = FACT_KIND_REWORDING, edit.before
            fact.merged.extend(merged)
        yield with_id(fact), edit


def edits_of(candidate: Candidate, resume: Resume, job: Job) -> list[Edit]:
    """One for each fact that has a place in this resume, and is not there yet.

    Those that every resume gets come decided, as the user's own. The rest are to choose from.
    What suits only another posting is only offered.
    """
    entries = find_entries(candidate, resume)
    entries[""] = next(_summaries(resume), Entry(id=NEW_SUMMARY_ID))
    placed = [
        fact for fact in candidate.facts if fact.position_id in entries and fact.field != _ITEM
    ]
    edits = [
        edit
        for fact in placed
        if fact.kind == FACT_KIND_REWORDING
        if (edit := _rewording(fact, entries[fact.position_id], resume))
    ]
    overview = {HEADLINE_ID, NEW_SUMMARY_ID, *(at.id for at in _summaries(resume))}
    texts = [*(line.text for line in all_lines(resume)), *(edit.after for edit in edits)]
    lines = (fact for fact in placed if fact.kind == FACT_KIND_LINE)
    for fact in sorted(lines, key=lambda fact: not fact.always):
        entry = entries[fact.position_id]
        # A summary repeats the lines below it on purpose.
        is_summary = entry.id in overview and fact.typed_for.digest
        others = [line.text for line in entry.body] if is_summary else texts
        if not any(_says_the_same(fact.text, text) for text in others):
            edit = _insertion(fact, entry, resume)
            # A draft may have made several lines of one answer.
            if any(at.line_id == edit.line_id for at in edits):
                edit.line_id = fact.id
            edits.append(edit)
            texts.append(fact.text)
    by_id = {fact.id: fact for fact in placed}
    for edit in edits:
        fact = by_id[edit.fact_id]
        if targeting.is_for_another(fact, job, resume, is_overview=edit.entry_id in overview):
            hold(edit, fact.typed_for, resume)
    return edits


def hold(edit: Edit, typed_for: TypedFor, resume: Resume) -> None:
    """Make it an offer that says which posting it was typed for."""
    words = _words(resume)
    origin = " · ".join(filter(None, [typed_for.title, typed_for.company]))
    edit.reason = words["held"].format(origin=origin and words["origin"].format(origin))
    edit.verdict, edit.decision = edit_pb2.VERDICT_OFFERED, edit_pb2.DECISION_UNSPECIFIED
    edit.typed_text = ""
    edit.rule = HELD_RULE


def without_other_employers(resume: Resume, others: Sequence[TypedFor]) -> Iterator[Edit]:
    """Edits that undo each change from the editor that names one of these employers.

    They come accepted, so that no draft brings the words back.
    """

    def undoing(line: Line, entry_id: str, typed: str, original: str) -> Iterator[Edit]:
        if (line.added or line.text_as_read) and (
            other := targeting.origin_named(typed, others, resume)
        ):
            yield Edit(
                kind=edit_pb2.EDIT_KIND_REPLACE if original else edit_pb2.EDIT_KIND_LEAVE_OUT,
                entry_id=entry_id,
                line_id=line.id,
                before=typed,
                after=original,
                evidence=[original or typed],
                reason=_words(resume)["other_employer"].format(other.company),
                rule=OTHER_EMPLOYER_RULE,
                maker=MAKER_CODE,
                verdict=edit_pb2.VERDICT_OFFERED,
                decision=edit_pb2.DECISION_ACCEPTED,
            )

    for _, entry in all_entries(resume):
        for line in entry.body:
            yield from undoing(line, entry.id, line.text, line.text_as_read)
    if (headline := resume.person.headline) and (original := as_read(resume).person.headline):
        for line in (at for at in resume.header if headline in at.text):
            yield from undoing(line, HEADLINE_ID, headline, original)


def tell_of_unplaced(candidate: Candidate, resume: Resume) -> Iterator[Notice]:
    """Of each job with typed lines that this resume lacks, or is not known to have."""
    typed = (at for at in candidate.facts if at.always or at.kind == FACT_KIND_REWORDING)
    ids = {fact.position_id for fact in typed}
    unplaced = ids and ids - find_entries(candidate, resume).keys()
    for position in (one for one in candidate.positions if one.id in unplaced):
        job = describe(position.names[0])
        message = (
            f"Your profile has lines for “{job}”, which this resume lacks. "
            "Add it to the resume to bring them in."
        )
        yield Notice(code="PROFILE_LINES_UNUSED", message=message, particulars=job)


def citable_lines(candidate: Candidate, resume: Resume) -> Iterable[Answer]:
    """The lines that a writer may draw on. One whose job is not here belongs to none."""
    facts = [at for at in candidate.facts if at.kind == FACT_KIND_LINE and not at.always]
    entries = find_entries(candidate, resume) if facts else {}
    for fact in (
        at for at in facts if not targeting.names_employer(at.text, at.typed_for.company, resume)
    ):
        question = Question(id=fact.id, entry_id=entries.get(fact.position_id, Entry()).id)
        yield Answer(question=question, text=fact.text, reply=REPLY_YES, is_fact=True)


def confirmed_items(candidate: Candidate) -> Iterable[Answer]:
    """Each has the words that were offered for a list as its choice, and the user's as its text."""
    for fact in (at for at in candidate.facts if at.field == _ITEM):
        item = Answer(question=Question(id=fact.id), choice=fact.original, text=fact.text)
        item.reply, item.is_fact = REPLY_YES, True
        yield item


def _summaries(resume: Resume) -> Iterator[Entry]:
    entries = all_entries(resume)
    return (at for section, at in entries if section.kind == SECTION_KIND_SUMMARY)


def _says_the_same(fact: str, line: str) -> bool:
    """Either has most of the other's words, unless the fact names a skill in place of another."""
    ours, theirs = analyse(fact), analyse(line)
    if not ours.stems:
        return fact == line
    shared = len(ours.stems & theirs.stems)
    our_terms, their_terms = ({mention.term for mention in at.terms} for at in (ours, theirs))
    has_line = shared >= max(_SHARE_OF_SAME_WORDS * len(theirs.stems), _FEWEST_WORDS)
    is_in_line = shared >= _SHARE_OF_SAME_WORDS * len(ours.stems)
    return (has_line and their_terms <= our_terms) or (is_in_line and our_terms <= their_terms)


def _rewording(fact: Fact, entry: Entry, resume: Resume) -> Edit | None:
    """A file that has itself changed the line wins."""
    if fact.field == HEADLINE_ID:
        return _headline(fact, resume)
    ids = {line.text: line.id for line in entry.body}
    if not ids.keys() >= {fact.original, *fact.merged}:
        return None
    edit = _edit(fact, entry, resume, is_own=True)
    edit.kind, edit.line_id = edit_pb2.EDIT_KIND_REPLACE, ids[fact.original]
    edit.merged_line_ids.extend(ids[text] for text in fact.merged)
    return edit


def _headline(fact: Fact, resume: Resume) -> Edit | None:
    person, edit = resume.person, _edit(fact, Entry(id=HEADLINE_ID), resume, is_own=True)
    holders = [at.id for at in resume.header if (fact.original or person.name) in at.text]
    if person.headline != fact.original or not holders:
        return None
    if fact.original:
        edit.kind, edit.line_id = edit_pb2.EDIT_KIND_REPLACE, holders[-1]
    else:
        edit.kind, edit.line_id = edit_pb2.EDIT_KIND_INSERT, HEADLINE_ID
        edit.after_line_id = holders[0]
    return edit


def _insertion(fact: Fact, entry: Entry, resume: Resume) -> Edit:
    edit = _edit(fact, entry, resume, is_own=fact.always)
    edit.kind = edit_pb2.EDIT_KIND_INSERT
    edit.line_id = f"answer-{fact.answer.question.id}" if fact.HasField("answer") else fact.id
    edit.after_line_id = last_item_id(entry.body)
    if entry.id == NEW_SUMMARY_ID:
        title = _words(resume)["summary"]
        is_upper = all(at.title.text.isupper() for at in resume.sections if at.title.text)
        edit.section_title = title.upper() if is_upper else title
    return edit


def _edit(fact: Fact, entry: Entry, resume: Resume, *, is_own: bool) -> Edit:
    edit = Edit(
        entry_id=entry.id,
        before=fact.original,
        after=fact.text,
        reason=_words(resume)["reason"],
        evidence=[fact.text],
        rule=RULE,
        maker=MAKER_CODE,
        verdict=edit_pb2.VERDICT_SUPPORTED,
        fact_id=fact.id,
    )
    if fact.HasField("answer"):
        edit.answer.CopyFrom(fact.answer)
        if any(at.id == entry.id and part.kind in EXPERIENCE for part, at in all_entries(resume)):
            edit.answer.question.entry_id = entry.id
        edit.rule, edit.verdict = _OFFER_RULE, edit_pb2.VERDICT_OFFERED
        edit.evidence.append(fact.answer.text)
        edit.decision = edit_pb2.DECISION_ACCEPTED if is_own else edit.decision
    elif is_own:
        edit.decision, edit.typed_text = edit_pb2.DECISION_RETYPED, fact.text
    return edit


def _words(resume: Resume) -> dict[str, str]:
    return _WORDS.get(resume.language, _WORDS["en"])
