"""Whether an answer about one skill surely, or probably, is also an answer about another."""

from tailorbird.v1.edit_pb2 import REPLY_NO, Answer
from tailorbird_common.entailment import pairs
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Term, load_vocabulary
from tailorbird_common.language.words import fold, has_chinese, is_stop_word
from tailorbird_common.loading import importing
from tailorbird_common.requirements import name_key

_FOLLOWS = 0.7
# With more, it is a duty that mentions the skill, and no name for it.
_MOST_WORDS_MORE = 3
_CONFLICTS = 0.3
# A term leaves "5S管理" open, where it all but rules out "Excel macros".
_MAY_FOLLOW = 0.1
_SHORTEST_ACRONYM = 3
# The cosines at which two names are worth the model's time, and are alike without it.
_RELATED, _ALIKE = 0.3, 0.7


def yes_holds_for(answered: str, asked: str) -> bool:
    """For the same thing, or a less specific one: "Excel" after "advanced Excel"."""
    is_broader = _is_within(asked, answered) and _follows(answered, _as_in(answered, asked))
    return is_broader or _are_same(answered, asked)


def no_holds_for(answered: str, asked: str) -> bool:
    """For the same thing, or what cannot be had without it, as "SQL取数" cannot without SQL."""
    # One word may mean something else in a longer name. A phrase seldom does.
    is_phrase = len(analyse(answered).stems) > 1
    is_narrower = _is_within(answered, asked) and (is_phrase or _follows(asked, answered))
    return is_narrower or _are_same(answered, asked)


def are_probably_same(one: str, other: str) -> bool:
    """Alike enough to ask whether the one covers the other, and never enough to assume it."""
    with importing:
        from tailorbird_common.entailment.model import judge
        from tailorbird_common.language.encoder import load_encoder

    if name_key(one) == name_key(other):
        return True
    terms = [load_vocabulary().lookup(name) for name in (one, other)]
    numbers = [{at.value for at in analyse(name).numbers} for name in (one, other)]
    if all(terms) or (all(numbers) and numbers[0].isdisjoint(numbers[1])):
        return False
    first, second = load_encoder().encode([one, other])
    likeness, shared = float(first @ second), analyse(one).stems & analyse(other).stems
    if not shared and likeness < _RELATED:
        return False
    both_ways = ((pairs.Source(one), other), (pairs.Source(other), one))
    said = judge([pairs.supports([source], name) for source, name in both_ways])
    if max(at.contradicted for at in said) >= _CONFLICTS:
        return False
    if max(at.entailed for at in said) >= _FOLLOWS:
        return True
    # The model knows few of a trade's synonyms, and few of the bodies that issue its licences.
    return share_acronym(one, other) or (len(shared) > 1 and likeness >= _ALIKE)


def is_named_in(answered: str, asked: str) -> bool:
    """Whole, as in "HACCP plans", or by a term that says as much, as WMS does for "WMS系统"."""
    if _is_within(answered, asked):
        return True
    terms = analyse(answered).terms
    if len(terms) != 1 or terms[0].term not in _terms(asked):
        return False
    return _follows(terms[0].words, answered, _MAY_FOLLOW)


def is_spelt_out(answered: str, asked: str, sentence: str) -> bool:
    """Whether the sentence spells out the answered acronym, in words that include the asked."""
    words = [at for at in analyse(sentence).words if not is_stop_word(at.text)]
    initials = "".join(at.text[0].upper()[0] for at in words)
    for acronym in {at.text for at in analyse(answered).words} & {at.text for at in words}:
        if len(acronym) >= _SHORTEST_ACRONYM and (start := initials.find(acronym)) >= 0:
            long_form = sentence[words[start].start : words[start + len(acronym) - 1].end]
            if fold(asked) in fold(long_form):
                return True
    return False


def share_acronym(one: str, other: str) -> bool:
    """One that is no term, for "HVAC" is in the names of many different things."""
    first, second = ({at.text for at in analyse(name).names} for name in (one, other))
    return any(word.isupper() and not load_vocabulary().lookup(word) for word in first & second)


def bears_on(skill: str, asked: str) -> bool:
    """Whether it is a part or a kind of what is asked, as Excel is of "advanced Excel"."""
    term = load_vocabulary().lookup(skill)
    if term is None:
        return _is_within(skill, asked)
    return not _terms(asked).isdisjoint({term, *load_vocabulary().implied_by(term)})


def denied_beside(answer: Answer, choice: str) -> list[str]:
    """The other alternatives that the words of a choice both name and deny."""
    with importing:
        from tailorbird_common.entailment.skills import read_reply

    said = analyse(answer.text).stems - analyse(choice).stems
    named = (name for name in answer.question.alternatives if analyse(name).stems & said)
    return [name for name in named if choice and read_reply(answer.text, name) == REPLY_NO]


def _are_same(one: str, other: str) -> bool:
    """In other words: "CRM" and "CRM系统", but not "Excel" and "advanced Excel"."""
    if name_key(one) == name_key(other):
        return True
    short, long = (one, other) if _is_within(one, other) else (other, one)
    if not (_is_within(short, long) and _terms(short) == _terms(long)):
        return _are_spelled_alike(one, other) and _follows(one, other) and _follows(other, one)
    return _follows(_as_in(long, short), long)


def _as_in(long: str, short: str) -> str:
    """The long name's words for the short one, as the model does not know a term's aliases."""
    term = load_vocabulary().lookup(short)
    return next((at.words for at in analyse(long).terms if at.term == term), short)


def _are_spelled_alike(one: str, other: str) -> bool:
    """The same words in another order, or in Chinese a short form: "制造业" and "制造行业"."""
    is_short_form = has_chinese(one) and (set(one) <= set(other) or set(other) <= set(one))
    is_alike = is_short_form or analyse(one).stems == analyse(other).stems
    return is_alike and _terms(one) == _terms(other)


def _is_within(short: str, long: str) -> bool:
    """Whether the long name is the short one with a few more words."""
    vocabulary, ours, theirs = load_vocabulary(), analyse(short), analyse(long)
    term = vocabulary.lookup(short)
    named = next((at for at in theirs.terms if at.term == term), None)
    stems = analyse(named.words).stems if named else ours.stems
    if not stems or not stems < theirs.stems or len(theirs.stems - stems) > _MOST_WORDS_MORE:
        return False
    # "Sales tax" is a thing of its own.
    whole = vocabulary.lookup(long)
    return whole is None or term in vocabulary.implied_by(whole)


def _terms(name: str) -> set[Term]:
    whole = load_vocabulary().lookup(name)
    return {whole} if whole else {at.term for at in analyse(name).terms}


def _follows(had: str, claimed: str, least: float = _FOLLOWS) -> bool:
    # The model loads numpy, which most commands have no use for.
    with importing:
        from tailorbird_common.entailment.model import judge

    [judgement] = judge([pairs.shows_skill(pairs.Source(had), claimed)])
    return judgement.entailed >= least
