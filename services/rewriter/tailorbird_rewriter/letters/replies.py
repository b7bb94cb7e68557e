"""Finds the letter in a chat's reply, among the remarks before and after it."""

import re
from itertools import dropwhile

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.letters_pb2 import LetterKind
from tailorbird_common.language.words import fold, split_sentences
from tailorbird_common.model.prompt import without_reasoning
from tailorbird_rewriter.letters.wording import LETTER, words_of

_FENCED = re.compile(r"^```.*\n((?s:.*?))(^```|\Z)", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*(?:[-*_—] ?){3,}[ \t]*$", re.MULTILINE)
_QUOTED = re.compile(r"(?:^>.*\n?)+", re.MULTILINE)
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])(.+?)(?<=\S)\1(?![A-Za-z0-9])"
)
_LINK = re.compile(r"\[([^\[\]]+)\]\(\S+\)")
_SALUTATION = re.compile(
    r"""
      (?: dear | hello | hi | to\ whom ) \b (?: [^.!?] | (?<=\b\w\w)\. | (?<=mrs)\. ){0,80}
    | (?: 尊敬 | 亲爱 ) 的 .{1,40} : (?: 您好!? )?
    | .{0,20} 您好 [!:]?
    """,
    re.VERBOSE,
)
_WHOLE_ENDING = re.compile(r"[.!?。！？…\]】～~][\"”’)）]*$")
_COUNT = re.compile(r"\s*[(（][^()（）\n]*\d+\s*(?:words?|char\w*|个?字符?)[^()（）\n]*[)）]\s*$")
_WRAPPED_LINE = re.compile(r"(?m)^(.{50,}[a-z,])\n(?=[A-Za-z0-9])")
_QUOTATION = re.compile(r"[\"“]([^\"“”]+)[\"”]")
_LONGEST_SIGN_OFF = 30


def find_body(reply: str, kind: LetterKind.ValueType) -> str:
    """Plain text, and for a letter without its salutation and signature."""
    text, has_ending = _enclosed_part(without_reasoning(reply.replace("\r\n", "\n")), kind)
    lines = _plain(text).splitlines()
    if kind == LETTER:
        lines, is_signed = without_frame(lines)
        has_ending |= is_signed
    paragraphs = list(dropwhile(_is_remark, re.split(r"\n\s*\n", "\n".join(lines).strip())))
    if not has_ending:
        remarks = [at for at, paragraph in enumerate(paragraphs) if _is_remark(paragraph, True)]
        has_ending, paragraphs = bool(remarks), paragraphs[: min(remarks, default=None)]
    body = _COUNT.sub("", "\n\n".join(paragraphs)).strip()
    body = found[1] if (found := _QUOTATION.fullmatch(body)) else body
    if not body:
        raise TailorbirdError(Reason.DRAFT_MISMATCH, "The reply holds only remarks.")
    # With no sign-off, a letter is whole only if it has come to its closing courtesy.
    is_closed = paragraphs[1:] and words_of("acts").search(fold(split_sentences(body)[-1].text))
    is_whole = _WHOLE_ENDING.search(body) and (kind != LETTER or is_closed)
    if not (has_ending or is_whole):
        message = "The reply stops before its end. Copy all of it, or ask the chat to finish it."
        raise TailorbirdError(Reason.DRAFT_CUT_OFF, message)
    return body


def without_frame(lines: list[str]) -> tuple[list[str], bool]:
    """What stands between the salutation and the sign-off, and whether there is a sign-off."""
    folded = [fold(line).strip() for line in lines]
    start = next((at + 1 for at, line in enumerate(folded) if _SALUTATION.fullmatch(line)), 0)
    ends = (
        at
        for at, line in enumerate(folded[start:], start)
        if len(line) <= _LONGEST_SIGN_OFF and words_of("sign_offs").fullmatch(line.strip(",!. "))
    )
    end = next(ends, None)
    return lines[start:end], end is not None


def _enclosed_part(reply: str, kind: LetterKind.ValueType) -> tuple[str, bool]:
    """The part that a code fence, rules or a quotation hold, and whether that part is closed."""
    if fenced := _FENCED.search(reply):
        return _enclosed_part(fenced[1], kind)[0], bool(fenced[2])
    parts = _RULE.split(reply)
    if len(parts) > 1:
        is_last = len(parts) == 2 and (not parts[0].strip() or _is_remark(_plain(parts[0])))
        place = int(is_last or len(parts) > 2)
        if kind == LETTER:
            greeted = (at for at, part in enumerate(parts) if _has_salutation(part))
            place = next(greeted, place)
        return _enclosed_part(parts[place], kind)[0], place < len(parts) - 1
    if quoted := _QUOTED.search(reply):
        return re.sub(r"(?m)^> ?", "", quoted[0]), bool(reply[quoted.end() :].strip())
    return reply, False


def _has_salutation(text: str) -> bool:
    return any(_SALUTATION.fullmatch(fold(line).strip()) for line in _plain(text).splitlines())


def _plain(markdown: str) -> str:
    text = re.sub(r"(?m)^#+ .*$|[ \t\\]+$", "", markdown).replace("<br>", "\n")
    text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text.replace("**", "")))
    text = re.sub(r"\\(?=[^\w\s])", "", text)
    for _ in text.splitlines():
        text, count = _WRAPPED_LINE.subn(r"\1 ", text)
        if not count:
            break
    return text


def _is_remark(paragraph: str, is_after: bool = False) -> bool:
    """Whatever remark this misses is checked like any sentence, and held back."""
    text = fold(paragraph).strip()
    if is_after:
        return bool(words_of("closing_remarks").match(text))
    is_lead_in = text.endswith(":") and not words_of("candidate").search(text)
    return not text or is_lead_in or bool(words_of("opening_remarks").match(text))
