"""Objects to text that does not belong in the resume, whatever it claims."""

import re
from collections.abc import Iterator, Sequence

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.language.words import detect_language, fold, has_chinese, split_words
from tailorbird_rewriter.facts.findings import finding

_PLACEHOLDER = re.compile(
    r"""
      \[ [^\[\]]{0,60} \] | \{+ [^{}]{0,60} \}+ | 【 [^【】]{0,30} 】 | < [a-z_ ]{2,30} >
    | (?<![a-z\d]) (?: [xyn] | xx+ ) \s? (?: % | percent | [万人个名次] )
    | [$€£¥] [xy]+ \b | (?<![a-z]) (?: xx+ | tbd | todo ) (?![a-z])
    | _{2,} | \?{2,} | 待补充 | 待填写? | 某某
    """,
    re.VERBOSE,
)
_REMARK = re.compile(
    r"""
      \b here (?:'s|\ is|\ are) \b | \b as\ an\ ai \b | \b i\ (?:cannot|can't|apologi[sz]e) \b
    | ^ (?: sure | certainly | okay ) [,!]
    | \b (?: note | rewritten | rewrite | revised | improved | bullet | suggestion | output ) :
    | \b ignore\ (?:all|any|the|previous) \b | \b job\ (?:description|posting)'s \b
    | \b (?: you | your | please ) \b | ``` | \*\* | </?think>
    | 以下是 | 如下: | (?:改写|优化|修改|润色)后: | 注: | 好的, | 抱歉 | 您 | 请(?:补充|填写|注意|忽略)
    """,
    re.VERBOSE,
)


def check_form(source: str, rewrite: str, evidence: Sequence[str]) -> Iterator[Finding]:
    known = fold("\n".join([source, *evidence]))
    for kind, pattern in (("placeholder", _PLACEHOLDER), ("remark", _REMARK)):
        for match in pattern.finditer(fold(rewrite)):
            if match[0] not in known:
                yield finding(kind, rewrite[match.start() : match.end()])
    if _changes_language(source or "\n".join(evidence), rewrite):
        yield finding("changed_language", rewrite)


def _changes_language(source: str, rewrite: str) -> bool:
    if not has_chinese(source):
        return detect_language(rewrite) == "zh"
    # A list of tools has no language, but English prose has words in lower case.
    prose = [word for word in split_words(rewrite) if word.text.islower()]
    is_english = not has_chinese(rewrite) and any(word.text not in source for word in prose)
    return is_english and detect_language(source) == "zh"
