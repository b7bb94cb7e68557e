"""What the entailment model is given to read: one sentence, and the lines that bear on it."""

from collections.abc import Iterator, Sequence

from tailorbird_common.entailment import pairs
from tailorbird_common.entailment.pairs import Pair, Source
from tailorbird_common.language.analysis import Analysis, analyse
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.words import fold

# The model is slower and less sure on more than this.
_MOST_WORDS = 110
_ALWAYS_READ_WHOLE = 60
_NEAREST_LINES = 2


def pairs_for(source: Source, text: str, evidence: Sequence[Source]) -> Iterator[Pair]:
    for sentence in analyse(text).sentences:
        claim = analyse(sentence.text)
        if claim.words:
            sources = _relevant_sources(claim, source, evidence)
            yield pairs.supports(_with_claims_terms(sources, claim), claim.text)


def cite(source: Source, text: str, evidence: Sequence[Source]) -> list[Source]:
    """The few pieces of evidence that account for a text's new words and terms, the most first."""
    line = analyse(text)
    new = (line.stems | {at.term.name for at in line.terms}) - _words_and_terms(source)
    offers = {
        piece: found for piece in evidence if new and (found := _words_and_terms(piece) & new)
    }
    cited = []
    while offers:
        best = max(offers, key=lambda piece: len(offers[piece]))
        cited.append(best)
        taken = offers.pop(best)
        offers = {piece: left for piece, found in offers.items() if (left := found - taken)}
    return cited


def _words_and_terms(source: Source) -> set[str]:
    parts = list(map(analyse, source))
    terms = {term.name for part in parts for term in part.implied_terms}
    return terms.union(*(part.stems for part in parts))


def _relevant_sources(claim: Analysis, source: Source, evidence: Sequence[Source]) -> list[Source]:
    """Only the lines that the claim draws on: among more, the model misses a dropped "helped"."""
    if source.text and _length(source) <= _MOST_WORDS:
        bare = Source(source.text)
        pieces = [piece for each in evidence if each != source for piece in _pieces(each)]
        cited = cite(bare, claim.text, [Source("", source.heading), *pieces])
        return _within_limit([source, *cited], [source, *pieces]) if cited else [bare]
    pieces = [piece for each in (source, *evidence) if any(each) for piece in _pieces(each)]
    if sum(map(_length, pieces)) <= _ALWAYS_READ_WHOLE:
        return pieces
    encoder = load_encoder()
    likeness = encoder.encode([piece.text for piece in pieces]) @ encoder.encode([claim.text])[0]
    nearest = [pieces[place] for place in likeness.argsort()[::-1][:_NEAREST_LINES]]
    return _within_limit([*cite(Source(""), claim.text, pieces), *nearest], pieces)


def _within_limit(wanted: list[Source], in_order: list[Source]) -> list[Source]:
    chosen, room = set[Source](), _MOST_WORDS
    for piece in dict.fromkeys(wanted):
        if not chosen or _length(piece) <= room:
            chosen.add(piece)
            room -= _length(piece)
    return [piece for piece in dict.fromkeys(in_order) if piece in chosen]


def _pieces(source: Source) -> list[Source]:
    if _length(source) <= _MOST_WORDS:
        return [source]
    return [source._replace(text=sentence.text) for sentence in analyse(source.text).sentences]


def _length(source: Source) -> int:
    return len(analyse(source.text).words)


def _with_claims_terms(sources: list[Source], claim: Analysis) -> list[Source]:
    """The model does not know the vocabulary, so "k8s" becomes "Kubernetes", and "Flask"
    becomes "Flask (Python)", where the claim says that.
    """
    written = fold(" ".join(part for source in sources for part in source))
    wanted = {at.term: at.words for at in claim.terms if fold(at.words) not in written}

    def explained(text: str) -> str:
        implied = analyse(text).implied_terms
        notes = {implied[term]: (term, words) for term, words in wanted.items() if term in implied}
        for at in sorted(notes, key=lambda at: -at.start):
            term, words = notes[at]
            told = words if term == at.term else f"{at.words} ({words})"
            text = text[: at.start] + told + text[at.end :]
        return text

    return [Source(*map(explained, source)) for source in sources]
