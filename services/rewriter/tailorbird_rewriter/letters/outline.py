"""What code can write: a letter's frame, and an outline made of the user's own lines."""

import re
from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Verdict
from tailorbird.v1.letters_pb2 import LetterKind, LetterSentence
from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.language.verbs import is_past, is_present, opens_with_verb
from tailorbird_common.language.words import detect_language
from tailorbird_common.language.writing import writing
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.editing.phrases import split_stop, uncapitalised
from tailorbird_rewriter.letters.evidence import Evidence, Jobs, without_legal_form
from tailorbird_rewriter.letters.introduction import as_title, licences_held, years_worked
from tailorbird_rewriter.letters.options import excess
from tailorbird_rewriter.letters.proofs import Proof, ranked_proofs
from tailorbird_rewriter.letters.questions import open_parts
from tailorbird_rewriter.letters.sentences import BLANK, COLONS, space_after, split_text
from tailorbird_rewriter.letters.wording import ANSWER, GREETING, LETTER, blank, say

_PROOFS = {LETTER: 3, GREETING: 2, ANSWER: 1}
_SHARE_OF_PROOF = 0.5
_ADVERB = re.compile(r"^\w+ly ")
# Without its legal form, a name with its registered place or a last "&" is only half of one.
_INCOMPLETE_NAME = re.compile(r"^\w{2,4}[省市]|(?:&| and)$")


def outline(kind: LetterKind.ValueType, evidence: Evidence) -> list[LetterSentence]:
    """With as many of the best proofs as fit."""
    write = {LETTER: _letter, GREETING: _greeting, ANSWER: _answer}[kind]
    proofs: list[Proof] = []
    for place, proof in enumerate(ranked_proofs(evidence)):
        # A weak line is not added merely because it is short.
        is_wanted = len(proofs) < _PROOFS[kind] and (place < _PROOFS[LETTER] or not proofs)
        # In a few sentences of prose, a second proof is not worth a quotation.
        if proofs and kind == GREETING and evidence.options.language == "en":
            is_wanted = is_wanted and bool(_after_i(*proof, evidence))
        if is_wanted and not excess(write([*proofs, proof], evidence), evidence.options):
            proofs.append(proof)
    sentences = supported_sentences(write(proofs, evidence), evidence)
    for sentence in sentences:
        sentence.typed = sentence.text.rstrip(".。") in evidence.options.why
    _link_to_jobs(sentences, evidence, proofs)
    return sentences


def _link_to_jobs(sentences: list[LetterSentence], evidence: Evidence, proofs: list[Proof]) -> None:
    """A proof that does not name its job goes if the sentence that names it does."""
    naming = LetterSentence()
    for sentence in sentences:
        is_proof = sentence.is_item or any(
            share_in(sentence.text, line.text) >= _SHARE_OF_PROOF for _, line in proofs
        )
        if sentence.paragraph == naming.paragraph and not evidence.named_jobs(sentence.text):
            if (is_proof or sentence.text.endswith(COLONS)) and not sentence.blanks:
                sentence.job_named_in = naming.id
        else:
            naming = sentence


def supported_sentences(text: str, evidence: Evidence) -> list[LetterSentence]:
    """Sentences of our own making, which need no check."""
    sentences = split_text(text)
    for sentence in sentences:
        sentence.verdict = Verdict.VERDICT_SUPPORTED
        sentence.blanks.extend(blanks_in(sentence.text, evidence))
    return sentences


def blanks_in(text: str, evidence: Evidence) -> list[str]:
    """Brackets that the resume or the posting has are no marked place."""
    return [at for at in BLANK.findall(text) if not any(at in known for known in evidence.texts)]


def salutation(evidence: Evidence) -> str:
    language = evidence.options.language
    return say(
        language, "salutation", recipient=evidence.options.recipient or say(language, "anyone")
    )


def hello(evidence: Evidence) -> str:
    language, recipient = evidence.options.language, evidence.options.recipient
    return say(language, "hello_to" if recipient else "hello", recipient=recipient)


