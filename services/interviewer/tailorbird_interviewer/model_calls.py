"""Asks a capable model, and checks its speech. A reply that cannot be used comes back as None."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tailorbird.errors import TailorbirdError
from tailorbird.v1.interview_pb2 import Briefing
from tailorbird_common.language.words import detect_language, has_chinese, split_sentences
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.model.prompt import Reply
from tailorbird_common.resume.walk import all_lines
from tailorbird_common.rpc.progress import Reporter
from tailorbird_interviewer.data_files import DATA
from tailorbird_interviewer.dialogue.tone import is_improper, is_professional
from tailorbird_interviewer.questions.trade import title_of

_MOST_TOKENS = 1500
_LONGEST_DOCUMENT = 8000
_ROLES = {
    "choose": (Role.READER, "A topic was chosen"),
    "ask": (Role.ASKER, "A question was written"),
    "follow_up": (Role.PROBER, "A follow-up was written"),
    "clarify": (Role.READER, "Your question was answered"),
    "grade": (Role.READER, "An answer was graded"),
    "improve": (Role.ASKER, "An answer was left as it was said"),
}


@dataclass
class ModelCaller:
    """Asks the model during one request. After a failure, that request does not ask it again."""

    model: ModelClient
    briefing: Briefing
    report: Reporter
    # At the end, even a refused key must not keep back the report.
    must_finish: bool = False
    failure: Exception | None = None

    @property
    def is_available(self) -> bool:
        return self.model.available(Role.READER)

    async def ask(
        self, name: str, data: dict[str, Any], reply: type[Reply], check: Callable[[Reply], None]
    ) -> Reply | None:
        role, work = _ROLES[name]
        data = {"language": self.briefing.language, "role": title_of(self.briefing), **data}
        prompt = Prompt(f"interview_{name}", role, read_prompt(name), data, reply, _MOST_TOKENS)
        person = self.briefing.resume.person
        if not self.failure:
            try:
                return await self.model.ask(prompt, person=person, report=self.report, check=check)
            except ModelFailure as failure:
                self.failure = failure
            except TailorbirdError as error:
                if not self.must_finish:
                    raise
                self.failure = error
        self.report.fell_back(f"{work} without the model", self.failure)
        return None

    def check_speech(self, *texts: str) -> None:
        """The first text is what the candidate hears."""
        require(all(map(is_professional, texts)), "it is personal or discourteous")
        for number, sentence in enumerate(split_sentences(texts[0]), 1):
            fault = f"spoken sentence {number} may be taken as personal or discourteous"
            require(not is_improper(sentence.text), f"{fault}; reword it, naming whom it is about")
        is_chinese = self.briefing.language == "zh"
        is_right = has_chinese(texts[0]) if is_chinese else detect_language(texts[0]) == "en"
        require(is_right, "it is in the wrong language")


def read_prompt(name: str) -> str:
    return (DATA / "prompts" / f"{name}.md").read_text(encoding="utf-8")


def documents_of(briefing: Briefing) -> dict[str, str]:
    """The posting, and the resume without its header. They are masked when they are sent."""
    lines = (line for line in all_lines(briefing.resume) if line not in briefing.resume.header)
    resume = "\n".join(line.text for line in lines)
    return {"posting": briefing.job.text[:_LONGEST_DOCUMENT], "resume": resume[:_LONGEST_DOCUMENT]}


def require_quotes(quotes: Sequence[str], answer: str) -> None:
    require(all(words.strip() and words in answer for words in quotes), "quote the answer exactly")


def require(holds: bool, fault: str) -> None:
    """The client sends the fault back to the model, and asks again."""
    if not holds:
        raise ValueError(fault)
