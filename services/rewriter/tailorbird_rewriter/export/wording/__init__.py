"""The words that an export writes or looks for, in one file here for each language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def wording(language: str) -> dict[str, Any]:
    """English for a language that has no file."""
    return all_wordings().get(language, all_wordings()["en"])


@cache
def all_wordings() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
