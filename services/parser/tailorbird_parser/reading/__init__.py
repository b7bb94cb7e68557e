"""Turns the bytes of a file into ordered, styled, anchored lines."""
