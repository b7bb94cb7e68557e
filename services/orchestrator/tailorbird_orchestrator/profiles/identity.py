"""What tells one person's resume from another's."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tailorbird.v1 import resume_pb2
from tailorbird.v1.resume_pb2 import Detail, Resume
from tailorbird.v1.run_pb2 import Run
from tailorbird_common.resume.walk import all_lines
from tailorbird_orchestrator.store.names import digest

ID_CHARACTERS = 12
# In place of a candidate's id, for an interview with no resume.
THE_USER = "self"
_MARK_CHARACTERS = 16
_KINDS = {
    resume_pb2.DETAIL_KIND_EMAIL: "email",
    resume_pb2.DETAIL_KIND_PHONE: "phone",
    resume_pb2.DETAIL_KIND_LOCATION: "location",
    resume_pb2.DETAIL_KIND_ADDRESS: "address",
    resume_pb2.DETAIL_KIND_LINK: "link",
    resume_pb2.DETAIL_KIND_ID_NUMBER: "number",
}
# A name and a city are not enough to know a person by.
_IDENTIFYING = {"email", "phone"}
_WORD = re.compile(r"[\w-]+")
_LINK_AFFIXES = re.compile(r"^(?:https?://)?(?:www\.)?|/$")


class Identity(NamedTuple):
    # The candidate's id, unless the marks match a candidate who is known.
    id: str
    # JSON: a digest of the name and of each kind of contact detail. Empty where the id is final.
    # Rows hold these, so a change to how they are made needs a migration.
    marks: str = ""
    resume: Resume | None = None
    # The candidate that the user says it is, which comes before all else.
    said_id: str = ""


def identify(run: Run, resume: Resume) -> Identity:
    """A resume without a name, or with neither an email nor a phone, shares with no other."""
    values: dict[str, set[str]] = defaultdict(set)
    for detail in resume.person.details:
        if detail.kind in _KINDS:
            kind, value = _comparable(detail)
            values[kind].add(value)
    if not (resume.person.name and _IDENTIFYING & values.keys()):
        return Identity(digest(run.resume.id)[:ID_CHARACTERS], "", resume, run.candidate_id)
    values["name"] = {_plain(full_name(resume))}
    digests = {kind: digest(*sorted(found))[:_MARK_CHARACTERS] for kind, found in values.items()}
    marks = json.dumps(digests, sort_keys=True)
    return Identity(digest(marks)[:ID_CHARACTERS], marks, resume, run.candidate_id)


def full_name(resume: Resume) -> str:
    """The parser leaves numbers out of a name, and "Candidate 1041" has nothing else of its own."""
    name = resume.person.name
    lines = (line.text for line in all_lines(resume) if name and name in line.text)
    rest = next(lines, "")
    for known in (*(detail.value for detail in resume.person.details), name):
        rest = rest.replace(known, " ") if known else rest
    return " ".join([name, *(word for word in _WORD.findall(rest) if re.search(r"\d", word))])


def choose_id(identity: Identity, known: Mapping[str, Sequence[str]]) -> str:
    """`known` has the marks of each candidate's resumes, by id."""
    if not identity.marks:
        return identity.id
    same = [one for one, marks in known.items() if identity.marks in marks]
    if identity.id in same:
        return identity.id
    fitting = same or [one for one, marks in known.items() if _fits(identity.marks, marks)]
    # One that fits two people is neither.
    if len(fitting) == 1:
        return fitting[0]
    unused = identity.id
    while unused in known:
        unused = digest(unused)[:ID_CHARACTERS]
    return unused


def _fits(marks: str, others: Sequence[str]) -> bool:
    """With all of them, or a resume with few details would join two people into one.

    A candidate has two names or emails only by the user's word, and then either will do.
    """
    ours, theirs = json.loads(marks), defaultdict(set)
    for kind, value in (pair for other in others for pair in json.loads(other).items()):
        theirs[kind].add(value)
    shared = ours.keys() & theirs.keys()
    return bool(_IDENTIFYING & shared) and all(ours[kind] in theirs[kind] for kind in shared)


def _comparable(detail: Detail) -> tuple[str, str]:
    kind, value = _KINDS[detail.kind], _plain(detail.value)
    if kind == "phone":
        return kind, "".join(filter(str.isdigit, value))
    if kind == "link":
        value = _LINK_AFFIXES.sub("", value)
        # Profiles on two sites are two kinds of detail.
        site, _, path = value.partition("/")
        return f"link {digest(site)[:_MARK_CHARACTERS]}" if path else kind, value
    return kind, value


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
