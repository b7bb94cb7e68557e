"""A summary from the candidate's title, years and best matching result. Their own words stay."""

import re
from collections.abc import Iterator

from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.language.dates import months_covered
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import content_stems, fold, split_words, stem
from tailorbird_common.resume.edits import NEW_SUMMARY_ID
from tailorbird_rewriter.editing.phrases import has_number, split_stop, uncapitalised
from tailorbird_rewriter.editing.rules.filler import tighten
from tailorbird_rewriter.editing.verbs import first_word, is_past
from tailorbird_rewriter.editing.wanted import Wanted, listed_name, mentions, proven_terms
from tailorbird_rewriter.editing.workbench import JOBS, SUMMARY, Change, Workbench

_MOST_SKILLS = 5
_FEWEST_SKILLS = 2
_FEWEST_YEARS = 2
_MOST_WORDS = 90
_MOST_WORDS_IN_A_RESULT = 32
_MOST_WORDS_IN_A_TITLE = 5
_LEAST_RELEVANCE = 0.3
# A change or a share is worth this much more relevance than a mere count.
_OUTCOME_BONUS = 0.15
_OUTCOME = re.compile(r"\d ?%|\bfrom \S*\d.* to \S*\d|[从由].*\d.*[到至]")
_STATES_YEARS = re.compile(r"\b(?:years?|yrs|decades?)\b|[\d一二两三四五六七八九十多余] ?年")
_NOT_ONE_PLAIN_SENTENCE = re.compile(r"[.;。；!?] ?[^\d\s]|[:：\t→]|\b(?:I|my|we|our)\b")


def summary_entry_id(bench: Workbench) -> str:
    return next((entry.id for entry in bench.entries(SUMMARY) if entry.body), NEW_SUMMARY_ID)


def tailor_summary(bench: Workbench) -> Iterator[Change]:
    entry_id = summary_entry_id(bench)
    if any(edit.entry_id == entry_id for edit in bench.edits):
        return
    lines = list(bench.place(entry_id)[1].body)
    own = " ".join(line.text for line in lines)
    skills = _skills_to_name(bench, own)
    names = bench.phrases.series([listed_name(each, bench.language) for each in skills] or [""])
    added = [bench.phrases.say("summary.skills", skills=names)] if skills else []
    added += _best_result(bench, entry_id, own)
    while added and len(split_words(" ".join([own, *added]))) > _MOST_WORDS:
        added.pop()
    opening = _opening(bench, own)
    if not added or not (lines or (opening and skills) or len(added) > 1):
        return

    is_paragraph = len(lines) == 1 and not lines[0].marker and _is_prose(own)
    line = lines[0] if is_paragraph else Line(id=f"{entry_id}-fit")
    sentences = [*_opened(bench, line.text, opening if is_paragraph or not lines else ""), *added]
    text = bench.spaced(bench.phrases.say("grammar.space").join(sentences))
    why = (
        bench.phrases.say("why.summary", terms=names) if skills else bench.phrases.say("why.result")
    )
    yield Change("summary", entry_id, why, line.id, text, [each.requirement_id for each in skills])


def _is_prose(text: str) -> bool:
    return "\t" not in text and (bool(split_stop(text)[1]) or len(split_list(text).items) < 4)


def _opened(bench: Workbench, own: str, opening: str) -> list[str]:
    """The opening and the user's own sentences. "Analyst who…" continues "Data Analyst with…"."""
    own = own if own.endswith(("!", "！")) else split_stop(own)[0]
    subject, who, rest = own.partition(" who ")
    if opening and who and f" {fold(subject)} " in f" {fold(opening)} ":
        parts = [f"{opening} who {rest}"]
    elif opening and set(content_stems(own)[:6]) & set(content_stems(_title(bench))[-1:]):
        parts = [own]
    else:
        parts = [part for part in (opening, own) if part]
    return [
        part if part.endswith(("!", "！")) else bench.phrases.say("summary.sentence", text=part)
        for part in parts
    ]


def _opening(bench: Workbench, own: str) -> str:
    """The title and the years spent in work of that name, unless the summary gives years."""
    title = _title(bench)
    if not title or _STATES_YEARS.search(fold(own)):
        return ""
    trade = set(content_stems(title)) - set(map(stem, bench.phrases.words("ranks")))
    periods = [job.period for job in _jobs(bench) if _is_same_trade(trade, job.role)]
    years = months_covered(periods, bench.today) // 12
    if years < _FEWEST_YEARS:
        return ""
    return bench.phrases.say("summary.opening", title=title, years=years)


def _is_same_trade(trade: set[str], role: str) -> bool:
    return len(trade & set(content_stems(role))) * 2 >= len(trade) > 0


def _jobs(bench: Workbench) -> list[Entry]:
    trainees = "|".join(bench.phrases.words("trainees"))
    is_trainee = re.compile(f"(?<![a-z])(?:{trainees})(?![a-z])").search
    return [job for job in bench.entries(JOBS) if job.role and not is_trainee(fold(job.role))]


def _title(bench: Workbench) -> str:
    """The latest job's title, if it reads as one."""
    jobs = _jobs(bench)
    latest = max(jobs, key=lambda job: (job.period.ongoing, job.period.end), default=Entry())
    is_plain = re.fullmatch(r"[^\W\d]+(?:[ &-]+[^\W\d]+)*", latest.role)
    is_short = len(split_words(latest.role)) <= _MOST_WORDS_IN_A_TITLE
    is_shouted = latest.role.isupper() and bench.language == "en"
    return latest.role if is_plain and is_short and not is_shouted else ""


def _skills_to_name(bench: Workbench, own: str) -> list[Wanted]:
    named = {mention.term for mention in mentions(own)}
    proven = [
        wanted
        for wanted in proven_terms(bench)
        if wanted.term not in named
        and bench.supports(NEW_SUMMARY_ID, listed_name(wanted, bench.language))
    ]
    # "PostgreSQL" says more than "databases", and both together say no more.
    implied = {term for wanted in proven for term in load_vocabulary().implied_by(wanted.term)}
    skills = [w for w in proven if w.term not in implied or w.term.kind == "tool"][:_MOST_SKILLS]
    return skills if len(skills) >= _FEWEST_SKILLS else []


def _best_result(bench: Workbench, entry_id: str, own: str) -> list[str]:
    def worth(pair: tuple[Entry, Line]) -> float:
        return bench.relevance(pair[1]) + _OUTCOME_BONUS * bool(_OUTCOME.search(pair[1].text))

    for job, line in sorted(bench.lines(JOBS), key=worth, reverse=True):
        result = split_stop(tighten(bench.original_text.get(line.id, ""), in_present=False))[0]
        if bench.relevance(line) < _LEAST_RELEVANCE or not _reads_as_result(bench, result):
            continue
        figures = re.findall(r"\d[\d,.]*%?", result)
        if all(figure in own for figure in figures):
            return []
        sentence = bench.phrases.say("summary.sentence", text=result)
        if job.organization:
            deed = uncapitalised(result) if bench.language == "en" else result
            sentence = bench.phrases.say("summary.result", employer=job.organization, result=deed)
        if bench.supports(entry_id, sentence):
            return [sentence]
    return []


def _reads_as_result(bench: Workbench, text: str) -> bool:
    return (
        has_number(text)
        and len(split_words(text)) <= _MOST_WORDS_IN_A_RESULT
        and not _NOT_ONE_PLAIN_SENTENCE.search(text)
        and (bench.language == "zh" or is_past(first_word(text)))
    )
