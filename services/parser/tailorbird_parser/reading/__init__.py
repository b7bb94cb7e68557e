"""Turns the bytes of a file into ordered, styled, anchored lines."""

from tailorbird_parser.reading.reader import read_file

__all__ = ["read_file"]
