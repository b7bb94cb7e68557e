"""The words that an export writes or looks for, in one file here for each language."""

from pathlib import Path

from tailorbird_common.language.lexicon import Lexicon

WORDING = Lexicon(Path(__file__).parent)
