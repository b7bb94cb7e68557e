"""Whether a resume meets one requirement, and by which line."""

from typing import NamedTuple

from tailorbird.v1.match_pb2 import Wording

SAME, ALIAS = Wording.WORDING_SAME, Wording.WORDING_ALIAS
IMPLIED, SIMILAR = Wording.WORDING_IMPLIED, Wording.WORDING_SIMILAR

# Employers search for words, so the posting's own are worth the most.
WORDING_CREDIT = {SAME: 1.0, ALIAS: 0.9, IMPLIED: 0.8, SIMILAR: 0.75}
LISTED_CREDIT = 0.7
PERHAPS_CREDIT = 0.4


class Verdict(NamedTuple):
    """`line_index` and `words` prove a requirement that is met, and are otherwise the nearest."""

    is_met: bool = False
    # Its share of the requirement's weight in coverage.
    credit: float = 0.0
    # Its share of the requirement's weight in semantic fit.
    closeness: float = 0.0
    line_index: int | None = None
    words: str = ""
    wording: Wording.ValueType = SIMILAR
    only_listed: bool = False
    # What the entailment model must find the line to show, for this to be a proof.
    to_check: str = ""
    # Whether the nearest line may well show it.
    perhaps: bool = False
    confirmed: bool = False
