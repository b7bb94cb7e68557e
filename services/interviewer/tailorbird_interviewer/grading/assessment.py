"""What an answer is worth so far. When its question closes, this becomes the stored Grade."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tailorbird.v1.progress_pb2 import Maker

MOST_WITH_AN_ERROR = 35
MISTAKE_AIM, DOUBT_AIM = "mistake", "doubt"
# Stands in a quote for words left out.
OMITTED = " … "
_COST_OF_AN_ERROR = _WORTH_OF_A_PART = 0.5
_GOOD_FROM, _FULL_FROM = 65, 90


class Trait(StrEnum):
    """What a full answer has, and a follow-up may ask for."""

    EXAMPLE = "example"
    REASONING = "reasoning"
    NUMBER = "number"
    OWN_PART = "own_part"
    RESULT = "result"


class Flaw(StrEnum):
    """Why an answer earns less than its words suggest."""

    NO_ANSWER = "no_answer"  # Nothing, gibberish, or "I don't know".
    ECHO = "echo"
    PLEA = "plea"
    OFF_TOPIC = "off_topic"
    VAGUE = "vague"
    KEYWORD_LIST = "keyword_list"
    CONTRADICTION = "contradiction"


NO_CREDIT = frozenset({Flaw.NO_ANSWER, Flaw.ECHO, Flaw.PLEA})


@dataclass(frozen=True)
class PointResult:
    """`quote` is the answer's own words that hit or contradicted the point, or else empty."""

    point: str
    hit: bool = False
    quote: str = ""
    contradicted: bool = False
    # For a point that was not made, the chance that it was contradicted.
    doubt: float = 0
    # For a point that was not made, whether the model was unsure. It is then asked about.
    may_be_made: bool = False
    # Whether it stands for an error that no key point speaks of. `point` says what is right.
    is_correction: bool = False
    # For a point that was made in part, and so is no hit, the rest. `quote` has the part.
    unsaid: str = ""


@dataclass(frozen=True)
class Suspicion:
    """A sentence that may say one of the question's dangerous mistakes, which count from 1."""

    number: int
    quote: str
    chance: float
    is_sure: bool
    # Whether it is only the nearest mistake to words that nothing has checked.
    is_guess: bool = False

    @property
    def aim(self) -> str:
        return f"{MISTAKE_AIM} {self.number}"


def score_points(points: Sequence[PointResult]) -> float:
    """From 0 to 100. A contradiction takes back half a point, and keeps any answer weak."""
    wrong = sum(point.contradicted for point in points)
    made = sum(point.hit or _WORTH_OF_A_PART * bool(point.unsaid) for point in points)
    share = (made - _COST_OF_AN_ERROR * wrong) / len(points)
    return max(0, min(100 * share, MOST_WITH_AN_ERROR if wrong else 100))


@dataclass(frozen=True)
class Assessment:
    """A score from 0 to 100. `quote` is the best sentence; each trait has the one that shows it."""

    score: int
    points: tuple[PointResult, ...] = ()
    traits: Mapping[Trait, str] = field(default_factory=dict)
    flaws: frozenset[Flaw] = frozenset()
    quote: str = ""
    # For a story that was not taken for off the topic, whether it may still be.
    may_be_off_topic: bool = False
    # The traits that the rubric wants and the answer does not show.
    lacks: tuple[Trait, ...] = ()
    # The possible mistakes that the candidate has not cleared, the likeliest first.
    suspicions: tuple[Suspicion, ...] = ()
    # With none of those, a mistake that is still worth asking about. Only a yes counts.
    guess: Suspicion | None = None
    maker: Maker.ValueType = Maker.MAKER_CODE
    comment: str = ""

    @property
    def missed(self) -> list[PointResult]:
        """The key points that were not made, the wrong ones first and then the doubtful."""
        missed = [point for point in self.points if not point.hit]
        return sorted(missed, key=lambda point: (not point.contradicted, not point.may_be_made))

    @property
    def wrong_words(self) -> list[str]:
        return [point.quote for point in self.points if point.contradicted]

    @property
    def is_full(self) -> bool:
        if any(point.contradicted for point in self.missed):
            return False
        return self.score >= (_FULL_FROM if self.missed or self.lacks else _GOOD_FROM)

    @property
    def is_empty(self) -> bool:
        return not self.score and bool(self.flaws & NO_CREDIT)
