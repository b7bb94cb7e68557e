"""Applications, for people."""

from typing import Any

from tailorbird.v1.applications_pb2 import Application
from tailorbird_cli.views.json_lines import enum_word
from tailorbird_cli.views.screen import heading, local_date, say


def show_line(application: Application) -> None:
    names = (application.title, application.company, application.candidate)
    about = ", ".join(filter(None, names)) or application.link
    status = enum_word(application, "status")
    when = application.follow_up_date
    reminder = (f"  follow up {when}", "dim") if when else ""
    if application.due:
        reminder = (f"  due since {when}", "yellow")
    say((application.id, "cyan"), f"  {status:12}  {about}", reminder)


def show_application(application: Application) -> None:
    show_line(application)
    facts = {
        "Link": application.link,
        "Saved": local_date(application.create_time),
        "Applied": application.apply_date,
    }
    for label, value in facts.items():
        if value:
            say((f"{label:9}", "dim"), value)
    parts: dict[str, list[tuple[Any, str]]] = {
        "Sent": [(one, one.name) for one in application.sent_files],
        "Runs": [
            (one, f"score {one.score_after:.0f}" if one.HasField("score_after") else "")
            for one in application.runs
        ],
        "Letters": [(one, enum_word(one, "kind")) for one in application.letters],
        "Interviews": [(one, enum_word(one, "state")) for one in application.interviews],
    }
    for label, items in parts.items():
        if items:
            heading(label)
        for one, words in items:
            say((one.id, "cyan"), (f"  {local_date(one.create_time)}  ", "dim"), words)
    if application.notes:
        heading("Notes")
        say(application.notes)
