"""Reading the interviewer's data files."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from tailorbird_common.data_files import read_toml

DATA = Path(__file__).with_name("data")


@cache
def load_table(name: str) -> dict[str, Any]:
    return read_toml(DATA / f"{name}.toml")


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


@cache
def cue(name: str, table: str = "cues") -> re.Pattern[str]:
    """What matches any pattern of a list in a data file."""
    return any_of(load_table(table)[name])
