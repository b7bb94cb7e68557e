"""Naming an export so that one application's file is not mistaken for another's."""

import re
from pathlib import PurePath

from tailorbird.v1.run_pb2 import Run

# Three parts of this length fit in a file system's 255 bytes, in Chinese too.
_PART_BYTES = 72


def application_file_name(run: Run, rendered_name: str) -> str:
    """Such as Priya-Raman_Fernhill-Market_Data-Analyst.pdf."""
    parts = (run.candidate or "Resume", run.company, run.job_title)
    return "_".join(filter(None, map(_safe_words, parts))) + PurePath(rendered_name).suffix


def _safe_words(text: str) -> str:
    words = "-".join(re.findall(r"[\w+#]+", text))
    return words.encode()[:_PART_BYTES].decode(errors="ignore").strip("-")
