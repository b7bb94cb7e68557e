"""Whether a line that shows a thing shows it in the role, and at the level, that is asked for."""

import re
from itertools import dropwhile, takewhile

from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import adds_a_deed
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold, has_chinese, is_stop_word, split_words
from tailorbird_common.resume.credentials import has_lapsed
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.meaning import key_stems
from tailorbird_scorer.matching.other_words import PERHAPS
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import LANGUAGE, LICENCE, SKILL, Option
from tailorbird_scorer.matching.proofs import ask_model
from tailorbird_scorer.matching.verdict import Verdict

_AS_A_ROLE = re.compile(r"\bas an? $", re.IGNORECASE)
_WITH_SOMEONE = re.compile(r"\b(?:with|to|for|by|from|of|alongside) (?:the|an?|our) (?:\w+ )?$")
# A verb and what may stand between it and its noun: "led a", "auditing supplier".
_VERB = r"\b(?!us|work|includ)([a-z]+ing|(?<=have )\w+|\w+ed(?= an? ))"
_ACTION = re.compile(_VERB + r" (?:an? |the )?(?:\w+ )?$", re.IGNORECASE)
_DEED_WITH_A_TOOL = re.compile(r"\b(?:(?<=to )\w+|\w+ing) (?:[\w-]+ ){1,3}(?:in|with|using) $")
_ACTION_AS_A_NOUN = re.compile(r" [a-z]+(?:ion|ment|ing)(?= experience)")
_DATE = re.compile(r"(?:\d\d?[/.-]){0,2}(?:19|20)\d\d(?:[/.-]\d\d?){0,2}")
_FEWEST_WORDS_OF_A_REMARK = 2
_SURELY_WHOLE, _SURELY_USED = 0.9, 0.97


def falls_short(proof: Verdict, option: Option, pair: Pair) -> bool:
    """A requirement is often named by its noun, while its sentence asks for more."""
    before, named, after = option.requirement.sentence.partition(option.subject)
    is_graded = option.kind == LICENCE or (option.kind == LANGUAGE and re.search(r"\d|级", named))
    if is_graded and option.term and _lacks_a_word(option.subject, option.term, pair):
        return True
    if option.kind == LICENCE and _is_partly_earned(proof, option, pair):
        return True
    if proof.line_index is None:
        return False
    line = pair.resume.lines[proof.line_index]
    # It is asked about, as a resume is often older than the renewal.
    if proof.words and not line.is_work and has_lapsed(line.text, pair.resume.today, proof.words):
        return True
    if option.kind not in (SKILL, LANGUAGE):
        return False
    asked = fold(_beside(option.subject, option.requirement.sentence))
    is_high = cue("high_level").search(asked) is not None
    is_low = bool(proof.words and cue("low_level").search(fold(_beside(proof.words, line.text))))
    if option.kind == LANGUAGE:
        # A test's name implies the language, but not that one can work in it.
        tested = (at.term is not option.term for at in line.mentions if at.words == proof.words)
        if is_high and (any(tested) or _may_not_be_fluent(proof.words, line.text, pair)):
            return True
        return is_low and not cue("low_level").search(asked)
    if is_high and is_low and proof.only_listed:
        return True
    if named and _AS_A_ROLE.search(before):
        return bool(proof.words and _WITH_SOMEONE.search(line.text.partition(proof.words)[0]))
    whole = named and _with_its_action(before, named, after)
    if not whole and named and line.is_work and (deed := _deed_with_a_tool(before)):
        # Where the model is sure that the tool was used, any work with it will do.
        chance = ask_model(pair, proof.line_index, proof.words, proof.to_check).chance
        whole = deed + named if chance < _SURELY_USED else ""
    if not whole and adds_a_deed(option.subject) and fold(option.subject) not in fold(line.text):
        whole = option.subject
    return bool(whole) and pair.entailment.ask(Source(line.source().text), whole).chance < PERHAPS


