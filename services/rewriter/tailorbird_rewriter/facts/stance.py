"""A rewrite may not assert more firmly than its source: whose work, whether done, how real."""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Passage, Word

_STUDY_REACH = 5


def check_stance(grounds: Grounds) -> Iterator[Finding]:
    yield from _check_leading(grounds)
    yield from _check_titles(grounds)
    yield from _check_sharing(grounds)
    yield from _check_status(grounds)
    yield from _check_credentials(grounds)
    yield from _check_negation(grounds)
    yield from _check_qualifiers(grounds)


def _rests_on(stance: str, word: Word, grounds: Grounds) -> bool:
    """Whether all the word's support is governed by `stance`."""
    origins = grounds.origins[word]
    return bool(origins) and all(stance in origin.stance for origin in origins)


def _freed_from(stance: str, grounds: Grounds) -> list[Word]:
    """The words that `stance` governs in the source, but no longer in the rewrite."""
    return [
        word
        for word in grounds.rewrite.words
        if not word.is_grammar and stance not in word.stance and _rests_on(stance, word, grounds)
    ]


def _objects(verb: Word, grounds: Grounds) -> list[Word]:
    """The words of the verb's object that come from the source."""
    content = [
        word
        for word in grounds.rewrite.clause_of(verb)
        if word.start > verb.start and word.is_content and grounds.origins[word]
    ]
    return [word for word in content if word.phrase == content[0].phrase]


def _is_setting(word: Word, passage: Passage) -> bool:
    """Whether it only says where or when, as "enrolment" does in "during enrolment"."""
    return any("setting" in other.marks for other in passage.before(word))


def _check_leading(grounds: Grounds) -> Iterator[Finding]:
    rewrite = grounds.rewrite
    for word in rewrite.marked("lead", "oversee", "manage"):
        if word.is_grammar or "shared" in word.stance or rewrite.text.startswith(" to ", word.end):
            continue
        objects = _objects(word, grounds)
        takes_over = bool(objects) and all(_rests_on("shared", each, grounds) for each in objects)
        if takes_over or not _is_entitled(word, objects, grounds):
            yield finding("raised_ownership", word.text)


def _is_entitled(word: Word, objects: list[Word], grounds: Grounds) -> bool:
    """Whether the source has the writer in charge of the same thing."""
    following = [each for each in grounds.rewrite.after(word)[:3] if word.text != "负责"]
    if "manage" in word.marks and not any("people" in each.marks for each in following):
        return True
    marks = ["lead", "lead_proof", "oversee"] + ["manage", "handle"] * ("oversee" in word.marks)
    origins = [origin for each in objects for origin in grounds.origins[each]]
    for passage in grounds.passages:
        for proof in passage.marked(*marks):
            is_doubtful = proof.is_grammar or proof.stance & {"shared", "negation", "pending"}
            if is_doubtful or _is_other_person(proof, passage):
                continue
            reach = [each for each in passage.words if each.sentence == proof.sentence]
            if passage is not grounds.source or not origins or any(o in reach for o in origins):
                return True
    return any(each.text.lower() == word.text.lower() for each in grounds.same[word]) and not (
        _is_role(word, grounds.rewrite)
    )


def _is_other_person(word: Word, passage: Passage) -> bool:
    """Whether it is someone else, as in "for the shift lead" and 协助主管."""
    before = [each for each in passage.before(word) if each.phrase == word.phrase]
    is_named = any(each.marks & {"other_person", "shared"} for each in before)
    return "title" in word.marks and is_named and not _is_role(word, passage)


def _is_role(word: Word, passage: Passage) -> bool:
    """Whether it is a title that the writer takes: "as the foreman", 担任店长."""
    before = [each for each in passage.before(word) if each.phrase == word.phrase]
    opening = max((at for at, each in enumerate(before) if "role" in each.marks), default=None)
    if opening is None:
        is_first = word.phrase == 0 and all(each.is_content and not each.is_verb for each in before)
        return is_first and "title" in word.marks
    return not any(
        each.marks & {"shared", "link"} or each.stem == "of" for each in before[opening + 1 :]
    )


