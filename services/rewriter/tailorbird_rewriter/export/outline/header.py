"""The top of a new document: the name, the headline, the contact details and whatever is left."""

import re

from tailorbird.v1.resume_pb2 import DETAIL_KIND_BIRTH, Resume
from tailorbird_common.language.dates import is_period
from tailorbird_rewriter.export.outline.form import with_labels_joined
from tailorbird_rewriter.export.outline.lines import (
    Cell,
    LineKind,
    OutlineLine,
    Span,
    cut,
    embolden,
    join,
    split,
    text_of,
    tidy,
    width_of,
    with_any_spacing,
)
from tailorbird_rewriter.export.wording import WORDING

_GAP = r"[\s|｜]*(?:\t|\s[|·•]\s|｜)[\s|｜·•]*|^[\s|｜·•,，–—-]+|[\s|｜·•,，]+$"
_CAPTION = re.compile(f"{WORDING.regex('caption')}[:：]?", re.IGNORECASE)
_AFTER_NAME = re.compile(r"(?:, (?:[A-Z][a-z]{0,2}[.-]?){1,6}(?![\w@])| ?[(（][^()（）]*[)）])+")
_WIDEST_DETAIL = 45
_NO_WORDS = re.compile(r"[\W_]*")


def header_lines(resume: Resume) -> list[OutlineLine]:
    name, headline = tidy(resume.person.name), tidy(resume.person.headline)
    # A name may be spread out, as "孙 丽" is.
    spread = re.compile(with_any_spacing(name))
    values = [detail.value for detail in resume.person.details]
    names: Cell = []
    headline_spans: Cell = []
    details: list[Cell] = []
    notes: list[Cell] = []
    for spans in with_labels_joined(resume):
        if name and not names and (found := spread.search(text_of(spans))):
            names, spans = _take_name(spans, found, name)
        if headline and not headline_spans and headline in text_of(spans):
            headline_spans, spans = _take_headline(spans, headline)
        for cell in split(spans, _GAP):
            text = text_of(cell)
            # What stands above the name, such as a motto, is no contact detail.
            is_detail = (
                (names or not name) and width_of(text) <= _WIDEST_DETAIL and text[-1] != "。"
            )
            if text != name and not _CAPTION.fullmatch(text) and not _NO_WORDS.fullmatch(text):
                (details if is_detail or any(map(text.count, values)) else notes).append(cell)
    if not names:
        title, *strengths = split(headline_spans, r" ?[|｜] ?") or [headline_spans]
        names, headline_spans = embolden(title, text_of(title)), join(strengths)
    return [
        OutlineLine(LineKind.NAME, [names] if names else []),
        OutlineLine(LineKind.HEADLINE, [headline_spans] if headline_spans else []),
        OutlineLine(LineKind.CONTACT, _labelled(details, resume)),
        *(OutlineLine(LineKind.CONTACT, [note]) for note in notes),
    ]


def _labelled(details: list[Cell], resume: Resume) -> list[Cell]:
    """Where most details have labels, give one to a bare gender or birth date too."""
    form = WORDING.of(resume.language).get("form")
    if not form or 2 * sum("：" in text_of(at) for at in details) < len(details):
        return details
    labels = dict(form["value_labels"])
    for value in (at.value for at in resume.person.details if at.kind == DETAIL_KIND_BIRTH):
        if is_period(value):
            labels[value] = form["birth_label"]
    return [[Span(labels[text]), *at] if (text := text_of(at)) in labels else at for at in details]


def _take_name(spans: Cell, found: re.Match[str], name: str) -> tuple[Cell, Cell]:
    """The name with the titles that go with it, as in "Dr. Ana Ruiz, RN"; and the line's rest."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    start = match.start() if (match := re.search(r"\b\w+\. $", before)) else found.start()
    end = found.end() + (match.end() if (match := _AFTER_NAME.match(after)) else 0)
    own = Span(name, True, cut(spans, found.start())[0].url)
    return (
        [*cut(spans, start, found.start()), own, *cut(spans, found.end(), end)],
        [*cut(spans, 0, start), Span("\t"), *cut(spans, end)],
    )


def _take_headline(spans: Cell, headline: str) -> tuple[Cell, Cell]:
    """The headline with its label, such as "求职意向："; and the line's rest."""
    text = text_of(spans)
    start = text.rindex(headline)
    end = start + len(headline)
    if label := re.search(r"\w[\w ]{0,20}[:：]\s*$", text[:start]):
        start = label.start()
    return cut(spans, start, end), [*cut(spans, 0, start), Span("\t"), *cut(spans, end)]
