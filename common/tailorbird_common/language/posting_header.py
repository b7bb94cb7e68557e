"""The two lines that open a posting's text when its site has stated the title and the company."""

import re

from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.words import detect_language
from tailorbird_common.language.writing import writing

_TITLE, _COMPANY = ("|".join(labels) for labels in LEXICON.merged("posting_labels").values())
_HEADER = re.compile(rf"(?:{_TITLE})[:：](.{{2,200}})\n+(?:{_COMPANY})[:：](.{{2,200}})\n")


def header_lines(title: str, company: str, description: str) -> tuple[str, str]:
    language = detect_language(description)
    labels, colon = LEXICON.of(language)["posting_labels"], writing(language).colon
    return labels["title"] + colon + title, labels["company"] + colon + company


def stated_header(text: str) -> tuple[str, str] | None:
    found = _HEADER.match(text)
    return (found[1].strip(), found[2].strip()) if found else None
