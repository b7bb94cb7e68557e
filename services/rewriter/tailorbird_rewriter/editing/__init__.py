"""Suggestions, questions and edits. Rules make them first, and a model may improve on them."""

from tailorbird_rewriter.editing.advice import suggest
from tailorbird_rewriter.editing.finishing import compose
from tailorbird_rewriter.editing.rewriting import rewrite_entry

__all__ = ["compose", "rewrite_entry", "suggest"]
