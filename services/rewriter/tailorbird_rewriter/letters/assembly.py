"""Makes a whole letter of checked sentences, so that it reads well while some are held back."""

import re

from tailorbird.v1.letters_pb2 import Letter, LetterKind, LetterSentence
from tailorbird.v1.progress_pb2 import Maker
from tailorbird_common.language.words import fold
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.letters import outline
from tailorbird_rewriter.letters.checking import Checked
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.options import excess
from tailorbird_rewriter.letters.sentences import INCLUDED, compose
from tailorbird_rewriter.letters.statements import About
from tailorbird_rewriter.letters.wording import ANSWER, GREETING, LETTER, blank, say, words_of

# Of a resume's line, this much is in a sentence that was made of it.
_SHARE_OF_SOURCE = 0.4


def assemble(kind: LetterKind.ValueType, checked: list[Checked], evidence: Evidence) -> Letter:
    body = [each.sentence for each in checked]
    language = evidence.options.language
    if kind != ANSWER:
        _add_opening_and_close_stand_ins(kind, checked, evidence)
    if language == evidence.sources.working.language:
        _add_resume_stand_ins(checked, evidence)
    has_place = any(each.blanks for each in body)
    if kind == ANSWER and not has_place and not any(_has_content(each) for each in checked):
        body = _joined(body, outline.supported_sentences(outline.open_answer(evidence), evidence))
    elif kind != GREETING and not has_place and not evidence.options.why:
        _ask_for_motive(checked, evidence)
    if kind == LETTER:
        frame = (outline.salutation(evidence), outline.signature(evidence))
        before, after = (outline.supported_sentences(text, evidence) for text in frame)
        body = _joined(before, body, after)
    return fit(Letter(kind=kind, options=evidence.options, sentences=body, maker=Maker.MAKER_MODEL))


def fit(letter: Letter) -> Letter:
    """Leaves out whole sentences until it is within its limit, and keeps all that then fit."""
    compose(letter)
    dropped = []
    for sentence in _least_needed_first(letter):
        if excess(letter.text, letter.options):
            sentence.over_limit = True
            dropped.append(sentence)
            compose(letter)
    for sentence in reversed(dropped):
        sentence.over_limit = False
        compose(letter)
        sentence.over_limit = bool(excess(letter.text, letter.options))
    compose(letter)
    return letter


def _least_needed_first(letter: Letter) -> list[LetterSentence]:
    """From the end, and the opening last. The frame and the user's own words stay."""
    sentences = [each for each in letter.sentences if not each.typed]
    if letter.kind == ANSWER:
        # Without its marked places it would look complete.
        sentences = [each for each in sentences if not each.blanks]
    if letter.kind == LETTER:
        frame = (0, letter.sentences[-1].paragraph)
        sentences = [each for each in sentences if each.paragraph not in frame]
    shown = [each for each in sentences if each.state == INCLUDED or each.stand_in]
    if letter.kind == ANSWER or len(shown) < 3:
        return shown[::-1]
    first, *middle, last = shown
    return [*middle[:1:-1], last, *middle[1::-1], first]


def _has_content(checked: Checked) -> bool:
    sentence = checked.sentence
    return bool(sentence.stand_in) or (checked.is_about(About.CANDIDATE) and not sentence.findings)


def _add_opening_and_close_stand_ins(
    kind: LetterKind.ValueType, checked: list[Checked], evidence: Evidence
) -> None:
    applying = [at for at in checked if words_of("applying").search(fold(at.sentence.text))]
    first = next((at for at in checked[:3] if at in applying), checked[0])
    is_said = any(not at.sentence.findings for at in applying)
    for each in (first, checked[0]) if kind == GREETING else (first,):
        if each.sentence.findings and not each.sentence.stand_in:
            hello = outline.hello(evidence) if kind == GREETING and each is checked[0] else ""
            opening = outline.opening(kind, evidence) if each is first and not is_said else ""
            following = _continuations(each, checked)
            job = outline.job_sentence(each.jobs, evidence) if following else ""
            each.sentence.stand_in = outline.join_sentences([hello, opening, job])
            for sentence in [] if job else following:
                sentence.refers_to = each.sentence.id
    last = checked[-1]
    has_close = any(
        at.is_about(About.NOBODY) and not at.sentence.findings for at in checked[1:][-2:]
    )
    is_close = last is not first and words_of("acts").search(fold(last.sentence.text))
    if is_close and last.sentence.findings and not has_close:
        name = "close" if kind == LETTER else "short_close"
        last.sentence.stand_in = say(evidence.options.language, name)


def _continuations(mention: Checked, checked: list[Checked]) -> list[LetterSentence]:
    return [at.sentence for at in checked if at.sentence.job_named_in == mention.sentence.id]


def _add_resume_stand_ins(checked: list[Checked], evidence: Evidence) -> None:
    """The resume's own line stands in for a sentence that was made of it, and may be held back."""
    proofs = {
        line.text: (entry, line)
        for entry in evidence.entries.values()
        if entry.organization and evidence.sources.is_experience(entry.id)
        for line in entry.body
    }
    passed = (each.sentence for each in checked if not each.sentence.findings)
    used = {text for sentence in passed for text in sentence.evidence}
    for each in checked:
        sentence = each.sentence
        retold = (at for at in sentence.evidence if share_in(at, sentence.text) >= _SHARE_OF_SOURCE)
        text = next((at for at in retold if at in proofs), "")
        is_free = (
            text not in used if sentence.findings else sentence.refers_to or sentence.job_named_in
        )
        if text and is_free and not (sentence.stand_in or sentence.is_item):
            entry, line = proofs[text]
            # What follows would be read as being about the stand-in's job.
            if entry.id in each.jobs or not any(
                at.sentence.paragraph == sentence.paragraph
                for at in checked[checked.index(each) + 1 :]
            ):
                sentence.stand_in = outline.line_sentence(entry, line, evidence)
                used.add(text)
        # Otherwise each sentence that goes on from it would have to name the job again.
        if sentence.findings and not sentence.stand_in and _continuations(each, checked)[1:]:
            sentence.stand_in = outline.job_sentence(each.jobs, evidence)


def _ask_for_motive(checked: list[Checked], evidence: Evidence) -> None:
    """A marked place stands in for a motive that the writer made up."""
    reader = f"{evidence.company_pattern}|{words_of('employer').pattern}"
    for each in reversed(checked):
        sentence = each.sentence
        is_motive = each.is_about(About.CANDIDATE) and re.search(reader, fold(sentence.text))
        names_job = any(statement.jobs for statement in each.statements)
        if is_motive and sentence.findings and not (sentence.stand_in or names_job):
            sentence.stand_in = blank(evidence.options.language, "why")
            return


def _joined(*parts: list[LetterSentence]) -> list[LetterSentence]:
    """Each part begins a paragraph, and its sentences are numbered on from the last part's."""
    whole: list[LetterSentence] = []
    for part in parts:
        paragraph, line = (whole[-1].paragraph + 1, whole[-1].line + 1) if whole else (0, 0)
        ids = {each.id: f"s{place}" for place, each in enumerate(part, len(whole) + 1)} | {"": ""}
        for each in part:
            each.paragraph, each.line = each.paragraph + paragraph, each.line + line
            each.id, each.refers_to = ids[each.id], ids[each.refers_to]
            each.job_named_in, each.leads_to = ids[each.job_named_in], ids[each.leads_to]
        whole += part
    return whole
