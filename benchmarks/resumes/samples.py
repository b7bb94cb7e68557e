"""A seed gives a resume: its candidate, its template and its file."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.resumes import writers
from benchmarks.resumes.layouts import Layout
from benchmarks.resumes.people import Candidate, invent_candidate
from tailorbird.v1.document_pb2 import File

# These need nothing but Python packages.
BUILT_IN = {
    "typst": ("pdf", writers.write_typst),
    "word": ("docx", writers.write_docx),
    "text": ("txt", writers.write_text),
}
EXTERNAL = {"soffice": writers.write_with_libreoffice, "chromium": writers.write_with_chromium}


@dataclass(frozen=True)
class Sample:
    candidate: Candidate
    page: str
    file: File


def make_sample(split: str, writer: str, seed: int, scratch: Path) -> Sample:
    """`split` is "development" or "held_out". Odd seeds are in Chinese."""
    random = Random(f"{split} {writer} {seed}")
    candidate = invent_candidate(random, "zh" if seed % 2 else "en")
    layout = Layout(random, candidate, split, has_columns=writer != "text")
    if writer in EXTERNAL:
        ending, content = "pdf", EXTERNAL[writer](layout.blocks(), scratch)
    else:
        ending, write = BUILT_IN[writer]
        content = write(layout.blocks())
    return Sample(candidate, layout.page, File(name=f"{writer}-{seed}.{ending}", content=content))
