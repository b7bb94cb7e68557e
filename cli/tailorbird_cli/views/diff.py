"""An edit as a word diff, and a line with some of its words marked."""

from collections.abc import Iterable

from rich.text import Text

from tailorbird.v1.edit_pb2 import WordDiff


def diff_text(diff: WordDiff, *, in_colour: bool) -> Text:
    """Without colour, as git shows it: [-removed-]{+added+}."""
    removed, added = ("{}", "{}") if in_colour else ("[-{}-]", "{{+{}+}}")
    text = Text()
    for hunk in diff.hunks:
        text.append(hunk.kept)
        if hunk.removed:
            text.append(removed.format(hunk.removed), "red strike")
        if hunk.removed and hunk.added and in_colour:
            text.append(" ", "none")
        if hunk.added:
            text.append(added.format(hunk.added), "bold green")
    return text


def marked(text: str, spans: Iterable[str]) -> Text:
    """The first place of each span is put in [[brackets]], which show without colour too."""
    line, end = Text(), 0
    for start, span in sorted((text.find(span), span) for span in spans if span):
        if start >= end:
            line.append(text[end:start])
            line.append(f"[[{span}]]", "bold yellow")
            end = start + len(span)
    return line.append(text[end:])