def signature(evidence: Evidence) -> str:
    language = evidence.options.language
    name = evidence.sources.resume.person.name or blank(language, "name")
    return f"{say(language, 'sign_off')}\n{name}"


def opening(kind: LetterKind.ValueType, evidence: Evidence) -> str:
    """It asks for no name that the posting lacks."""
    language, title, company = evidence.options.language, evidence.job.title, evidence.job.company
    if not title:
        return say(language, "applying_for_this")
    name = "interested" if kind == GREETING else "applying" if company else "applying_here"
    return say(language, name, title=title, company=company)


def open_answer(evidence: Evidence) -> str:
    """The user's own words, and a marked place for each part that they do not plainly answer."""
    options = evidence.options
    parts = open_parts(options.question, options.why)
    # A place that ends as a sentence does can be filled by itself.
    places = [blank(options.language, "answer_to", question=_with_full_stop(at)) for at in parts]
    if parts and excess(join_sentences([options.why, *places]), options):
        places = [blank(options.language, "answer")]
    return join_sentences([options.why, *places])


def line_sentence(entry: Entry, line: Line, evidence: Evidence, form: str = "") -> str:
    """A line of a job as a sentence, which names the job if its form is "" or "_past"."""
    language, place = evidence.options.language, _place(entry)
    if not place:
        return line.text
    told = _after_i(entry, line, evidence)
    name = "told" if told or language == "zh" else "quoted"
    sentence = say(language, name + form, place=place, line=told or split_stop(line.text)[0])
    return re.sub(r"^I also (am|was) ", r"I \1 also ", sentence)


def _after_i(entry: Entry, line: Line, evidence: Evidence) -> str:
    """An English line as it would follow "I"; empty unless it surely can."""
    text, is_current = split_stop(line.text)[0], entry.id in evidence.current
    if text.startswith("Responsible for "):
        return ("am " if is_current else "was ") + uncapitalised(text)
    verb, _, rest = _ADVERB.sub("", text).partition(" ")
    # "Design" may be a noun, unless the job's lines open with verbs and no "of" or "for" follows.
    verbs = sum(opens_with_verb(_ADVERB.sub("", at.text)) for at in entry.body)
    are_verbs = verbs * 2 >= len(entry.body)
    is_verb = is_current and are_verbs and is_present(verb) and not re.match("(of|for) ", rest)
    if not (is_verb or is_past(verb.rstrip(",")) or verb == "Was"):
        return ""
    first, *others = uncapitalised(text).split("; ")
    return "; ".join([first, *(f"I {at}" if opens_with_verb(at) else at for at in others)])


def job_sentence(jobs: Jobs, evidence: Evidence, name: str = "") -> str:
    """A sentence that only names the job, or nothing if these are not one job with a title."""
    held = [at for at in jobs_of(evidence.sources.resume) if at.id in jobs]
    if len(jobs) != 1 or not (held and held[0].organization and held[0].role):
        return ""
    [job], language = held, evidence.options.language
    name = name or ("works_at" if jobs <= evidence.current else "worked_at")
    role, year = as_title(job.role, language), job.period.start[:4]
    return say(language, name, place=_place(job), role=role, year=year)


def _place(entry: Entry) -> str:
    short = without_legal_form(entry.organization)
    return entry.organization if _INCOMPLETE_NAME.search(short) else short or entry.role


def _tense(entry: Entry, evidence: Evidence) -> str:
    """The form of a phrase that names it: "_past" for a job that has ended."""
    is_job = entry in jobs_of(evidence.sources.resume)
    return "_past" if is_job and entry.id not in evidence.current else ""


def _letter(proofs: list[Proof], evidence: Evidence) -> str:
    language, job = evidence.options.language, evidence.job
    title, company = (
        job.title or blank(language, "title"),
        job.company or blank(language, "company"),
    )
    applying = say(language, "applying", title=title, company=company)
    job_id = _latest_job(evidence)[0]
    paragraphs = [
        salutation(evidence),
        join_sentences([applying, years_worked(evidence, job_id), licences_held(evidence)]),
        *_by_job(proofs, evidence, job_id),
        *[blank(language, "proof")] * (not proofs),
        _with_full_stop(evidence.options.why) or blank(language, "why"),
        say(language, "close"),
        signature(evidence),
    ]
    return "\n\n".join(paragraphs)


