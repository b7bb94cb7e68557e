"""The fact check: every claim of a rewrite needs support in its source."""

from tailorbird_rewriter.facts.check import check_claim
from tailorbird_rewriter.facts.compare import compare_resumes
from tailorbird_rewriter.facts.evidence import entry_evidence
from tailorbird_rewriter.facts.opinion import model_objections

__all__ = ["check_claim", "compare_resumes", "entry_evidence", "model_objections"]
