"""Taking in a line that a user typed."""

from tailorbird.errors import Reason, TailorbirdError


def one_line(text: str, noun: str, longest: int = 5_000) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if not 0 < len(line) <= longest:
        message = f"The {noun} must be 1 to {longest:,} characters."
        raise TailorbirdError(Reason.BAD_REQUEST, message)
    return line
