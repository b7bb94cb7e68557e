"""Reading the data files that ship beside the code."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def read_toml(path: Path) -> dict[str, Any]:
    """The result is shared, so do not change it."""
    return tomllib.loads(path.read_text(encoding="utf-8"))
