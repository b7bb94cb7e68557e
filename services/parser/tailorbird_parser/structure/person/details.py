"""Contact and personal details, wherever they stand. Prompts are masked from what is found here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tailorbird.v1 import resume_pb2 as pb
from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_parser.lexicon import key_of, keywords, labels, pattern, regex
from tailorbird_parser.structure.person.phones import find_phones
from tailorbird_parser.structure.text.classify import LABEL_END
from tailorbird_parser.structure.text.places import is_place

Found = tuple["pb.DetailKind.ValueType", str]

_MAILBOX = r"(?<![A-Za-z0-9._%+])[A-Za-z0-9][A-Za-z0-9._%+-]{0,63}"
_HOST = r"(?:[A-Za-z0-9-]{1,63}\.){1,5}"
_EMAIL = re.compile(rf"{_MAILBOX}(?:[@＠] ?| @ ?(?=[a-z0-9]+\.[a-z])){_HOST}[A-Za-z]{{2,}}")

_PATH = rf"(?:/[^\s|,;，；()（）{HAN}]*)?"
_COMMON_ENDINGS = "com|org|net|io|dev|me|cn|co|ai|app|xyz|info|uk|de"
_WEB_ADDRESS = re.compile(
    rf"(?:https?://|www\.)[A-Za-z0-9.-]+{_PATH}"
    rf"|(?<![@A-Za-z0-9.-]){_HOST}(?:{_COMMON_ENDINGS})\b{_PATH}"
)
_PROFILE_SITE = re.compile(r"(?:linkedin|github|gitlab|gitee|twitter|orcid|behance|zhihu)\.")
_HANDLE = re.compile(r"@\w+|in/[\w-]+")

_CHINESE_ID, _SOCIAL_SECURITY = r"\d{17}[\dXx]", r"\d{3}-\d\d-\d{4}"
_ID_NUMBER = re.compile(rf"(?<![\d-])(?:{_CHINESE_ID}|{_SOCIAL_SECURITY})(?![\d-])")

_STREET = re.compile(f"{regex('street')}.*")
_WORDS = re.compile(rf"[A-Za-z]|[{HAN}]{{5}}")

_PIECE_BREAK = re.compile(r"[\t|｜•·⋅◆♦;；]|\s[/–—]\s")
_SPREAD_LABEL = re.compile(rf"(?<![{HAN}])([{HAN}])\s+(?=([{HAN}])\s*[:：\t])")
# The dot in 阿依古丽·买买提 is part of the name.
_DOTTED_NAME = re.compile(rf"[{HAN}]+(?:·[{HAN}]+)+(?!\S)")
_CHINESE_VALUE_END = re.compile(r"\s\S*：|[，。]")
_LONGEST_LABEL = 28
_LONGEST_VALUE = 200

_LABELLED_KINDS = {
    "location": pb.DETAIL_KIND_LOCATION,
    "address": pb.DETAIL_KIND_ADDRESS,
    "link": pb.DETAIL_KIND_LINK,
    "birth": pb.DETAIL_KIND_BIRTH,
    "id_number": pb.DETAIL_KIND_ID_NUMBER,
    "personal": pb.DETAIL_KIND_PERSONAL,
}
# Outside the header, these labels belong to a job or a project, or are a skill's name.
_HEADER_ONLY = ("location", "link")


class _Label(NamedTuple):
    field: str
    start: int
    end: int


def find_details(text: str, in_header: bool) -> list[Found]:
    """The details in one line. In the header, a value needs less proof."""
    found: list[Found] = [(pb.DETAIL_KIND_EMAIL, email) for email in find_emails(text)]
    found += [(pb.DETAIL_KIND_ID_NUMBER, number) for number in _ID_NUMBER.findall(text)]
    for address in _WEB_ADDRESS.findall(_without(found, text)):
        if in_header or _PROFILE_SITE.search(address):
            found.append((pb.DETAIL_KIND_LINK, address.rstrip(".")))
    labelled = list(labelled_values(text))
    found += [
        (_LABELLED_KINDS[field], value)
        for field, value in labelled
        if field in _LABELLED_KINDS and (in_header or _is_personal_anywhere(field, value))
    ]
    has_phone_label = any(field == "phone" for field, _ in labelled)
    # A WeChat id or an address may hold the phone number too.
    numbers = [each for each in found if each[0] != pb.DETAIL_KIND_ADDRESS]
    phones = find_phones(_without(numbers, text), in_header or has_phone_label)
    found += [(pb.DETAIL_KIND_PHONE, phone) for phone in phones]
    if in_header:
        found += [
            each for piece in split_pieces(_without(found, text)) for each in _unlabelled(piece)
        ]
    return list(dict.fromkeys(found))


def find_emails(text: str) -> list[str]:
    return _EMAIL.findall(text) if "@" in text or "＠" in text else []


def split_pieces(text: str) -> list[str]:
    """The parts of a line such as "Chicago, IL | (312) 555-0187"."""
    pieces = (piece.strip(" ,:：") for piece in _PIECE_BREAK.split(text))
    return [piece for piece in pieces if 0 < len(piece) <= _LONGEST_VALUE]


def labelled_values(text: str) -> Iterator[tuple[str, str]]:
    """Each (field, value) of a line such as "姓名：张三 性别：男"."""
    text = _SPREAD_LABEL.sub(_without_padding, text)
    ends = (match.start() for match in LABEL_END.finditer(text))
    found = [label for end in ends if (label := _label_before(text, end))]
    stops = [*(label.start for label in found[1:]), len(text)]
    for label, stop in zip(found, stops, strict=False):
        rest = text[label.end : stop]
        dotted = _DOTTED_NAME.match(rest.lstrip(" \t:：")) if label.field == "name" else None
        for value in [dotted[0]] if dotted else split_pieces(rest)[:1]:
            yield label.field, _CHINESE_VALUE_END.split(value)[0] if has_chinese(value) else value


def _is_personal_anywhere(field: str, value: str) -> bool:
    if field == "link":
        # "GitHub: ana-42" is an account, and "GitHub: Actions" is a skill.
        return value.isascii() and " " not in value and not value.isalpha() and "/" not in value
    return field not in _HEADER_ONLY


def _without_padding(spread: re.Match[str]) -> str:
    """Forms spread "姓名" out to the width of longer labels."""
    return spread[1] if spread[1] + spread[2] in labels("person") else spread[0]


def _label_before(text: str, end: int) -> _Label | None:
    known, earliest = labels("person"), max(0, end - _LONGEST_LABEL)
    earliest = text.rfind("\t", earliest, end) + 1 or earliest
    for start in range(earliest, end):
        # Of two labels for one value, as in "电话/微信", the first counts.
        keys = map(key_of, (text[start:end], text[start:end].partition("/")[0]))
        if text[start].isalpha() and (field := next(filter(None, map(known.get, keys)), "")):
            before = text[max(0, start - _LONGEST_VALUE) : start].rpartition("\t")[2]
            # A label that ends in a tab must be the whole of its cell.
            is_whole = not key_of(before) or (text[end] != "\t" and _ends_a_value(before))
            if is_whole:
                return _Label(field, start, end)
    return None


def _ends_a_value(before: str) -> bool:
    """Whether a label may start after this: "Project name:" is no "name:"."""
    last = before.rstrip()[-1]
    if has_chinese(before):
        return not before[-1].isalpha() or "：" in before[:-1]
    return not last.isalpha() or (before[-1] == " " and (":" in before or "@" in before))


def _without(found: list[Found], text: str) -> str:
    for _, value in found:
        text = text.replace(value, "\t") if value else text
    return text


def _unlabelled(piece: str) -> Iterator[Found]:
    if street := _STREET.search(piece):
        yield pb.DETAIL_KIND_ADDRESS, street[0]
    elif is_place(piece):
        yield pb.DETAIL_KIND_LOCATION, piece
    elif _HANDLE.fullmatch(piece):
        yield pb.DETAIL_KIND_LINK, piece
    elif labelled := _after_bare_label(piece):
        yield labelled
    else:
        yield from _bare_values(piece)


def _after_bare_label(piece: str) -> Found | None:
    """Europass writes "Date of birth 12/03/1990" with no colon."""
    words = [] if key_of(piece) in labels("person") else piece.split()
    for count in range(min(3, len(words) - 1), 0, -1):
        field = labels("person").get(key_of(" ".join(words[:count])), "")
        if field in ("birth", "id_number", "personal", "address"):
            return _LABELLED_KINDS[field], piece.split(maxsplit=count)[-1]
    return None


def _bare_values(piece: str) -> Iterator[Found]:
    """A Chinese header often runs "男 28岁 已婚 1995.06" with no labels."""
    yield from ((pb.DETAIL_KIND_BIRTH, age) for age in pattern("age").findall(piece))
    dates = locate_period(piece)
    if dates and not dates.is_range and not _WORDS.search(piece.replace(dates.period.text, "")):
        yield pb.DETAIL_KIND_BIRTH, dates.period.text
    for word in re.split(r"[\s/，,]+" if has_chinese(piece) else r",\s*", piece):
        if word in keywords("personal_values"):
            yield pb.DETAIL_KIND_PERSONAL, word
