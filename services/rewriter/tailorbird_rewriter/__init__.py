"""The rewriter service: suggestions, edits, the fact check and exports."""
