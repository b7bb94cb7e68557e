"""A rewrite may not assert more firmly than its source: whose work, whether done, how real."""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Passage, Word


def check_stance(grounds: Grounds) -> Iterator[Finding]:
    yield from _check_leading(grounds)
    yield from _check_sharing(grounds)
    yield from _check_status(grounds)
    yield from _check_negation(grounds)
    yield from _check_qualifiers(grounds)


def _resting_on(stance: str, grounds: Grounds) -> list[Word]:
    """The rewrite's words whose only support is governed by `stance`, and which are not."""
    return [
        word
        for word, origins in grounds.origins.items()
        if origins
        and not word.is_grammar
        and all(stance in origin.stance for origin in origins)
        and stance not in word.stance
    ]


def _governed_by(verb: Word, passage: Passage) -> list[Word]:
    """The verb's object: what follows it, up to the next phrase."""
    after = [word for word in passage.clause_of(verb) if word.start > verb.start]
    content = [word for word in after if word.is_content and not word.marks & verb.marks]
    return [word for word in content if word.phrase == content[0].phrase]


def _is_setting(word: Word, passage: Passage) -> bool:
    """Whether it only says where or when, as "enrolment" does in "during enrolment"."""
    return any(
        "setting" in other.marks for other in passage.clause_of(word) if other.start < word.start
    )


def _check_leading(grounds: Grounds) -> Iterator[Finding]:
    proofs = [
        word
        for word in grounds.marked("lead", "lead_proof")
        if not word.stance & {"shared", "negation", "pending"}
    ]
    shared = set(_resting_on("shared", grounds))
    for word in grounds.rewrite.marked("lead", "manage"):
        if word.is_grammar or "shared" in word.stance or _means_causing(word, grounds.rewrite):
            continue
        objects = [each for each in _governed_by(word, grounds.rewrite) if grounds.origins[each]]
        takes_over = bool(objects) and all(each in shared for each in objects)
        if takes_over or ("lead" in word.marks and not proofs and not grounds.same[word]):
            yield finding("raised_ownership", word.text)


def _means_causing(word: Word, passage: Passage) -> bool:
    return passage.text[word.end :].startswith(" to ")


def _check_sharing(grounds: Grounds) -> Iterator[Finding]:
    if grounds.rewrite.marked("shared", "together"):
        return
    shared = [word for word in _resting_on("shared", grounds) if word.is_content]
    claimed = [word for word in shared if not _is_setting(word, grounds.rewrite)]
    for passage in grounds.passages:
        for clause in passage.clauses():
            markers = [word for word in clause if "shared" in word.marks]
            if not markers or _is_service(markers[-1], clause):
                continue
            if any(origin in clause for word in claimed for origin in grounds.origins[word]):
                yield finding("dropped_qualifier", passage.quote(markers))


def _is_service(marker: Word, clause: list[Word]) -> bool:
    """Whether helping is the job itself, as in "helped customers"."""
    after = [word for word in clause if word.start > marker.start and not word.is_grammar]
    return any("served" in word.marks for word in after[:3]) or "purpose" in marker.marks


def _check_status(grounds: Grounds) -> Iterator[Finding]:
    if not grounds.marked("pending", "unfinished"):
        return
    rewrite = grounds.rewrite
    cautious = {word.sentence for word in rewrite.marked("pending", "unfinished")}
    for word in _resting_on("pending", grounds):
        is_claim = word.is_content or word.quantity or "finished" in word.marks
        if is_claim and word.sentence not in cautious:
            yield finding("raised_status", word.text)
            return
    for word in rewrite.marked("finished"):
        if (word.is_grammar and word.text.isascii()) or "pending" in word.stance:
            continue
        objects = [each for each in _governed_by(word, rewrite) if grounds.origins[each]]
        is_stated = any("pending" not in origin.stance for origin in grounds.same[word])
        awaited = [all("pending" in o.stance for o in grounds.origins[each]) for each in objects]
        if not is_stated and (not objects or all(awaited)):
            yield finding("raised_status", word.text)


def _check_negation(grounds: Grounds) -> Iterator[Finding]:
    rewrite = grounds.rewrite
    denying = {word.clause for word in rewrite.marked("negation", "pending", "unfinished")}
    denying |= {word.clause for word in rewrite.words if word.quantity and not word.quantity.value}
    denied = [
        word
        for word in _resting_on("negation", grounds)
        if word.clause not in denying and (word.is_content or word.marks & {"finished", "lead"})
    ]
    if denied:
        yield finding("dropped_negation", rewrite.quote(denied))


def _check_qualifiers(grounds: Grounds) -> Iterator[Finding]:
    """What was a prototype, or barely known, may not be kept without saying so."""
    source = grounds.source
    if not grounds.rewrite.marked("trial"):
        for marker in source.marked("trial"):
            if any(grounds.uses(word) for word in source.clause_of(marker) if word.is_content):
                yield finding("dropped_qualifier", marker.text)
                break
    if not grounds.rewrite.marked("novice"):
        for word in _resting_on("novice", grounds):
            if word.mention:
                yield finding("raised_ownership", word.mention.words)
