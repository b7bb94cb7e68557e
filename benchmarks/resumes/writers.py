"""Setting laid-out blocks as files: Typst, Word, LibreOffice, Chromium and plain text."""

import html
import io
import json
import subprocess
import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import docx
import rendercv_fonts
import typst
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Pt, RGBColor

from benchmarks.resumes.layouts import Block, Columns, Paragraph, Run

_SIZE = 10
_WIDTH = 500
_COLOUR = "1f5fa0"
_SECONDS_TO_CONVERT = 120


def write_text(blocks: Sequence[Block]) -> bytes:
    lines: list[str] = []
    for block in blocks:
        assert isinstance(block, Paragraph), "plain text has no columns"
        text = "    ".join("".join(run.text for run in cell) for cell in block.cells)
        mark = f"{block.marker} ".lstrip()
        lines += [""] * (block.space_above > 5)
        lines += textwrap.wrap(text, 90, initial_indent=mark, subsequent_indent=" " * len(mark))
    return "\n".join(lines).encode()


def write_typst(blocks: Sequence[Block]) -> bytes:
    setup = (
        f'#set page(margin: 48pt)\n#set text({_SIZE}pt, font: ("Source Sans 3", "Noto Sans SC"))\n'
    )
    source = setup + "#set block(spacing: 6.5pt)\n" + _typst(blocks)
    return bytes(typst.compile(source.encode(), font_paths=_fonts()))


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(
        include_system_fonts=False, font_paths=list(map(str, rendercv_fonts.paths_to_font_folders))
    )


def _typst(blocks: Sequence[Block]) -> str:
    def run(each: Run) -> str:
        style = 'weight: "bold", ' * each.bold + 'style: "italic", ' * each.italic
        style += f'fill: rgb("{_COLOUR}"), ' * each.coloured
        return f"#text({style}{json.dumps(each.text, ensure_ascii=False)})"

    def block(each: Block) -> str:
        if isinstance(each, Columns):
            shape = f"columns: ({each.share}fr, {1 - each.share}fr), gutter: 16pt"
            return f"#grid({shape}, [{_typst(each.left)}], [{_typst(each.right)}])"
        text = "#h(8pt)#h(1fr)".join("".join(map(run, cell)) for cell in each.cells)
        if each.marker:
            text = f'#grid(columns: (13pt, 1fr), "{each.marker}", [{text}])'
        text = f"#align({'center' if each.centred else 'left'}, text({each.scale}em)[{text}])"
        rule = "stroke: (bottom: 0.5pt), inset: (bottom: 4pt), " * each.ruled
        return f"#v({each.space_above - 2}pt)#block({rule}width: 100%)[{text}]"

    return "\n".join(map(block, blocks))


def write_docx(blocks: Sequence[Block]) -> bytes:
    document = docx.Document()
    document.sections[0].left_margin = document.sections[0].right_margin = Pt(56)
    _fill(document, blocks, _WIDTH)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _fill(container: Any, blocks: Sequence[Block], width: float) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            _add_paragraph(container, block, width)
            continue
        table = container.add_table(1, 2)
        table.autofit = False
        sides = ((block.share, block.left), (1 - block.share, block.right))
        for column, (share, inner) in zip(table.columns, sides, strict=True):
            cell = column.cells[0]
            column.width = cell.width = Pt(width * share)
            _fill(cell, inner, width * share - 12)
            cell._element.remove(cell.paragraphs[0]._element)


def _add_paragraph(container: Any, block: Paragraph, width: float) -> None:
    is_listed = block.marker == "•"
    paragraph = container.add_paragraph(style="List Bullet" if is_listed else None)
    form = paragraph.paragraph_format
    form.space_before, form.space_after, form.line_spacing = Pt(block.space_above), Pt(0), 1
    form.alignment = WD_ALIGN_PARAGRAPH.CENTER if block.centred else None
    if len(block.cells) > 2:
        form.tab_stops.add_tab_stop(Pt(width / 2), WD_TAB_ALIGNMENT.CENTER)
    form.tab_stops.add_tab_stop(Pt(width), WD_TAB_ALIGNMENT.RIGHT)
    lead = "" if is_listed else f"{block.marker} ".lstrip()
    for cell in block.cells:
        for each in cell:
            run = paragraph.add_run(lead + each.text)
            run.bold, run.italic, run.font.size = each.bold, each.italic, Pt(_SIZE * block.scale)
            run.font.color.rgb = RGBColor.from_string(_COLOUR) if each.coloured else None
            lead = ""
        lead = "\t"


def write_with_libreoffice(blocks: Sequence[Block], folder: Path) -> bytes:
    (folder / "page.docx").write_bytes(write_docx(blocks))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    return _convert(folder, "soffice", profile, "--headless", "--convert-to", "pdf", "page.docx")


def write_with_chromium(blocks: Sequence[Block], folder: Path) -> bytes:
    style = f"font: {_SIZE}pt/1.35 'Liberation Sans', 'Noto Sans CJK SC'; margin: 20pt"
    page = f'<meta charset="utf-8"><body style="{style}">{_html(blocks)}'
    (folder / "page.html").write_text(page, encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", "--print-to-pdf=page.pdf"]
    return _convert(
        folder, "chromium", *options, f"--user-data-dir={folder / 'browser'}", "page.html"
    )


def _convert(folder: Path, *command: str) -> bytes:
    (folder / "page.pdf").unlink(missing_ok=True)
    subprocess.run(
        command, cwd=folder, check=True, capture_output=True, timeout=_SECONDS_TO_CONVERT
    )
    return (folder / "page.pdf").read_bytes()


def _html(blocks: Sequence[Block]) -> str:
    def run(each: Run) -> str:
        style = "font-weight:bold;" * each.bold + "font-style:italic;" * each.italic
        style += f"color:#{_COLOUR}" * each.coloured
        return f'<span style="{style}">{html.escape(each.text)}</span>'

    def block(each: Block) -> str:
        if isinstance(each, Columns):
            style = f"display:grid;gap:18pt;grid-template-columns:{each.share}fr {1 - each.share}fr"
            sides = "".join(f"<div>{_html(side)}</div>" for side in (each.left, each.right))
            return f'<div style="{style}">{sides}</div>'
        style = f"font-size:{each.scale}em;margin-top:{each.space_above}pt;"
        style += "border-bottom:1px solid;" * each.ruled
        if each.marker:
            bullet = "disc" if each.marker == "•" else f"'{each.marker} '"
            style += f"display:list-item;margin-left:14pt;list-style-type:{bullet}"
        else:
            spread = "center" if each.centred else "space-between"
            style += f"display:flex;gap:12pt;justify-content:{spread}"
        cells = "".join(f"<span>{''.join(map(run, cell))}</span>" for cell in each.cells)
        return f'<div style="{style}">{cells}</div>'

    return "".join(map(block, blocks))
