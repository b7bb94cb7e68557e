"""A resume as a PDF, set by Typst."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

import rendercv_fonts
import typst

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_rewriter.export.notices import notice
from tailorbird_rewriter.export.outline import Block, outline
from tailorbird_rewriter.export.theme import Look

_TEMPLATE = Path(__file__).parent / "templates" / "resume.typ"
_FALLBACK_FONTS = ("Noto Sans SC", "Noto Sans", "Noto Sans JP", "Noto Sans KR")
_MISSING_GLYPH = re.compile(r'the text `(".+?")` could not be displayed')


@dataclass(frozen=True)
class Layout:
    compiler: typst.Compiler
    pages: int


def lay_out(resume: Resume, look: Look) -> Layout:
    return _lay_out(outline(resume, dates_flush_right=True), look)


def write_pdf(resume: Resume, look: Look) -> tuple[bytes, int, list[Notice]]:
    """The PDF and its pages. A symbol that no font has is a notice, and a letter an error."""
    blocks = outline(resume, dates_flush_right=True)
    missing: set[str] = set()
    use_system_fonts = False
    while True:
        try:
            layout = _lay_out(_without(blocks, missing), look, use_system_fonts)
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
            left_out = notice("CHARACTER_LEFT_OUT", characters=_code_points(missing))
            return content, layout.pages, [left_out] if missing else []


def _lay_out(blocks: list[Block], look: Look, use_system_fonts: bool = False) -> Layout:
    """Set the resume as its theme says, or a little tighter if that saves a page."""
    roomy = _set(blocks, look, use_system_fonts)
    if roomy.pages == 1:
        return roomy
    tight = _set(blocks, look.tightened(), use_system_fonts)
    return tight if tight.pages < roomy.pages else roomy


def _set(blocks: list[Block], look: Look, use_system_fonts: bool) -> Layout:
    data = {
        **asdict(look),
        "blocks": blocks,
        "fonts": [look.theme.pdf_font, *_FALLBACK_FONTS],
        "line_height": look.theme.line_height_for(look.language),
    }
    compiler = typst.Compiler(
        _TEMPLATE,
        font_paths=_fonts(look.theme.pdf_font, use_system_fonts),
        sys_inputs={"resume": json.dumps(data, default=vars)},
    )
    return Layout(compiler, int(compiler.query("<pages>", field="value", one=True)))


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
            f"No installed font has {_code_points(letters)}, which the resume uses; "
            "install one that does, or export a DOCX.",
        )


def _without(blocks: list[Block], characters: set[str]) -> list[Block]:
    table = dict.fromkeys(map(ord, characters))
    return (
        [
            replace(
                block,
                cells=[
                    [replace(span, text=span.text.translate(table)) for span in cell]
                    for cell in block.cells
                ],
            )
            for block in blocks
        ]
        if characters
        else blocks
    )


def _code_points(characters: set[str]) -> str:
    names = [f"U+{ord(character):04X}" for character in sorted(characters)]
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
