"""What a writer is shown: the instructions, the posting, the verdicts and the resume."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tailorbird.v1.resume_pb2 import Entry, Section
from tailorbird_common.model.masking import Mask
from tailorbird_common.resume.edits import NEW_SKILLS_ID, NEW_SUMMARY_ID, new_section_id
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.facts import time_in_role, time_worked

_JOBS_TIMED = 3
_PROMPTS = Path(__file__).with_name("prompts")


@cache
def instructions(language: str, *names: str) -> str:
    texts = ((_PROMPTS / f"{name}.{language}.md").read_text(encoding="utf-8") for name in names)
    return "\n".join(texts).strip()


def posting_and_resume(sources: Sources) -> dict[str, Any]:
    return {
        "posting": sources.working.tailoring.job.text,
        "resume": resume_text(sources),
        "verdicts": _verdicts(sources),
    }


def resume_text(sources: Sources) -> str:
    """Markdown with an id on each part, and with no contact details."""
    working, say = sources.working, sources.working.phrases.say
    lines = [f"**{headline}**"] if (headline := sources.resume.person.headline) else []
    for section in sections(sources):
        lines.append(f"## {section.title.text or say('titles.summary')} [{section.id}]")
        for entry in section.entries:
            lines += _entry_lines(sources, section, entry)
    facts = [
        say("prompt.today", day=working.today),
        *time_worked(sources.resume, working.today)[:1],
    ]
    facts += [
        f"{text} {say('prompt.belongs', entry=job.id)}"
        for job in jobs_of(sources.resume)[:_JOBS_TIMED]
        for text in time_in_role(sources.resume, working.today, job)
    ]
    facts += [
        f"{fact.text} [{id}] {fact.entry_id and say('prompt.belongs', entry=fact.entry_id)}".strip()
        for id, fact in sources.facts.items()
    ]
    return "\n".join([*lines, "", say("prompt.facts"), *facts])


def sections(sources: Sources) -> list[Section]:
    """With empty ones for the summary and the skills that a draft may add."""
    found = list(sources.resume.sections)
    for part, entry_id in ((SUMMARY_PART, NEW_SUMMARY_ID), (SKILLS_PART, NEW_SKILLS_ID)):
        is_lacking = sources.entries(part)[0].id not in sources.places
        if is_lacking and sources.is_writable(part):
            title = sources.place(entry_id)[0].title
            place = 0 if part == SUMMARY_PART else len(found)
            found.insert(place, Section(id=new_section_id(entry_id), title=title))
    return found


def heading_text(entry: Entry) -> str:
    return " | ".join(line.text.replace("\t", " | ") for line in entry.heading)


def chat_prompt(sources: Sources) -> tuple[str, Mask]:
    """One text for any chat, and the mask that gives back what its placeholders stand for."""
    working, say = sources.working, sources.working.phrases.say
    mask = Mask(working.original.person)
    # The resume is masked first, so that its placeholders do not depend on the posting.
    name = working.original.person.name
    resume = mask.hide(f"# {name}\n" * bool(name) + resume_text(sources))
    verdicts = "\n".join(
        f"{say(f'prompt.{verdict}')} {'; '.join(names)}"
        for verdict, names in _verdicts(sources).items()
    )
    parts = {
        "posting": mask.hide(working.tailoring.job.text),
        "verdicts": mask.hide(verdicts),
        "resume": resume,
    }
    # A closing tag in the user's own text must not end its part.
    tagged = (f"<{tag}>\n{text.replace('</', '< /')}\n</{tag}>" for tag, text in parts.items())
    task = instructions(working.language, "standards", "bullets", "overview", "chat")
    return "\n\n".join([task, *tagged]), mask


def _entry_lines(sources: Sources, section: Section, entry: Entry) -> Iterator[str]:
    if entry.heading:
        yield f"### {heading_text(entry)} [{entry.id}]"
    else:
        yield f"[{sources.part_of(section, entry)}]"
    yield from (f"- {line.text} [{line.id}]" for line in entry.body)


def _verdicts(sources: Sources) -> dict[str, list[str]]:
    match = sources.working.match
    gaps = [gap for gap in match.gaps if gap.requirement_id]
    verdicts = {
        "met": [f"{proof.name} ({proof.line_id})" for proof in match.matched],
        "perhaps": [gap.name for gap in gaps if gap.perhaps],
        "missing": [gap.name for gap in gaps if not gap.perhaps],
    }
    return {verdict: names for verdict, names in verdicts.items() if names}
