"""Whether a posting's words for something confirmed are fit to stand in the resume's lists."""

from tailorbird.v1.job_pb2 import Requirement, RequirementKind
from tailorbird.v1.resume_pb2 import SectionKind
from tailorbird_common.entailment.topics import are_probably_same, share_acronym
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_rewriter.editing.keywords import has_credential_word
from tailorbird_rewriter.editing.offers import OFFER_LINE
from tailorbird_rewriter.editing.working_copy import SKILLS, WorkingCopy

_LISTS = (*SKILLS, SectionKind.SECTION_KIND_CERTIFICATES)


def is_surely_listable(working: WorkingCopy, name: str) -> bool:
    """A known term, a kind of one or a proper name, which the lists do not have in other words."""
    if not (load_vocabulary().lookup(name) or _is_kind_of_term(name) or _is_proper_name(name)):
        return False
    lines = (line for _, line in working.lines(_LISTS) if not line.id.startswith(OFFER_LINE))
    items = (at.text for line in lines for at in split_list(line.text).items)
    # An item of the same acronym may deny it, as "NATE (studying)" does.
    return not any(share_acronym(at, name) or are_probably_same(at, name) for at in items)


def is_condition(name: str, requirement: Requirement) -> bool:
    """Asked for as a licence, in words that name none, as a clean record is."""
    is_named = load_vocabulary().lookup(name) or has_credential_word(name)
    is_licence = requirement.kind == RequirementKind.REQUIREMENT_KIND_LICENCE
    return is_licence and not (is_named or _is_proper_name(name))


def _is_kind_of_term(name: str) -> bool:
    """One word and then a term, as in "inventory accounting"."""
    rest = analyse(name).words[1:]
    return bool(rest) and load_vocabulary().lookup(name[rest[0].start :]) is not None


def _is_proper_name(name: str) -> bool:
    """Such as "ServiceTitan" or "NATE certification". A lone acronym may stand for anything."""
    words, names = analyse(name).words, analyse(name).names
    if not names or names[0].start or (len(words) == 1 and name.isupper()):
        return False
    return all(not at.text.islower() or has_credential_word(at.text) for at in words)
