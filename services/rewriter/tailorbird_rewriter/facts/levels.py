"""How well a skill is known: "熟悉 Docker，了解 Go、Kubernetes" grades each item of a list."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.lists import ASIDE, LEVEL, split_list
from tailorbird_common.language.words import fold
from tailorbird_rewriter.facts.findings import finding

# From the highest down. Any other way of saying that one has a skill ranks as "熟悉" does.
_SCALE = ((4, "精通|expert"), (3, "熟练|擅长|proficien|advanced"), (1, "了解|basic|familiar"))
_USUAL = 2
_ANY_LEVEL = re.compile(LEXICON.regex("level_after_skill"))


def has_level(item: str) -> bool:
    return _ANY_LEVEL.search(fold(item)) is not None


def lost_level(old: str, new: str) -> str:
    """The old item's level, unless the new one states a level that is no higher."""
    was, now = _stated_level(old), _stated_level(new)
    return "" if now and _rank(now) <= _rank(was) else was


def _stated_level(item: str) -> str:
    found = _ANY_LEVEL.search(fold(item))
    return found[0] if found else fold(_opening_level(item))


def level_of(text: str) -> str:
    """The words that open a list, such as "Familiar with ", where they grade all of it."""
    items = split_list(ASIDE.sub("", text)).items
    return _opening_level(items[0].text) if len(items) > 1 else ""


def borrowed_levels(text: str) -> list[str]:
    """For each item of a graded list, the level that it has from an earlier item, if any."""
    levels, level, is_graded = [], "", bool(level_of(text))
    for item in split_list(text).items:
        own = _opening_level(item.text).strip()
        # The 会 of 会计 is no level.
        is_own = any(word.end == len(own) for word in analyse(item.text).words)
        if is_graded and (is_own or not level):
            level = _opening_level(item.text)
            levels.append("")
        else:
            levels.append("" if own and level.startswith(own) else level)
    return levels


def check_levels(text: str, sources: Sequence[str]) -> list[Finding]:
    """Levels are a scale, so code compares them. The model takes one for another."""
    if not (new := dict(_graded(text))):
        return []
    old = {name: level for source in sources for name, level in _graded(source)}
    raised = (name for name, level in new.items() if _rank(level) > _rank(old.get(name, level)))
    return [finding("raised_scope", name) for name in raised]


def _rank(level: str) -> int:
    return next((rank for rank, words in _SCALE if re.search(words, fold(level))), _USUAL)


def _graded(text: str) -> Iterator[tuple[str, str]]:
    """Each item that has a level, with that level, which holds until the next one."""
    level = ""
    for item in split_list(text).items:
        own = _opening_level(item.text)
        name, level = item.text[len(own) :], own or level
        if aside := ASIDE.search(name):
            said = aside[0].strip(" ()（）")
            if LEVEL.match(fold(said)):
                yield ASIDE.sub("", name), f"{said} "
                continue
        if level and name:
            yield name, level


def _opening_level(item: str) -> str:
    if not (level := LEVEL.match(fold(item))):
        return ""
    line = analyse(item)
    starts = [*(at.start for at in line.terms), *(at.start for at in line.names)]
    return item[: min((at for at in starts if at >= level.end()), default=level.end())]
