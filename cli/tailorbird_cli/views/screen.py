"""Printing for people: styled on a terminal, plain when piped. Users' text stays text."""

from collections.abc import Iterable
from datetime import UTC

from google.protobuf.timestamp_pb2 import Timestamp
from rich.console import Console, ConsoleOptions, RenderableType
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Column, Table
from rich.text import Text

from tailorbird.v1.progress_pb2 import Notice

Part = str | Text | tuple[str, str]

_CONTROL_CHARACTERS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n")}, " ")
_BAR_CELLS = 30


class _SafeConsole(Console):
    """An escape sequence in a resume or a file's name must not reach the terminal."""

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            text = segment.text if segment.control else segment.text.translate(_CONTROL_CHARACTERS)
            yield Segment(text, segment.style, segment.control)


console = _SafeConsole()
_errors = _SafeConsole(stderr=True)


def in_colour() -> bool:
    return console.is_terminal and not console.no_color


def say(*parts: Part, indent: int = 0, style: str = "") -> None:
    text = Text.assemble(*parts, style=style)
    if console.is_terminal and indent:
        console.print(Padding(text, (0, 0, 0, indent), expand=False))
    else:
        console.print(Text(" " * indent) + text, soft_wrap=not console.is_terminal)


def say_item(label: Part, *parts: Part) -> None:
    """Text that wraps under itself, and not under its label."""
    if not console.is_terminal:
        say(label, *parts)
        return
    item = Table.grid(Column(no_wrap=True), Column(overflow="fold"))
    item.add_row(Text.assemble(label), Text.assemble(*parts))
    console.print(item)


def print_verbatim(text: str) -> None:
    """For copying: no line is broken, and a pipe gets every character."""
    if console.is_terminal:
        console.print(Text(text), soft_wrap=True)
    else:
        print(text)


def heading(*parts: Part) -> None:
    say()
    say(*parts, style="bold")


def show_notice(notice: Notice, indent: int = 0) -> None:
    say(f"! {notice.message}", indent=indent, style="yellow")


def complain(message: str, style: str = "red") -> None:
    """Prints to standard error."""
    _errors.print(Text(message, style), soft_wrap=True)


def bar(score: float, style: str = "cyan") -> Text:
    filled = round(score / 100 * _BAR_CELLS)
    full, empty = "█░" if console.is_terminal else "#."
    cells = (full * filled, style), (empty * (_BAR_CELLS - filled), "dim")
    return Text.assemble(*cells, (f" {score:5.1f}", "bold"))


def local_time(time: Timestamp, form: str = "%Y-%m-%d %H:%M") -> str:
    return time.ToDatetime(UTC).astimezone().strftime(form)


def local_date(time: Timestamp) -> str:
    return local_time(time, "%Y-%m-%d")


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
