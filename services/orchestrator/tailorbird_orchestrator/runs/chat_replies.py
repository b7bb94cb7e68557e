"""Finds the resume in a chat's reply, among the remarks before and after it."""

import re
from contextlib import suppress
from itertools import dropwhile
from pathlib import PurePath

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File, Source
from tailorbird.v1.parser_pb2 import ParseResumeRequest
from tailorbird.v1.rewriter_pb2 import CheckDraftRequest
from tailorbird_orchestrator.requests.sources import resume_file
from tailorbird_orchestrator.workers import Listener, Workers

# These may decode as text, and are not.
_OTHER_SUFFIXES = (".pdf", ".json")
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"^```\w*[ \t]*\n(.*?)(^```|\Z)", re.DOTALL | re.MULTILINE)
_RULE = re.compile(r"\s*(?:[-*_—] ?){3,}\s*")
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")
_LONGEST_TITLE = 12
_MASKED_NAME = re.compile(r"[#* ]*\[\[P1\]\]")
_MOST_OPENING_LINES = 12
_FEWEST_LINES_IN_A_RESUME = 8
# Between sections a writer puts a rule everywhere. One or two set the resume apart.
_MOST_OUTER_RULES = 2


async def read_reply(workers: Workers, source: Source, prompt: str) -> CheckDraftRequest:
    file, has_ending = resume_file(source), False
    if PurePath(file.name).suffix.lower() not in _OTHER_SUFFIXES:
        # The parser reads any other encoding, and the remarks are then found by their words.
        with suppress(UnicodeDecodeError):
            text = file.content.decode("utf-8-sig")
            if prompt.partition("\n")[0] in text:
                message = "That is the prompt. Give it to a chat, and paste the chat's reply here."
                raise TailorbirdError(Reason.DRAFT_MISMATCH, message)
            text, has_ending = without_remarks(text)
            file = File(name=file.name, content=text.encode())
    request = ParseResumeRequest(file=file)
    reply = (await workers.follow(workers.parser.ParseResume, request, Listener())).result
    return CheckDraftRequest(reply=reply, has_ending=has_ending)


def without_remarks(reply: str) -> tuple[str, bool]:
    """The resume alone, and whether anything showed where it ends."""
    reply = _THINKING.sub("", reply.replace("\r\n", "\n"))
    fenced = max(_FENCED.finditer(reply), key=lambda found: len(found[1]), default=None)
    if fenced and fenced[1].count("\n") >= _FEWEST_LINES_IN_A_RESUME:
        return without_remarks(fenced[1])[0], bool(fenced[2])
    lines = reply.splitlines()
    named = (at for at, line in enumerate(lines[:_MOST_OPENING_LINES]) if _MASKED_NAME.match(line))
    lines = list(dropwhile(_is_opening_remark, lines[next(named, 0) :])) or lines
    rules = [at for at, line in enumerate(lines) if _RULE.fullmatch(line)]
    if rules and rules[-1] >= _FEWEST_LINES_IN_A_RESUME and _closes(lines, rules):
        return "\n".join(lines[: rules[-1]]), True
    return "\n".join(lines), False


def _is_opening_remark(line: str) -> bool:
    text = line.strip(" *_")
    is_sentence = text.endswith(_SENTENCE_ENDS) and len(text) > _LONGEST_TITLE
    return not text or bool(_RULE.fullmatch(line)) or (is_sentence and not text.startswith("#"))


def _closes(lines: list[str], rules: list[int]) -> bool:
    """Whether the last rule ends the resume, and does not merely lead to its last section."""
    before, after = lines[: rules[-1]], [line for line in lines[rules[-1] + 1 :] if line.strip()]
    if len(after) > len(before):
        return False
    if len(rules) <= _MOST_OUTER_RULES:
        return True
    openings = [next((at for at in lines[rule + 1 :] if at.strip()), "") for rule in rules]
    marks = [re.split(r"[^#*]", line, maxsplit=1)[0] for line in openings]
    return bool(after) and (marks[-1] != marks[-2] or _is_opening_remark(after[0]))
