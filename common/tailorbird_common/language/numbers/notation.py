"""How a number may be written: the tables of each language's file here, and patterns for them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tailorbird_common.language.lexicon import Lexicon
from tailorbird_common.language.numbers import chinese

_LEXICON = Lexicon(Path(__file__).parent)
_merged, regex = _LEXICON.merged, _LEXICON.regex

WORDS, ORDINALS, MAGNITUDES = (
    {word: values[0] for word, values in _merged(table).items()}
    for table in ("words", "ordinals", "magnitudes")
)
PHRASES = _merged("phrases")
CURRENCIES, BEFORE, AFTER, PERIODS = (
    {word: name for name, words in _merged(table).items() for word in words}
    for table in ("currencies", "before", "after", "periods")
)
UNITS = {
    name: (dimension, size)
    for dimension, tables in _merged("units").items()
    for units in tables
    for names, size in units.items()
    for name in names.split("|")
}

_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+"


@cache
def period_pattern() -> re.Pattern[str]:
    return re.compile(_any(PERIODS), re.VERBOSE)


@cache
def number_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"""
        (?: (?P<before> {_any(BEFORE)} ) \s* {regex("after_hedge")}? )?
        (?:
            (?P<phrase> {_any(PHRASES)} ) (?! {regex("not_a_phrase")} )
          | (?P<ordinal> {_any(ORDINALS)} ) (?! {regex("not_an_ordinal")} )
          | {chinese.fraction(_DIGITS)} | {chinese.TENTHS} | {_amount()}
        )
        (?: (?: [\s-] | {regex("measure_word")} ){{0,2}}
            (?P<after> {_any(AFTER)} ) (?! {regex("not_a_hedge")} ) )?
        """,
        re.VERBOSE,
    )


def _amount() -> str:
    word = _any(WORDS, open_end=True)
    large = _any(name for name in MAGNITUDES if len(name) >= len("dozen"))
    in_words = rf"""
        (?: {word} | {regex("one_of_a_magnitude")} (?= \ {large} ) )
        (?: [\s-] {regex("between_words")}? (?: {word} | {large} ) )*
    """
    # Digits that end a name, as in "p95", are no number.
    return rf"""
        (?: (?P<currency> {_any(CURRENCIES, open_end=True)} ) \s* )?
        (?: (?<! [a-z\d] ) (?<! [a-z\d]\. ) (?P<digits> {_DIGITS} ) {regex("ordinal_ending")}?
          | {regex("one_of_a_unit")} | \b (?P<words> {in_words} ) | {chinese.NUMBER} )
        (?P<more> \+ | {regex("more")} )?
        (?P<magnitudes>
            (?: (?: \s | -(?=[a-z]{{5}}) )? (?! {regex("not_a_magnitude")} ) {_any(MAGNITUDES)} )* )
        (?P<still_more> \+ | {regex("more")} )?
        (?: [\s-]? (?P<unit> {_any(UNITS)} ) (?! {regex("not_a_unit")} ) )?
        (?(digits) (?! \d | \.\d ) | (?(words) \b (?! {regex("not_in_words")} ) ) )
    """


def _any(phrases: Iterable[str], *, open_end: bool = False) -> str:
    """A pattern for any of the phrases, the longest first, and never part of an English word."""
    alternatives = "|".join(
        re.escape(phrase).replace(r"\ ", r"[\ -]")
        for phrase in sorted(phrases, key=len, reverse=True)
    )
    # "fold" alone may run on from a word, as in "threefold".
    word_edge = r"(?! (?<=[a-z]) (?!fold) [a-z] )"
    return f"{word_edge} (?:{alternatives}) {'' if open_end else word_edge}"
