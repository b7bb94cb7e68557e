"""What a letter's writer is shown: instructions, the resume, the posting and the user's words."""

import re
from functools import cache
from pathlib import Path

from tailorbird.v1.letters_pb2 import LetterKind
from tailorbird.v1.match_pb2 import GapCategory
from tailorbird_common.model.masking import Mask
from tailorbird_rewriter.drafting.briefing import resume_text
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.outline import salutation, signature
from tailorbird_rewriter.letters.wording import KIND_NAMES, LETTER, say

_PROMPTS = Path(__file__).with_name("prompts")


@cache
def instructions(language: str, *names: str) -> str:
    texts = ((_PROMPTS / f"{name}.{language}.md").read_text(encoding="utf-8") for name in names)
    return "\n".join(texts).strip()


def task(kind: LetterKind.ValueType, evidence: Evidence, *more: str) -> str:
    return instructions(evidence.options.language, "standards", KIND_NAMES[kind], *more)


def prompt_data(kind: LetterKind.ValueType, evidence: Evidence) -> dict[str, str]:
    """The resume is first, so that its placeholders depend on nothing else."""
    options, job = evidence.options, evidence.job
    gaps = (gap for gap in evidence.sources.working.match.gaps if not gap.perhaps)
    lacking = (gap.name for gap in gaps if gap.category == GapCategory.GAP_CATEGORY_HARD_SKILL)
    # The frame is added afterwards, and counts too.
    frame = f"{salutation(evidence)}\n\n\n\n{signature(evidence)}" if kind == LETTER else ""
    limits = {
        "most_characters": options.max_characters and options.max_characters - len(frame),
        "most_words": options.max_words and options.max_words - len(frame.split()),
    }
    parts = {
        "resume": _without_ids(resume_text(evidence.sources), evidence),
        "posting": job.text,
        "job_title": job.title,
        "employer": job.company,
        "not_shown": "; ".join(lacking),
        "question": options.question,
        "own_words": options.why,
        "recipient": options.recipient,
        "limit": " ".join(
            say(options.language, name, count=str(max(n, 1))) for name, n in limits.items() if n
        ),
    }
    return {name: text for name, text in parts.items() if text}


def chat_prompt(kind: LetterKind.ValueType, evidence: Evidence) -> tuple[str, Mask]:
    """One text for any chat, and the mask that gives back what its placeholders stand for."""
    person = evidence.sources.working.original.person
    mask = Mask(person)
    parts = mask.hide({"name": person.name, **prompt_data(kind, evidence)})
    # A closing tag in the user's own text must not end its part.
    tagged = (f"<{tag}>\n{text.replace('</', '< /')}\n</{tag}>" for tag, text in parts.items())
    return "\n\n".join([task(kind, evidence, "chat"), *tagged]), mask


def _without_ids(resume: str, evidence: Evidence) -> str:
    """A letter cites nothing, and a fact's job is told by its name."""
    sources = evidence.sources
    ids = {*sources.places, *sources.entry_id_of, *sources.facts}
    ids |= {section.id for section in sources.resume.sections}
    text = re.sub(r" ?\[([\w.-]+)\]", lambda at: "" if at[1] in ids else at[0], resume)
    for id, entry in evidence.entries.items():
        belongs = sources.working.phrases.say("prompt.belongs", entry=id)
        text = text.replace(belongs, f"({entry.organization or entry.role})")
    return text
