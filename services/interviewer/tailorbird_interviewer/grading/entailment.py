"""How the grader asks the entailment model about a key point."""

from collections.abc import Sequence

from tailorbird_common.entailment.model import Judgement, judge
from tailorbird_common.entailment.pairs import makes_point
from tailorbird_common.language.words import has_chinese

UNLIKELY, POSSIBLE, LIKELY, SURE, CERTAIN = 0.1, 0.4, 0.5, 0.8, 0.95
# The least chance that earns credit. A point that is only likely is in doubt, and is asked about.
CREDITED = 0.7
_SUPPORTED = 0.9
_MOST_CHARACTERS, _MOST_CHINESE_CHARACTERS = 700, 280


def judge_point(text: str, point: str) -> Judgement:
    return judge([makes_point(text, point)])[0]


def is_supported(sentence: str, key_points: Sequence[str]) -> bool:
    """Whether the key points say all that the sentence does."""
    is_whole = sentence == readable(sentence)
    return is_whole and judge_point(" ".join(key_points), sentence).entailed >= _SUPPORTED


def readable(text: str) -> str:
    """As much of its opening as the model reads quickly and well."""
    return text[: _MOST_CHINESE_CHARACTERS if has_chinese(text) else _MOST_CHARACTERS]
