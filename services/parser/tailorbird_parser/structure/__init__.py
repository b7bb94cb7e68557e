"""Gives meaning to the lines of a read file: sections, entries, fields and contact details."""

from tailorbird_parser.structure.builder import build_resume

__all__ = ["build_resume"]
