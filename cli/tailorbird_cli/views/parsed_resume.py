"""What a machine reads from a resume."""

from tailorbird.v1.resume_pb2 import Entry, Resume
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.screen import Part, heading, say, show_notice


def show_resume(name: str, resume: Resume) -> None:
    heading(name)
    person = resume.person
    details = [(enum_word(detail, "kind"), detail.value) for detail in person.details]
    for label, value in [
        ("name", person.name or "not found"),
        ("headline", person.headline),
        *details,
    ]:
        if value:
            say((f"{label:10}", "dim"), value, indent=2)
    for section in resume.sections:
        say()
        kind = f"  ({section.id}, {enum_word(section, 'kind')})"
        say((section.title.text or "Untitled", "bold cyan"), (kind, "dim"), indent=2)
        for entry in section.entries:
            _show_entry(entry)
    if resume.notices:
        heading("Worth a look")
    for notice in resume.notices:
        show_notice(notice, indent=2)
    heading("For an applicant tracking system")
    for problem in resume.ats_problems:
        show_notice(problem, indent=2)
    if resume.notices and not resume.ats_problems:
        say("What is worth a look above may trouble it too.", indent=2)
    elif not resume.ats_problems:
        say("No problem was found.", indent=2, style="green")


def _show_entry(entry: Entry) -> None:
    end = "present" if entry.period.ongoing else entry.period.end
    fields = {
        "organization": entry.organization,
        "role": entry.role,
        "degree": entry.degree,
        "major": entry.major,
        "location": entry.location,
        "start": entry.period.start,
        "end": end,
    }
    parts: list[Part] = []
    for label, value in fields.items():
        parts += [(f"{label}: ", "dim"), f"{value}  "] if value else []
    if entry.heading:
        unread = " ".join(line.text for line in entry.heading) + "  "
        say(*(parts or [unread]), (f"({entry.id})", "dim"), indent=4)
    for line in entry.body:
        say(f"{line.marker} {line.text}".strip(), (f"  ({line.id})", "dim"), indent=6)
