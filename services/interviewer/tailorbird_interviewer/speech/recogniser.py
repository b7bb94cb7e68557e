"""From a recording to its text, by the endpoint that the user names or else on this machine."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.speech_pb2 import DownloadProgress, SpeechSetup, SpeechState, Transcription
from tailorbird_common.language.words import HAN
from tailorbird_common.loading import load
from tailorbird_common.settings import Settings
from tailorbird_interviewer.data_files import load_table
from tailorbird_interviewer.speech.audio import MAX_SECONDS, read_samples, sounding_seconds
from tailorbird_interviewer.speech.delivery import measure_delivery
from tailorbird_interviewer.speech.whisper import Whisper

_WIDE_MARKS = dict(zip(",?!:;", "，？！：；", strict=True))
_NARROW_MARK = re.compile(f"(?<=[{HAN}])([,?!:;]) ?")
_MISSING = {
    SpeechState.SPEECH_STATE_NO_ENGINE: (
        "Speech needs Tailorbird's voice extra, or an endpoint in TAILORBIRD_TRANSCRIPTION_URL."
    ),
    SpeechState.SPEECH_STATE_NO_MODEL: (
        "The speech model is missing; download it, or name one in TAILORBIRD_SPEECH_FOLDER."
    ),
}


class Recogniser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._whisper = Whisper(settings)

    def describe(self) -> SpeechSetup:
        if url := self._settings.transcription_url:
            host = urlsplit(url).hostname or ""
            setup = SpeechSetup(state=SpeechState.SPEECH_STATE_READY, host=host)
        else:
            setup = self._whisper.describe()
        setup.max_seconds = MAX_SECONDS
        return setup

    async def install(self) -> AsyncIterator[DownloadProgress]:
        state = self.describe().state
        if state == SpeechState.SPEECH_STATE_NO_ENGINE:
            raise TailorbirdError(Reason.SPEECH_MISSING, _MISSING[state])
        if state == SpeechState.SPEECH_STATE_NO_MODEL:
            async for progress in self._whisper.download():
                yield progress

    async def transcribe(self, wav: bytes, language: str) -> Transcription:
        if not (prompt := load_table("speech")["prompts"].get(language)):
            raise TailorbirdError(Reason.BAD_REQUEST, 'The language is "en" or "zh".')
        if message := _MISSING.get(self.describe().state):
            raise TailorbirdError(Reason.SPEECH_MISSING, message)
        samples = await asyncio.to_thread(read_samples, wav)
        if not (seconds := await asyncio.to_thread(sounding_seconds, samples)):
            return Transcription()
        if self._settings.transcription_url:
            # The SDK is slow to import, and most interviews never need it.
            endpoint = await asyncio.to_thread(load, "tailorbird_interviewer.speech.endpoint")
            text = await endpoint.ask_endpoint(self._settings, wav, language, prompt)
        else:
            text = await self._whisper.transcribe(samples, language, prompt)
        # Given only noise, Whisper may say its prompt back.
        text = text.replace(prompt, "").strip()
        if language == "zh":
            text = await asyncio.to_thread(_simplify, text)
        delivery = measure_delivery(text, seconds)
        return Transcription(text=text, delivery=delivery) if delivery.words else Transcription()


def _simplify(text: str) -> str:
    """Simplified characters and full-width marks. Whisper wavers on both, whatever its prompt."""
    text = _NARROW_MARK.sub(lambda found: _WIDE_MARKS[found[1]], text)
    return str(_simplifier().convert(text))


@cache
def _simplifier() -> Any:
    return load("opencc").OpenCC("t2s")
