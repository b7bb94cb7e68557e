"""The labels that forms put before a person's name, headline and details."""

from functools import cache

from tailorbird_common.language.lexicon import LEXICON


def field_labelled(cell: str) -> str:
    """The field that a cell is the label of, if any, however it is spaced."""
    fields = [_fields().get(label, "") for label in _key(cell).split("/")]
    # Of two labels for one value, as in "电话/微信", the first counts.
    return fields[0] if all(fields) else _fields().get(_key(cell), "")


@cache
def _fields() -> dict[str, str]:
    lists = LEXICON.word_lists("person_labels").items()
    return {_key(label): field for field, labels in lists for label in labels}


def _key(label: str) -> str:
    return "".join(label.split()).replace("-", "").rstrip(":：").casefold()
