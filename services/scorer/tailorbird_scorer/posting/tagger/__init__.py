"""A small network that tells, from the words around it, whether an English phrase is a skill.

scripts/train_tagger.py makes its weights, and docs/postings.md credits their sources.
"""
