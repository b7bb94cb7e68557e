"""Matches jobs and projects across a candidate's resumes. An ambiguous match is no match."""

from collections.abc import Callable, Container, Mapping, Sequence
from difflib import SequenceMatcher

from tailorbird.v1.candidates_pb2 import Candidate, Position, PositionName
from tailorbird.v1.resume_pb2 import SECTION_KIND_OTHER, Entry, Resume, Section
from tailorbird_common.language.words import fold
from tailorbird_common.resume.walk import all_entries
from tailorbird_orchestrator.store.names import digest

_ID_CHARACTERS = 8
# A slip of a letter or two in an employer's name.
_LIKE_SPELLING = 0.85
_SHORTEST_SHORT_NAME = 4


def position_of(section: Section, entry: Entry) -> Position:
    """As this resume alone tells of it."""
    name = PositionName(organization=entry.organization, role=entry.role, start=entry.period.start)
    is_section = not (entry.heading or name.ByteSize())
    if not (name.organization or name.role):
        name.organization = " ".join(line.text for line in entry.heading) or section.title.text
    id = digest(str(section.kind), name)[:_ID_CHARACTERS]
    return Position(id=id, kind=section.kind, names=[name], is_section=is_section)


def describe(name: PositionName) -> str:
    """Stored answers hold these."""
    return ", ".join(filter(None, (name.organization, name.role, name.start)))


def position_described(candidate: Candidate, description: str) -> str:
    """The id of the one position that has gone by it, if any."""
    ids = [one.id for one in candidate.positions if description in map(describe, one.names)]
    return ids[0] if description and len(ids) == 1 else ""


def find_entries(candidate: Candidate, resume: Resume) -> dict[str, Entry]:
    """The resume's entry for each position that it has, by the position's id."""
    entries = {entry.id: entry for _, entry in all_entries(resume)}
    seen = {entry.id: position_of(section, entry) for section, entry in all_entries(resume)}
    return {id: entries[entry_id] for entry_id, id in _pair(seen, candidate.positions).items()}


def position_ids(candidate: Candidate, resume: Resume) -> dict[str, str]:
    """By the id of their entry in this resume."""
    return {entry.id: id for id, entry in find_entries(candidate, resume).items()}


def note_resumes(candidate: Candidate, *versions: Resume) -> None:
    """Add the positions of one resume, whose versions share their ids and come oldest first."""
    ids: dict[str, str] = {}
    for resume in versions:
        # A job that was corrected into another of the profile's is that one.
        ids |= position_ids(candidate, resume)
        for section, entry in all_entries(resume):
            seen = position_of(section, entry)
            ids[entry.id] = _note(candidate, ids.get(entry.id, seen.id), seen)
    # In the latest resume's order, and then those that it lacks.
    ranks = {ids[entry.id]: at for at, (_, entry) in enumerate(all_entries(versions[-1]))}
    candidate.positions.sort(key=lambda one: ranks.get(one.id, len(ranks)))


def note_unknown(candidate: Candidate, resume: Resume) -> set[str]:
    """Add the resume's positions that have left the profile, and give their ids."""
    known, taken = position_ids(candidate, resume), {one.id for one in candidate.positions}
    seen = (position_of(at, entry) for at, entry in all_entries(resume) if entry.id not in known)
    new = {one.id: one for one in seen if one.id not in taken}
    candidate.positions.extend(new.values())
    return set(new)


def remove(candidate: Candidate, ids: Container[str]) -> None:
    for position in [one for one in candidate.positions if one.id in ids]:
        candidate.positions.remove(position)


def merge_positions(candidate: Candidate, others: Sequence[Position]) -> dict[str, str]:
    """Add another candidate's positions. Their ids in this one, by their old ids."""
    ids = _pair({one.id: one for one in others}, candidate.positions)
    known = {one.id: one for one in candidate.positions}
    for other in others:
        if ours := known.get(ids.setdefault(other.id, other.id)):
            ours.names.extend([name for name in other.names if name not in ours.names])
        else:
            candidate.positions.append(other)
    return ids


def _note(candidate: Candidate, id: str, seen: Position) -> str:
    known = next((one for one in candidate.positions if one.id == id), None)
    if known is None:
        candidate.positions.append(seen)
        return seen.id
    names = [*seen.names, *(name for name in known.names if name not in seen.names)]
    known.CopyFrom(Position(id=id, kind=seen.kind, names=names, is_section=seen.is_section))
    return id


def _pair(seen: Mapping[str, Position], known: Sequence[Position]) -> dict[str, str]:
    """The strictest test goes first. Two pair only if neither also matches a third."""
    paired: dict[str, str] = {}
    for are_alike in (_are_same, _are_retitled, _are_redated, _are_respelled):
        taken = set(paired.values())
        pairs = [
            (key, old.id)
            for key, new in seen.items()
            if key not in paired
            for old in known
            if old.id not in taken and _match(new, old, are_alike)
        ]
        keys, ids = [key for key, _ in pairs], [id for _, id in pairs]
        paired |= {key: id for key, id in pairs if keys.count(key) == ids.count(id) == 1}
    return paired


def _match(
    new: Position, old: Position, are_alike: Callable[[PositionName, PositionName], bool]
) -> bool:
    if new.is_section != old.is_section:
        return False
    if are_alike is not _are_same and new.kind != old.kind:
        return False
    if new.is_section and are_alike is not _are_same:
        return new.kind != SECTION_KIND_OTHER
    return any(are_alike(one, other) for one in new.names for other in old.names)


def _are_same(one: PositionName, other: PositionName) -> bool:
    return _share_employer(one, other) and _share_role(one, other) and one.start == other.start


def _are_retitled(one: PositionName, other: PositionName) -> bool:
    is_named = bool(alphanumerics(one.organization))
    return is_named and _share_employer(one, other) and one.start == other.start


def _are_redated(one: PositionName, other: PositionName) -> bool:
    """In another year, it may be a second time there."""
    is_named, share_year = bool(alphanumerics(one.organization)), one.start[:4] == other.start[:4]
    return is_named and share_year and _share_employer(one, other) and _share_role(one, other)


def _are_respelled(one: PositionName, other: PositionName) -> bool:
    short, long = sorted(
        (alphanumerics(one.organization), alphanumerics(other.organization)), key=len
    )
    if not (one.start and one.start == other.start and len(short) >= _SHORTEST_SHORT_NAME):
        return False
    is_like = short in long or SequenceMatcher(None, short, long).ratio() >= _LIKE_SPELLING
    return is_like and _share_role(one, other)


def _share_employer(one: PositionName, other: PositionName) -> bool:
    return alphanumerics(one.organization) == alphanumerics(other.organization)


def _share_role(one: PositionName, other: PositionName) -> bool:
    return alphanumerics(one.role) == alphanumerics(other.role)


def alphanumerics(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
