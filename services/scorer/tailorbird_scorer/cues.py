"""The phrases of cues.toml, as patterns to search folded text with."""

import re
from functools import cache
from pathlib import Path

from tailorbird_common.data_files import read_toml


@cache
def cue(name: str) -> re.Pattern[str]:
    phrases = read_toml(Path(__file__).with_name("cues.toml"))
    return re.compile("|".join(phrases[name]))