def _latest_job(evidence: Evidence) -> tuple[str, str]:
    """The id of the current job, or else of the latest, and a sentence that names it."""
    jobs = sorted(jobs_of(evidence.sources.resume), key=lambda job: not job.period.ongoing)
    said = ((job.id, job_sentence(frozenset([job.id]), evidence)) for job in jobs)
    return next((each for each in said if each[1]), ("", ""))


def _by_job(proofs: list[Proof], evidence: Evidence, latest: str) -> Iterator[str]:
    """A paragraph for each job, with its lines in the resume's order, in prose if they allow."""
    language = evidence.options.language
    for entry in sorted(evidence.entries.values(), key=lambda at: at.id != latest):
        lines = [line for line in entry.body if (entry, line) in proofs]
        who = _job_in_letter(entry, evidence, is_latest=entry.id == latest)
        if not lines:
            yield from [who] * (entry.id == latest)
        elif who and language == "en" and all(_after_i(entry, at, evidence) for at in lines):
            forms = ["_there", *["_next"] * (len(lines) - 2), "_more"]
            told = (
                line_sentence(entry, at, evidence, forms[place]) for place, at in enumerate(lines)
            )
            yield join_sentences([who, *told])
        else:
            texts = [split_stop(line.text)[0] for line in lines]
            stop = writing(detect_language(texts[0])).full_stop
            yield "\n".join([_lead_in(entry, who, evidence), *(f"- {at}{stop}" for at in texts)])


def _job_in_letter(entry: Entry, evidence: Evidence, *, is_latest: bool) -> str:
    if entry.id in evidence.current:
        name = "works_since" if entry.period.start else "works_at"
    else:
        name = "worked_at" if is_latest else "worked_before"
    return job_sentence(frozenset([entry.id]), evidence, name)


def _lead_in(entry: Entry, who: str, evidence: Evidence) -> str:
    language, place = evidence.options.language, entry.organization or entry.role
    if who:
        return join_sentences([who, say(language, "highlights")])
    name = (
        "lead_in_as" if entry.organization and entry.role else "lead_in" + _tense(entry, evidence)
    )
    return say(language, name if place else "lead_in_loose", place=place, role=entry.role)


def _greeting(proofs: list[Proof], evidence: Evidence) -> str:
    language = evidence.options.language
    job, who = _latest_job(evidence)
    ending = [evidence.options.why, say(language, "short_close")]
    start = [hello(evidence), opening(GREETING, evidence), who]
    return join_sentences([*start, *_in_prose(proofs, evidence, job), *ending])


def _answer(proofs: list[Proof], evidence: Evidence) -> str:
    """Only the user knows whether their line answers it, so it takes no marked place away."""
    return join_sentences([*_in_prose(proofs, evidence), open_answer(evidence)])


def _in_prose(proofs: list[Proof], evidence: Evidence, named: str = "") -> Iterator[str]:
    """A job is named once, and one may have been `named` just before."""
    language = evidence.options.language
    form = "_since" if named in evidence.current and language == "zh" else "_there"
    for entry, line in sorted(proofs, key=lambda proof: proof[0].id != named):
        yield line_sentence(
            entry, line, evidence, form if entry.id == named else _tense(entry, evidence)
        )
        named, form = entry.id, "_more"


def join_sentences(sentences: list[str]) -> str:
    text, given = "", list(filter(None, sentences))
    for sentence in [*map(_with_full_stop, given[:-1]), *given[-1:]]:
        text += space_after(text) + sentence
    return text


def _with_full_stop(text: str) -> str:
    if not re.match(r"[\w%)）]", text[-1:]):
        return text
    return text + writing(detect_language(text)).full_stop
