"""Length, pace and fillers."""

import re
from collections.abc import Iterable

from tailorbird.v1.interview_pb2 import Turn
from tailorbird.v1.speech_pb2 import Delivery
from tailorbird_common.language.words import HAN
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.dialogue.phrases import Phrasebook

_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['’.-][^\W{HAN}]+)*")
_PUNCTUATION = re.compile("[,.?!…，。？！、]")


def measure_delivery(text: str, seconds: float) -> Delivery:
    fillers = load_table("speech")["fillers"]
    sounds = re.findall("|".join(fillers["sounds"]), text)
    clauses = (clause.strip().lower() for clause in _PUNCTUATION.split(text))
    count = len(sounds) + sum(clause in fillers["clauses"] for clause in clauses)
    return Delivery(seconds=seconds, words=len(_WORD.findall(text)), fillers=count)


def describe_delivery(turns: Iterable[Turn], phrases: Phrasebook) -> str:
    """A sentence about the turns' spoken replies; nothing if all were typed."""
    spoken = [each.delivery for turn in turns for each in turn.remarks if each.delivery.seconds]
    if not spoken:
        return ""
    seconds = sum(each.seconds for each in spoken)
    return phrases.say(
        "speech.one" if len(spoken) == 1 else "speech.several",
        count=len(spoken),
        seconds=round(seconds / len(spoken)),
        pace=round(60 * sum(each.words for each in spoken) / seconds),
        fillers=sum(each.fillers for each in spoken),
    )
