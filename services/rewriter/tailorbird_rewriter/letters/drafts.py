"""Drafts a letter: by a model, from a chat's or an agent's reply, or else as an outline."""

import re

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.letters_pb2 import Letter, LetterKind, LetterOptions
from tailorbird.v1.progress_pb2 import Maker
from tailorbird.v1.rewriter_pb2 import DraftLetterRequest, Tailoring, WriteLetterPromptRequest
from tailorbird_common.language.words import detect_language, fold, has_chinese
from tailorbird_common.model import ModelClient, ModelFailure, Role
from tailorbird_common.rpc.computing import compute
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.letters.assembly import assemble, fit
from tailorbird_rewriter.letters.briefing import chat_prompt
from tailorbird_rewriter.letters.checking import Checked, check_sentences
from tailorbird_rewriter.letters.evidence import Evidence, gather
from tailorbird_rewriter.letters.options import complete_options, excess, recipient_in
from tailorbird_rewriter.letters.outline import outline, salutation, signature
from tailorbird_rewriter.letters.replies import find_body
from tailorbird_rewriter.letters.sentences import require_short, split_text
from tailorbird_rewriter.letters.statements import About
from tailorbird_rewriter.letters.wording import ANSWER, LETTER, words_of
from tailorbird_rewriter.letters.writer import Writer

_OF_THE_TITLE = 0.6


def write_letter_prompt(request: WriteLetterPromptRequest) -> str:
    asked = request.asked
    return chat_prompt(asked.kind, _evidence(request.tailoring, asked.kind, asked.options))[0]


async def draft_letter(request: DraftLetterRequest, model: ModelClient, report: Reporter) -> Letter:
    asked, kind = request.asked, request.asked.kind
    evidence = await compute(_evidence, request.tailoring, kind, asked.options)
    evidence.earlier = request.earlier
    writer = Writer(kind, evidence, model, report)
    if asked.HasField("reply"):
        checked = await compute(_check_reply, asked.reply, kind, evidence)
        await writer.review(checked)
    elif not model.available(Role.WRITER):
        return await compute(_outline, kind, evidence, report)
    else:
        try:
            checked = await _write(writer, kind, evidence, report)
        except ModelFailure as failure:
            report.fell_back("This is an outline, made without the model", failure)
            return await compute(_outline, kind, evidence, report)
    return await compute(assemble, kind, checked, evidence)


def _evidence(tailoring: Tailoring, kind: LetterKind.ValueType, given: LetterOptions) -> Evidence:
    options = complete_options(kind, given, "zh" if tailoring.resume.language == "zh" else "en")
    # A greeting goes to whoever is in the chat.
    if kind == LETTER and not options.recipient:
        options.recipient = recipient_in(tailoring.job)
    return gather(tailoring, options)


def _outline(kind: LetterKind.ValueType, evidence: Evidence, report: Reporter) -> Letter:
    options = evidence.options
    if options.language != evidence.sources.working.language:
        message = "An outline keeps your lines in your resume's language; translate them."
        report.warn("LETTER_UNTRANSLATED", message)
    sentences = outline(kind, evidence)
    return fit(Letter(kind=kind, options=options, sentences=sentences, maker=Maker.MAKER_CODE))


async def _write(
    writer: Writer, kind: LetterKind.ValueType, evidence: Evidence, report: Reporter
) -> list[Checked]:
    """The review comes first, so that a true sentence is cleared and not repaired away."""
    body = await writer.write()
    checked = await compute(_check, body, evidence)
    await writer.review(checked)
    faults = [
        " ".join([each.sentence.text, "—", *(at.message for at in each.sentence.findings)])
        for each in checked
        if each.sentence.findings
    ]
    whole = "\n\n".join([salutation(evidence), body, signature(evidence)])
    if over := excess(whole if kind == LETTER else body, evidence.options):
        faults.append(f"It has {over}.")
    if not faults:
        return checked
    try:
        repaired = await compute(_check, await writer.repair(body, faults), evidence)
    except ModelFailure as failure:
        report.fell_back("The draft was not repaired", failure)
        return checked
    await writer.review(repaired)
    # An objection stands for as long as its sentence does, whatever the second review says.
    before = {each.sentence.text: each.sentence.findings for each in checked}
    for each in repaired:
        objections = (
            at for at in before.get(each.sentence.text, ()) if at.kind == "model_objection"
        )
        each.set_findings([*each.sentence.findings, *objections])
    return repaired


def _check(body: str, evidence: Evidence) -> list[Checked]:
    return check_sentences(split_text(body), evidence)


def _check_reply(reply: str, kind: LetterKind.ValueType, evidence: Evidence) -> list[Checked]:
    require_short(reply)
    prompt, mask = chat_prompt(kind, evidence)
    if prompt.partition("\n")[0] in reply:
        raise _mismatch("That is the prompt. Give it to a chat, and paste the chat's reply here.")
    body = find_body(mask.restore(reply), kind)
    # The frame is to be in the language that the chat wrote in.
    evidence.options.language = detect_language(body)
    checked = _check(body, evidence)
    if kind != ANSWER and _is_for_another_job(body, checked, evidence, must_name=kind == LETTER):
        raise _mismatch("The reply seems to be for another job, as it does not name this one.")
    if kind != ANSWER and all(each.doubts and not each.sentence.evidence for each in checked):
        raise _mismatch("Nothing in the reply comes from this resume or this posting.")
    return checked


def _is_for_another_job(
    body: str, checked: list[Checked], evidence: Evidence, *, must_name: bool
) -> bool:
    job, text = evidence.job, fold(body)
    has_company = bool(re.search(evidence.company_pattern, text))
    has_title = re.search(evidence.title_pattern, text) or share_in(job.title, body) > _OF_THE_TITLE
    if must_name and job.title and job.company and not (has_title or has_company):
        return True
    applying = words_of("applying")
    first = next((at for at in checked if applying.search(fold(at.sentence.text))), None)
    if first is None or not _has_unknown_name(first, job.text):
        return False
    clause = next(fold(at.text) for at in first.statements if applying.search(fold(at.text)))
    is_named = re.search(evidence.title_pattern, clause)
    if job.title and not is_named and share_in(job.title, clause) <= _OF_THE_TITLE:
        return bool(words_of("post").search(clause))
    return bool(job.company) and not has_company and "贵" not in clause


def _has_unknown_name(checked: Checked, posting: str) -> bool:
    """Whether the clause that applies is doubted for a name that the posting lacks."""
    clauses = (at.text for at in checked.statements if at.about != About.NOBODY)
    clause = next((at for at in clauses if words_of("applying").search(fold(at))), "")
    spans = (each.span for each in checked.sentence.findings if each.span in clause)
    is_pointed_at = re.search("这个|该", clause)
    names = (span for span in spans if span.istitle() or (has_chinese(span) and not is_pointed_at))
    return any(fold(name) not in fold(posting) for name in names)


def _mismatch(message: str) -> TailorbirdError:
    return TailorbirdError(Reason.DRAFT_MISMATCH, message)
