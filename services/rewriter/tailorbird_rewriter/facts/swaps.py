"""The smallest lies: one word put in another's place, or two words that change places.

A word's neighbour in topic looks just like its synonym to an encoder, so likeness is no excuse.
"""

from collections.abc import Iterator

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.words import has_chinese
from tailorbird_rewriter.facts.findings import finding
from tailorbird_rewriter.facts.grounds import Grounds
from tailorbird_rewriter.facts.lexicon import load_lexicon
from tailorbird_rewriter.facts.passage import Passage, Word
from tailorbird_rewriter.facts.support import find_glosses

# The word cutter can leave one of these stuck to a neighbour.
_CONJUNCTIONS = "和与及且"


def check_swaps(grounds: Grounds) -> Iterator[Finding]:
    dropped = [
        word
        for word in grounds.source.words
        if not (word.is_grammar or word.quantity or grounds.uses(word) or "vague" in word.marks)
    ]
    glosses = find_glosses(grounds)
    for word in grounds.rewrite.words:
        is_suspect = grounds.is_novel(word) and word not in glosses and "period" not in word.marks
        if is_suspect and any(_replaces(word, old, grounds) for old in dropped):
            yield finding("changed_fact", word.text)
    yield from _check_roles(grounds)


def _replaces(word: Word, old: Word, grounds: Grounds) -> bool:
    """Whether `word` stands where `old` stood, and may mean something else."""
    if _is_respelt(word, old):
        return False
    sides = [
        (grounds.rewrite.beside(word, step), grounds.source.beside(old, step)) for step in (-1, 1)
    ]
    kept = sum(then in grounds.origins[now] for now, then in sides if now)
    if kept and kept + sides.count((None, None)) == len(sides):
        return True
    if word.is_verb and old.is_verb:
        objects = {origin for each in grounds.objects_of(word) for origin in grounds.origins[each]}
        return not objects.isdisjoint(grounds.source.after(old))
    is_acronym = old.text.isupper() and has_chinese(word.text)
    return kept > 0 and old.is_content and not (word.is_verb or old.is_verb or is_acronym)


def _is_respelt(word: Word, old: Word) -> bool:
    """Whether it is "teens" for "teenagers", or 购票 for 买票."""
    short, long = sorted((word.stem, old.stem), key=len)
    if not has_chinese(long):
        return long.startswith(short)
    if len(short) == 1 or short in long:
        return True
    lexicon = load_lexicon()
    given = {each for _, meanings in lexicon.gives.find(old.text) for each in meanings}
    return all(
        character in old.text
        or character in _CONJUNCTIONS
        or any(given & meanings for _, meanings in lexicon.takes.find(character))
        for character in word.text
    )


def _check_roles(grounds: Grounds) -> Iterator[Finding]:
    """Object to "from English into German" for "from German into English"."""
    moves: dict[tuple[str, str], Word] = {}
    for word in grounds.rewrite.words:
        origins = [each for each in grounds.same[word] if each in grounds.source.words]
        if word.is_grammar or word.quantity or not origins:
            continue
        now = _role(word, grounds.rewrite)
        earlier = {_role(origin, grounds.source) for origin in origins}
        for then in sorted(earlier - {""}) if now and now not in earlier else ():
            if other := moves.get((now, then)):
                yield finding("changed_fact", grounds.rewrite.quote([other, word]))
            moves[then, now] = word


def _role(word: Word, passage: Passage) -> str:
    """The word that governs it, such as "from" or a verb. A later item of a list has none."""
    before = [
        each for each in passage.before(word) if not (each.quantity or "article" in each.marks)
    ]
    if not before or "and" in before[-1].marks or "、" in passage.quote([before[-1], word]):
        return ""
    return "to" if "goal" in before[-1].marks else before[-1].stem
