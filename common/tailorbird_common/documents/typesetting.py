"""PDFs set by Typst in the bundled fonts. Importing this loads Typst.

A template gets its data as JSON, whose strings Typst never reads as markup:

    #let data = json(bytes(sys.inputs.data))
    #set text(font: json(bytes(sys.inputs.fonts)))
    …
    #context [#metadata(counter(page).final().first()) <pages>]
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rendercv_fonts
import typst

from tailorbird.errors import Reason, TailorbirdError

DEFAULT_FONT = "Source Sans 3"

_FALLBACK_FONTS = ("Noto Sans SC", "Noto Sans", "Noto Sans JP", "Noto Sans KR")
_MISSING_GLYPH = re.compile(r'the text `(".+?")` could not be displayed')
_MOST_NAMED = 5
_PIXELS_PER_INCH = 130


class Pdf(NamedTuple):
    """`left_out` names the symbols that no font has, such as "U+1F680", and is mostly empty."""

    content: bytes
    pages: int
    left_out: str


class _Layout(NamedTuple):
    compiler: typst.Compiler
    pages: int


def count_pages(template: Path, *versions: object, font: str = DEFAULT_FONT) -> int:
    return _lay_out(template, _as_json(versions), font, use_system_fonts=False).pages


def typeset(template: Path, *versions: object, font: str = DEFAULT_FONT) -> Pdf:
    """The data as a PDF/A. Of several versions of it, the first with the fewest pages is set.

    Data is anything that JSON takes, or dataclasses. A symbol that no font has is left out, and a
    letter is an error.
    """
    texts = _as_json(versions)
    missing: set[str] = set()
    use_system_fonts = False
    while True:
        without = dict.fromkeys(map(ord, missing))
        try:
            kept = [text.translate(without) for text in texts]
            layout = _lay_out(template, kept, font, use_system_fonts)
            # Under PDF/A a missing glyph is an error; otherwise it is silently an empty box.
            content = layout.compiler.compile(pdf_standards=["a-2b"])
        except typst.TypstError as error:
            found = _missing_characters(error) - missing
            if not found:
                raise
            if use_system_fonts:
                _refuse_letters(found)
                missing |= found
            use_system_fonts = True
        else:
            assert isinstance(content, bytes)
            return Pdf(content, layout.pages, _code_points(missing))


def draw_pages(template: Path, *versions: object, font: str = DEFAULT_FONT) -> list[bytes]:
    """Each page of the PDF as a PNG."""
    layout = _lay_out(template, _as_json(versions), font, use_system_fonts=False)
    drawn = layout.compiler.compile(format="png", ppi=_PIXELS_PER_INCH)
    return [drawn] if isinstance(drawn, bytes) else list(drawn or ())


def _as_json(versions: Sequence[object]) -> list[str]:
    return [json.dumps(version, default=vars, ensure_ascii=False) for version in versions]


def _lay_out(template: Path, versions: list[str], font: str, use_system_fonts: bool) -> _Layout:
    layouts: list[_Layout] = []
    for data in versions:
        compiler = typst.Compiler(
            template,
            font_paths=_fonts(font, use_system_fonts),
            sys_inputs={"data": data, "fonts": json.dumps([font, *_FALLBACK_FONTS])},
        )
        layouts.append(_Layout(compiler, int(compiler.query("<pages>", field="value", one=True))))
        if layouts[-1].pages == 1:
            break
    return min(layouts, key=lambda layout: layout.pages)


@cache
def _fonts(family: str, use_system_fonts: bool) -> typst.Fonts:
    folders = [rendercv_fonts.path_of[name] for name in (family, "Noto Sans")]
    return typst.Fonts(include_system_fonts=use_system_fonts, font_paths=folders)


def _missing_characters(error: typst.TypstError) -> set[str]:
    """Typst quotes them as its own string literals, with escapes such as \\u{fe0f}."""
    quoted = "".join(literal[1:-1] for literal in _MISSING_GLYPH.findall(error.diagnostic))
    text = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), quoted)
    return {character for character in text if not character.isascii()}


def _refuse_letters(characters: set[str]) -> None:
    if letters := {item for item in characters if unicodedata.category(item).startswith("L")}:
        raise TailorbirdError(
            Reason.CANNOT_EXPORT,
            f"No installed font has {_code_points(letters)}, which the text uses; "
            "install one that does, or export to another format.",
        )


def _code_points(characters: set[str]) -> str:
    names = [f"U+{ord(character):04X}" for character in sorted(characters)]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
