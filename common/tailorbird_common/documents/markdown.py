"""Text as Markdown. Only what would read as markup is escaped, so the source stays clear."""

import re

_INLINE_MARKUP = re.compile(
    r"""
      [*`\[\]]
    | \\(?![^\W_])                 # a backslash that would escape what follows it
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore, except inside a word
    | ~(?=.*~)                     # the start of struck-out text
    | <(?=[A-Za-z/!?]|\S*@)        # the start of a tag or an automatic link
    | &(?=\#?\w+;)                 # an entity
    | !$                           # before a link, it would make a picture
    """,
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(
    r"""
      ^(?=>|[-+=](?:[-=\s]|$)|\#+(?:\s|$))   # a quotation, a list, a rule or a heading
    | ^\d{1,9}(?=[.)](?:\s|$))               # a numbered list
    | \s(?=\#+$)                             # a heading's closing marks
    """,
    re.VERBOSE,
)


def escape_inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def escape_block_start(line: str) -> str:
    """Keep a whole line, already escaped within, from reading as a heading, list or quotation."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", line)