def _check_titles(grounds: Grounds) -> Iterator[Finding]:
    source, rewrite = grounds.source, grounds.rewrite
    ranks = [word for word in source.marked("rank") if _is_role(word, source)]
    for word in rewrite.marked("title"):
        if ranks and _is_role(word, rewrite) and not rewrite.marked("rank"):
            yield finding("dropped_qualifier", ranks[0].text)
        elif _is_role(word, rewrite) and not any(
            origin in passage.words and not _is_other_person(origin, passage)
            for origin in grounds.same[word]
            if "title" in origin.marks or origin.mention
            for passage in grounds.passages
        ):
            yield finding("raised_ownership", word.text)


def _check_sharing(grounds: Grounds) -> Iterator[Finding]:
    if grounds.rewrite.marked("shared", "together"):
        return
    claimed = {
        origin
        for word in _freed_from("shared", grounds)
        if word.is_content and not _is_setting(word, grounds.rewrite)
        for origin in grounds.origins[word]
    }
    for passage in grounds.passages if claimed else ():
        for clause in passage.clauses():
            markers = [word for word in clause if "shared" in word.marks]
            if markers and not claimed.isdisjoint(clause):
                yield finding("dropped_qualifier", passage.quote(markers))


def _check_status(grounds: Grounds) -> Iterator[Finding]:
    if not grounds.marked("pending", "unfinished"):
        return
    rewrite = grounds.rewrite
    for word in _freed_from("pending", grounds):
        is_claim = word.quantity or (word.is_content and not _is_setting(word, rewrite))
        if is_claim and not _is_told_as_plan(word, rewrite):
            yield finding("raised_status", word.text)
            break
    for word in rewrite.marked("achieved", "finished"):
        if "pending" not in word.stance and not _has_happened(word, grounds):
            yield finding("raised_status", word.text)


def _is_told_as_plan(word: Word, passage: Passage) -> bool:
    """A word such as "draft" covers its sentence, but not a result in another clause."""
    near = passage.clause_of(word) if word.quantity else passage.sentence_of(word)
    return any("cautious" in each.marks for each in near) or any(
        each.marks & {"pending", "unfinished"} for each in passage.sentence_of(word)
    )


def _has_happened(verb: Word, grounds: Grounds) -> bool:
    """Whether a word such as "launched" or "completed" holds, though some things are pending."""
    rewrite = grounds.rewrite
    if "achieved" in verb.marks:
        around = rewrite.before(verb) + rewrite.after(verb)[:1]
        return any("cautious" in each.marks for each in around) or any(
            "pending" not in origin.stance for origin in grounds.origins[verb]
        )
    if any("pending" not in origin.stance for origin in grounds.same[verb]):
        return True
    if any(each.marks & {"cautious", "pending"} for each in rewrite.clause_of(verb)):
        return True
    objects = _objects(verb, grounds)
    return not objects or not all(_rests_on("pending", each, grounds) for each in objects)


def _check_credentials(grounds: Grounds) -> Iterator[Finding]:
    """Passing a part of the exam, or going to the school, is not holding the licence."""
    if grounds.rewrite.marked("study", "pending", "unfinished"):
        return
    studied = {
        word
        for passage in grounds.passages
        for marker in passage.marked("study")
        for word in passage.clause_of(marker)
        if abs(passage.words.index(word) - passage.words.index(marker)) <= _STUDY_REACH
    }
    for word, same in grounds.same.items():
        is_licence = word.mention is not None and word.mention.term.kind is TermKind.LICENCE
        if is_licence and word.mention and same and studied.issuperset(same):
            yield finding("raised_status", word.mention.words)


def _check_negation(grounds: Grounds) -> Iterator[Finding]:
    rewrite = grounds.rewrite
    denying = {word.clause for word in rewrite.marked("negation", "free", "pending", "unfinished")}
    denying |= {word.clause for word, quantity in rewrite.numbers if not quantity.value}
    denied = [
        word
        for word in _freed_from("negation", grounds)
        if word.clause not in denying and (word.is_content or word.marks & {"achieved", "lead"})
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
        for word in _freed_from("novice", grounds):
            if word.mention and word.is_name:
                yield finding("raised_ownership", word.mention.words)
