"""An edit as a word diff."""

import re
from difflib import SequenceMatcher

from rich.text import Text

# A Chinese character or a punctuation mark stands alone; other words run to the next space.
_TOKEN = re.compile(r"\s+|[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|.")


def word_diff(before: str, after: str, *, in_colour: bool) -> Text:
    """Without colour, as git shows it: [-removed-]{+added+}."""
    removed, added = ("{}", "{}") if in_colour else ("[-{}-]", "{{+{}+}}")
    diff = Text()
    for kept, old, new in _changes(before, after):
        diff.append(kept)
        if old:
            diff.append(removed.format(old), "red strike")
        if old and new and in_colour:
            diff.append(" ", "none")
        if new:
            diff.append(added.format(new), "bold green")
    return diff


def _changes(before: str, after: str) -> list[tuple[str, str, str]]:
    """Runs of (kept, removed, added). A lone space between two changes joins them."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    runs = [("", "", "")]
    for tag, *bounds in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = "".join(old[bounds[0] : bounds[1]]), "".join(new[bounds[2] : bounds[3]])
        if tag == "equal" and not gone.isspace():
            runs.append((gone, "", ""))
        else:
            kept, removed, added = runs[-1]
            runs[-1] = (kept, removed + gone, added + come)
    return runs
