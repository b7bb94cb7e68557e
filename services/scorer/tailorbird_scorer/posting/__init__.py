"""Posting analysis: what a job posting asks for. README.md describes it."""

from tailorbird_scorer.posting.analysis import analyze_posting
from tailorbird_scorer.posting.model_pass import improve_with_model

ANALYZER_VERSION = "20"
"""Raise it whenever the code, the tagger or the vocabulary could analyse a posting differently."""

__all__ = ["ANALYZER_VERSION", "analyze_posting", "improve_with_model"]
