"""What was asked for: checked, and completed with the language and the limits that apply."""

import re

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.letters_pb2 import LetterKind, LetterOptions
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import HAN, fold
from tailorbird_common.resume.typed_text import one_line
from tailorbird_rewriter.letters.wording import ANSWER, GREETING, KIND_NAMES

_LONGEST = {"question": 2_000, "why": 2_000, "recipient": 100}
# Short enough for the boxes of recruiting apps, whose own limits vary.
_GREETING_CHARACTERS = {"en": 300, "zh": 100}
_UNIT = r"word|char(?:acter)?|个?字"
_STATED = re.compile(
    rf"""
      (?P<least> (?: at\ least | min(?:imum|\.)? (?:\ of)? | no\ (?:fewer|less)\ than
                   | 至少 | 最少 | 不少于 | 不低于 ) [:\s]* )?
      (?<![\d,]) (?P<count> \d[\d,]{{0,6}} ) [\s-]* (?P<unit> {_UNIT} ) (?:s\b|\b|(?<=字))
      (?P<more> \ or\ more | \ min | 符?以上 )?
    | (?P<named> {_UNIT} ) (?: s?\ (?:limit|max\w*|count) | 符?数(?:限制|上限)? )
      (?:\ of|\ is)? [:\s]* (?P<most> \d[\d,]{{0,6}} ) (?! [\d,]* \s* [-~] )
    """,
    re.VERBOSE,
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|(?<=[.?。？])[^.?。？(（]{1,25}[.。]?$")
_NAME = r"[A-Z][\w'’-]*[a-zà-ÿ]"
_RECIPIENT = re.compile(
    rf"""
      (?i: (?: resume | cv | letter | application ) s? \ to
         | (?: contact | attn | attention | hiring\ manager ) : ) \ +
      (?P<english> (?: (?: Mrs? | Ms | Dr ) \.? \ (?:{_NAME}\ )? | {_NAME}\ ) {_NAME} )
      (?= \ *[.,;(<\n] | \ (?: at | by ) \b | $ )
    | 联系人 [:：]? \ * (?P<chinese> [{HAN}]{{1,2}} (?: 女士 | 先生 | 老师 | 经理 ) )
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"[{HAN}]|[^\s{HAN}]*[^\W{HAN}][^\s{HAN}]*")


def complete_options(
    kind: LetterKind.ValueType, given: LetterOptions, language: str
) -> LetterOptions:
    if kind not in KIND_NAMES:
        raise _bad("The kind must be a letter, a greeting or an answer.")
    if (kind == ANSWER) != bool(given.question.strip()):
        raise _bad("An answer needs the form's question, and a letter or a greeting takes none.")
    if given.language not in ("", *_GREETING_CHARACTERS):
        raise _bad("The language must be en or zh.")
    if min(given.max_characters, given.max_words) < 0:
        raise _bad("A limit cannot be negative.")
    options = LetterOptions()
    options.CopyFrom(given)
    options.language = given.language or language
    for name, longest in _LONGEST.items():
        text = getattr(given, name).strip()
        setattr(options, name, text and one_line(text, name.replace("why", "motive"), longest))
    for found in _STATED.finditer(fold(options.question)):
        if not (found["least"] or found["more"]):
            name = "max_words" if "word" in (found["unit"], found["named"]) else "max_characters"
            stated = int((found["count"] or found["most"]).replace(",", ""))
            setattr(options, name, min(stated, getattr(options, name) or stated))
    if kind == GREETING and not (options.max_characters or options.max_words):
        options.max_characters = _GREETING_CHARACTERS[options.language]
    return options


def recipient_in(job: Job) -> str:
    """The person to whom the posting says to write, if it plainly names one."""
    for found in _RECIPIENT.finditer(job.text):
        name = found["english"] or found["chinese"]
        first = name.split()[0]
        # Not a department, nor the employer itself.
        if not (load_vocabulary().is_common_word(first) or first in job.company):
            return name
    return ""


def without_limits(question: str) -> str:
    """Without an aside or a short sentence that only states a limit."""
    return _ASIDE.sub(lambda at: "" if _STATED.search(fold(at[0])) else at[0], question)


def excess(text: str, options: LetterOptions) -> str:
    """How the text passes a limit, such as "312 characters, and the limit is 300"; or empty."""
    measures = (
        (len(text), options.max_characters, "characters"),
        (len(_WORD.findall(text)), options.max_words, "words"),
    )
    over = (f"{n} {unit}, and the limit is {most}" for n, most, unit in measures if 0 < most < n)
    return next(over, "")


def _bad(message: str) -> TailorbirdError:
    return TailorbirdError(Reason.BAD_REQUEST, message)
