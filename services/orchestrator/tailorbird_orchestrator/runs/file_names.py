"""Naming an export so that one application's file is not mistaken for another's."""

import re
from pathlib import PurePath, PureWindowsPath

from tailorbird.v1.run_pb2 import Run

# Three parts of this length fit in a file system's 255 bytes, in Chinese too.
_PART_BYTES = 72
_NAME_BYTES = 230


def application_file_name(run: Run, rendered_name: str) -> str:
    """Such as Priya-Raman_Fernhill-Market_Data-Analyst.pdf."""
    parts = (run.candidate or "Resume", run.company, run.job_title)
    return name_from(*parts) + PurePath(rendered_name).suffix


def name_from(*parts: str) -> str:
    return "_".join(filter(None, map(_safe_words, parts)))


def safe_name(given: str) -> str:
    """A caller chose the name, and it must not lead out of its folder on any system."""
    name = re.sub(r'[:*?"<>|]', "_", PureWindowsPath(given).name)
    name = "".join(character if character.isprintable() else "_" for character in name)
    return name.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(" .") or "file"


def _safe_words(text: str) -> str:
    words = "-".join(re.findall(r"[\w+#]+", text))
    return words.encode()[:_PART_BYTES].decode(errors="ignore").strip("-")
