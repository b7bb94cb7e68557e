"""Reads a saved web page. Nothing that the page refers to is fetched."""

import re
from dataclasses import dataclass, replace
from html.parser import HTMLParser
from pathlib import Path

from tailorbird.v1.resume_pb2 import Anchor
from tailorbird_common.data_files import read_toml
from tailorbird_parser.reading.notices import warn
from tailorbird_parser.reading.runs import Run, make_line
from tailorbird_parser.reading.source import DEFAULT_SIZE, PLAIN, SourceDocument, SourceLine, Style

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ELEMENTS = read_toml(Path(__file__).with_name("elements.toml"))
_BLOCKS, _VOID, _NOT_CONTENT, _INLINE = (
    frozenset(_ELEMENTS[kind].split()) for kind in ("blocks", "void", "not_content", "inline")
)
_TAGS = {*_BLOCKS, *_VOID, *_NOT_CONTENT, *_INLINE, "td", "th"}
_INVISIBLE = re.compile(
    r"display:\s*none | visibility:\s*hidden | (font-size|opacity):\s*0(px|pt)?\s*(;|$)", re.X
)
_WHITE = re.compile(r"(?<!-)color:\s*(white|#fff(fff)?)\b")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MAX_DEPTH = 200


@dataclass(frozen=True, slots=True)
class _Scope:
    """What an open element means for the text inside it."""

    tag: str = ""
    style: Style = PLAIN
    url: str = ""
    level: int = 0
    hidden: bool = False
    skipped: bool = False
    in_main: bool = False


class HtmlPage(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[SourceLine] = []
        self.main_lines: list[SourceLine] = []
        self.runs: list[Run] = []
        self.scripts: list[str] = []
        self.has_hidden_text = False
        self._scopes = [_Scope()]
        self._marker = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS:
            self.end_line()
        elif tag in ("td", "th"):
            self.runs.append(Run("\t"))
        if tag == "li":
            self._marker = "•"
        if tag in ("li", "p") and self._scopes[-1].tag == tag:
            self._scopes.pop()
        if tag not in _VOID and len(self._scopes) < _MAX_DEPTH:
            self._scopes.append(_enter(self._scopes[-1], tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self.end_line()
        if any(scope.tag == tag for scope in self._scopes):
            while self._scopes.pop().tag != tag:
                pass

    def handle_data(self, data: str) -> None:
        scope = self._scopes[-1]
        if scope.tag == "script":
            self.scripts.append(data)
        elif not scope.skipped:
            self.has_hidden_text |= scope.hidden and not data.isspace()
            if text := self.spaced(data):
                self.runs.append(Run(text, scope.style, scope.url, scope.hidden))

    def spaced(self, data: str) -> str:
        is_after_space = not self.runs or self.runs[-1].text.endswith(" ")
        text = _WHITE_SPACE.sub(" ", data)
        return text.lstrip(" ") if is_after_space else text

    def end_line(self) -> None:
        number = self.getpos()[0]
        if line := make_line(self.runs, lambda *_: Anchor(line=number), marker=self._marker):
            line.heading_level = self._scopes[-1].level
            line.space_above = DEFAULT_SIZE if line.heading_level else 0
            self.lines.append(line)
            if self._scopes[-1].in_main:
                self.main_lines.append(line)
            self._marker = ""
        self.runs = []


class _MarkdownLine(HtmlPage):
    """One line of Markdown, whose spaces count and whose `<T>` is text and not a tag."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _TAGS:
            super().handle_starttag(tag, attrs)
        else:
            self.handle_data(self.get_starttag_text() or "")

    def spaced(self, data: str) -> str:
        return data

    def end_line(self) -> None:
        self.runs.append(Run("\t"))


def html_runs(fragment: str) -> list[Run]:
    return _feed(_MarkdownLine(), fragment).runs


def parse_page(text: str) -> HtmlPage:
    return _feed(HtmlPage(), text)


def read_html(document: SourceDocument, text: str) -> None:
    page = parse_page(text)
    document.lines = page.main_lines or page.lines
    if page.has_hidden_text:
        warn(document, "HIDDEN_TEXT")


def _feed(page: HtmlPage, text: str) -> HtmlPage:
    page.feed(text.replace("<![", "<!-["))  # The parser asserts on marked sections it doesn't know.
    page.close()
    page.end_line()
    return page


def _enter(outer: _Scope, tag: str, attributes: dict[str, str | None]) -> _Scope:
    css = (attributes.get("style") or "").lower()
    is_white = bool(_WHITE.search(css)) and "background" not in css and tag in _INLINE
    style = replace(
        outer.style,
        bold=outer.style.bold or tag in ("b", "strong", "th", *_HEADINGS),
        italic=outer.style.italic or tag in ("i", "em"),
    )
    return _Scope(
        tag,
        style,
        url=attributes.get("href") or outer.url,
        level=_HEADINGS.get(tag, outer.level),
        hidden=outer.hidden or "hidden" in attributes or bool(_INVISIBLE.search(css)) or is_white,
        skipped=outer.skipped or tag in _NOT_CONTENT or attributes.get("role") == "navigation",
        in_main=outer.in_main or "main" in (tag, attributes.get("role")),
    )