def _may_not_be_fluent(language: str, text: str, pair: Pair) -> bool:
    """Whether a line says more of a language than its name, and that is not plainly fluency."""
    remark = _beside(language, text)
    names = " ".join(at.words for at in analyse(remark).terms if at.term.kind is TermKind.LANGUAGE)
    if not language or key_stems(remark) <= key_stems(names):
        return False
    if cue("high_level").search(fold(remark)):
        return False
    fluent = f"{language}流利" if has_chinese(language) else f"fluent {language}"
    return pair.entailment.ask(Source(_item_with(language, text)), fluent).chance < PERHAPS


def _is_partly_earned(proof: Verdict, option: Option, pair: Pair) -> bool:
    """Whether what the line adds to a credential's name is about its exams, and not all of them."""
    implied = load_vocabulary().implied_by(option.term) if option.term else ()
    # A language test is passed at one sitting.
    if (
        proof.line_index is None
        or not proof.words
        or any(at.kind is TermKind.LANGUAGE for at in implied)
    ):
        return False
    said = _said_of(proof.words, pair.resume.lines[proof.line_index].text)
    # The model takes a date of expiry for a sign that something is lacking.
    clauses = re.split("(?=[,，(（])", said)
    said = "".join(at for at in clauses if proof.words in at or not _is_only_dated(at))
    if len(key_stems(said.replace(proof.words, " "))) < _FEWEST_WORDS_OF_A_REMARK:
        return False
    # The model confuses some with all, but either answer tells that exams are spoken of.
    exams = pair.entailment.ask(Source(said), f"passing only some {proof.words} exams")
    if exams.chance < PERHAPS and not exams.is_denied:
        return False
    whole = pair.entailment.ask(Source(said), f"holding the full {proof.words} qualification")
    return whole.chance < _SURELY_WHOLE


def _said_of(name: str, text: str) -> str:
    """A credential's item of a list, and those after it, up to a full break or another one."""
    part = next((at for at in re.split(r"[;；。|]|\. ", text) if name in at), text)
    items = list(dropwhile(lambda at: name not in at.text, split_list(part).items))
    if not items:
        return part
    own = [items[0], *takewhile(lambda at: not _names_a_licence(at.text), items[1:])]
    return part[own[0].start : own[-1].end]


def _is_only_dated(text: str) -> bool:
    rest, dates = _DATE.subn(" ", text)
    return bool(dates) and not analyse(rest).numbers


def _names_a_licence(text: str) -> bool:
    return any(at.term.kind is TermKind.LICENCE for at in analyse(text).terms)


def _lacks_a_word(name: str, term: Term, pair: Pair) -> bool:
    """Whether no line that names a credential has the grade, subject or state that is asked for."""
    names = [re.escape(at.words) for at in analyse(name).terms if at.term is term]
    added = split_words(fold(re.sub("|".join([*names, r"\([A-Z]{2,}s?\)"]), " ", name)))
    plain = (is_stop_word, cue("credential").search, cue("in_force").search)
    words = [at.text for at in added if not any(is_plain(at.text) for is_plain in plain)]
    # A Chinese word may stand in its long form: 初级中学 for 初中.
    forms = [".?".join(at) if has_chinese(at) else rf"(?a)\b{re.escape(at)}\b" for at in words]
    lines = (
        pair.resume.lines[at.line_index].text for at in pair.resume.occurrences.get(term.name, ())
    )
    return bool(forms) and not any(all(re.search(at, fold(line)) for at in forms) for line in lines)


def _beside(words: str, text: str) -> str:
    """What stands beside those words in their item of a list."""
    return _item_with(words, text).replace(words, " ")


def _item_with(words: str, text: str) -> str:
    return next((item.text for item in split_list(text).items if words in item.text), text)


def _with_its_action(before: str, named: str, after: str) -> str:
    """The name with what must have been done with it: "leading a migration", 数控编程."""
    if (action := _ACTION.search(before)) and find_verb(action[1]):
        return action[0].lower() + named
    if noun := _ACTION_AS_A_NOUN.match(after):
        return named + noun[0]
    return next((named + at.words for at in analyse(after).terms if not at.start), "")


def _deed_with_a_tool(before: str) -> str:
    """What is to be done with the tool that follows: "write programs in"."""
    deed = _DEED_WITH_A_TOOL.search(before)
    return deed[0] if deed and find_verb(deed[0].split()[0]) else ""
