"""Every number must be in the source or follow from it, and be said of the same thing."""

from collections.abc import Iterator
from itertools import takewhile

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.arithmetic import Figure, agrees, derived_figures, stated_figures
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.passage import Passage, Word
from tailorbird_rewriter.facts.quantities import Quantity, find_quantities


def check_numbers(grounds: Grounds) -> Iterator[Finding]:
    if not grounds.rewrite.numbers:
        return
    places = {q: (passage, word) for passage in grounds.passages for word, q in passage.numbers}
    figures = list(_figures(grounds))
    for word, claimed in grounds.rewrite.numbers:
        matches = [figure for figure in figures if agrees(claimed, figure)]
        if not matches:
            if not _is_harmless(word, claimed, grounds):
                yield finding("new_number", word.text)
            continue
        stated = [figure.basis[0] for figure in matches if not figure.is_derived]
        if stated and all(_is_surer(claimed, quantity) for quantity in stated):
            if stated[0].hedge:
                yield finding("dropped_hedge", places[stated[0]][1].text)
            else:
                yield finding("new_number", word.text)
        elif all(
            _is_turned_round(claimed, figure)
            or all(_has_moved(word, *places[quantity], grounds) for quantity in figure.basis)
            for figure in matches
        ):
            yield finding("moved_number", word.text)


def _figures(grounds: Grounds) -> Iterator[Figure]:
    for passage in grounds.passages:
        quantities = [quantity for _, quantity in passage.numbers]
        yield from stated_figures(quantities)
        yield from derived_figures(quantities)


def _is_harmless(word: Word, claimed: Quantity, grounds: Grounds) -> bool:
    """Whether it is part of a name with support, as in "K-12", or says "a day" as "1 day"."""
    if word.mention and grounds.same[word]:
        return True
    if claimed.value != 1 or claimed.magnitude != 1:
        return False
    texts = " ".join(passage.text for passage in grounds.passages).lower()
    ones = texts.replace(" an ", " 1 ").replace(" a ", " 1 ") if claimed.dimension else texts
    return any(q.amount == claimed.amount for q in find_quantities(ones.replace("first", "1")))


def _is_surer(claimed: Quantity, stated: Quantity) -> bool:
    """Whether "about 40" became "40", or "40" became "over 40"."""
    if claimed.amount != stated.amount or claimed.hedge == stated.hedge:
        return False
    if claimed.hedge == "over":
        return True
    is_shared_hedge = claimed.partner is not None and claimed.partner.hedge == stated.hedge
    return stated.hedge in ("about", "under") and not claimed.hedge and not is_shared_hedge


def _is_turned_round(claimed: Quantity, figure: Figure) -> bool:
    return not figure.is_derived and {claimed.role, figure.basis[0].role} == {"old", "new"}


def _has_moved(number: Word, passage: Passage, original: Word, grounds: Grounds) -> bool:
    """Whether the words about the rewrite's number are, in the source, about something else."""

    def origins(word: Word) -> list[Word]:
        return [origin for origin in grounds.origins[word] if origin in passage.words]

    counted, was_counted = _counted(grounds.rewrite, number), _counted(passage, original)
    if counted and was_counted:
        if any(origin in was_counted for word in counted for origin in origins(word)):
            return False
        if any(grounds.same[word] and origins(word) for word in counted if word.is_content):
            elsewhere = [use for word in was_counted for use in grounds.uses(word)]
            taken = {
                word
                for other, _ in passage.numbers
                for word in _counted(passage, other)
                if other is not original
            }
            if any(use.phrase != number.phrase for use in elsewhere) or any(
                origin in taken for word in counted for origin in origins(word)
            ):
                return True
    subject = _subject(passage, original)
    rivals = {word for other, _ in passage.numbers for word in _subject(passage, other)}
    kept = strayed = stolen = 0
    for word in _subject(grounds.rewrite, number):
        if any(origin in subject for origin in origins(word)):
            kept += 1
        elif origins(word):
            strayed += 1
            stolen += all(origin in rivals for origin in origins(word))
    left_behind = [word for word in subject if grounds.uses(word)]
    return not kept and bool(subject) and bool(stolen or (strayed and left_behind))


def _counted(passage: Passage, number: Word) -> list[Word]:
    """The words for what is counted: "order events" in "2M order events a day"."""
    if number.quantity and number.quantity.dimension:
        return []
    after = passage.words[passage.words.index(number) + 1 :]
    if after and has_chinese(after[0].text) and len(after[0].text) == 1 and after[0].text != "人":
        after = after[1:]
    return list(
        takewhile(
            lambda word: word.phrase == number.phrase and not word.is_grammar and not word.quantity,
            after[:3],
        )
    )


def _subject(passage: Passage, number: Word) -> list[Word]:
    """The words of its clause that stand nearer to this number than to any other like it."""
    clause = passage.clause_of(number)
    quantity = number.quantity
    assert quantity is not None
    rivals = [
        word
        for word in clause
        if word.quantity
        and word.quantity not in (quantity, quantity.partner)
        and word.quantity.dimension == quantity.dimension
    ]

    def distance(word: Word, other: Word) -> tuple[int, int]:
        return abs(word.phrase - other.phrase), abs(clause.index(word) - clause.index(other))

    return [
        word
        for word in clause
        if word.is_content and all(distance(word, number) <= distance(word, r) for r in rivals)
    ]
