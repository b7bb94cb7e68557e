"""A small network that reads a posting: what each sentence is for, and what it asks.

scripts/tagger makes its weights, and posting/README.md credits their sources.
"""
