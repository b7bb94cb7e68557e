"""Contact and personal details, wherever they stand. Prompts are masked from what is found here."""

import re
from collections.abc import Iterator

from tailorbird.v1 import resume_pb2 as pb
from tailorbird_common.language.dates import find_periods, locate_period
from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_parser.structure.lexicon import cue, key_of, labels
from tailorbird_parser.structure.places import is_place

Found = tuple["pb.DetailKind.ValueType", str]

EMAIL = re.compile(
    r"[A-Za-z0-9][A-Za-z0-9._%+-]{0,63} ?[@＠] ?[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"
)
_PHONE = re.compile(
    r"""(?<![0-9A-Za-z/$#=])
    (?: [(（]?\+\s?\d{1,3}[)）]?[ .-]{0,3} )?       # country
    (?: [(（]\d{1,4}[)）][ .-]{0,3} )?              # area
    \d{1,13} (?: (?:[ .‐‑–-]|\ ?[-–]\ ?) \d{1,8} ){0,5}
    (?![0-9A-Za-z%@*]|-[\w*])""",
    re.VERBOSE,
)
# These shapes are phone numbers even in the middle of a sentence.
_SURE_PHONE = re.compile(
    r"\(?\+.*|\(\d{3}\).*|\d{3}[.-]\d{3}[.-]\d{4}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}"
)
_PATH = rf"(?:/[^\s|,;，；()（）{HAN}]*)?"
_WEB_ADDRESS = re.compile(
    rf"(?:https?://|www\.)[A-Za-z0-9.-]+{_PATH}"
    rf"|(?<![@A-Za-z0-9.-])(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|me|cn|co|ai|app|xyz|info|uk|de)\b{_PATH}"
)
_PROFILE_SITE = re.compile(
    r"linkedin\.|github\.|gitlab\.|gitee\.|twitter\.|orcid\.|behance\.|zhihu\."
)
_ID_NUMBER = re.compile(r"(?<!\d)(?:\d{17}[\dXx]|\d{3}-\d\d-\d{4})(?!\d)")
_STREET_WORD = (
    r"St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Lane|Ln|Dr|Drive|Way|Court|Ct|Place|Terrace|Close"
)
_STREET = re.compile(
    rf"\b\d{{1,5}}[A-Za-z]?,? (?:[A-Z\d][\w.']* ){{1,3}}(?i:{_STREET_WORD})\b.*"
    r"|\bP\.?O\.? Box \d+.*|\S*(?:straße|strasse|weg|laan|gatan) \d+.*|\d+,? [Rr]ue .*"
    rf"|[{HAN}]{{2,20}}(?:路|街|大道|巷)\s?\d+\s?号\S*"
    r"|(?:No\.|Apt|Flat|Unit|Suite) ?\d+.*|(?<![\d/.-])\b\d{3,5}(?: [A-Z][a-z]+){1,4}(?:,.*|$)"
)
_AGE = re.compile(r"\d\d\s?(?:岁|years old)")
_PIECE_BREAK = re.compile(r"\s*[\t|｜•·⋅◆♦;；]\s*|\s+[/–—]\s+")
_LABEL_END = re.compile(r"[:：\t]")
_LONGEST_LABEL = 28
_PHONE_DIGITS = range(7, 16)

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


def find_details(text: str, in_header: bool) -> list[Found]:
    """The details in one line. In the header, a value needs less proof."""
    found: list[Found] = [(pb.DETAIL_KIND_EMAIL, email) for email in EMAIL.findall(text)]
    found += [(pb.DETAIL_KIND_ID_NUMBER, number) for number in _ID_NUMBER.findall(text)]
    rest = _ID_NUMBER.sub("\t", EMAIL.sub("\t", text))
    for address in _WEB_ADDRESS.findall(rest):
        if in_header or _PROFILE_SITE.search(address):
            found.append((pb.DETAIL_KIND_LINK, address.rstrip(".")))
    labelled = list(labelled_values(text))
    for field, value in labelled:
        if field in _LABELLED_KINDS and (in_header or field not in _HEADER_ONLY):
            found.append((_LABELLED_KINDS[field], value))
    rest = _WEB_ADDRESS.sub("\t", rest)
    for _, value in found:
        rest = rest.replace(value, "\t")
    expected = in_header or any(field == "phone" for field, _ in labelled)
    for phone in list(_phones(rest, expected)):
        found.append((pb.DETAIL_KIND_PHONE, phone))
        rest = rest.replace(phone, "\t")
    if in_header:
        found += _unlabelled(rest)
    return list(dict.fromkeys(found))


def labelled_values(text: str) -> Iterator[tuple[str, str]]:
    """Each (field, value) of a line such as "姓名：张三 性别：男"."""
    marks = [
        mark for end in _LABEL_END.finditer(text) if (mark := _label_before(text, end.start()))
    ]
    for (field, _, end), (_, following, _) in zip(
        marks, [*marks[1:], ("", len(text), 0)], strict=False
    ):
        value = _PIECE_BREAK.split(text[end:following].lstrip(":：\t "))[0]
        if has_chinese(value):
            value = re.split(r"\s\S*：|[，。]", value)[0]
        if value := value.strip(" ,"):
            yield field, value


def _label_before(text: str, end: int) -> tuple[str, int, int] | None:
    known = labels("person")
    cell_start = text.rfind("\t", 0, end) + 1
    for start in range(max(cell_start, end - _LONGEST_LABEL), end):
        before = text[cell_start:start]
        # Before a tab a label fills its cell; "Project name:" is no "name:".
        stands_apart = not key_of(before) or (text[end] != "\t" and _ends_a_value(before))
        if stands_apart and text[start].isalpha() and (field := known.get(key_of(text[start:end]))):
            return field, start, end
    return None


def _ends_a_value(before: str) -> bool:
    if before[-1] in "|｜•·,，;；(（":
        return True
    after_a_value = (
        _LABEL_END.search(before) or not before.rstrip()[-1].isalpha() or has_chinese(before)
    )
    return before[-1] == " " and bool(after_a_value)


def _phones(text: str, expected: bool) -> Iterator[str]:
    for match in _PHONE.finditer(text):
        number = match[0]
        for dates in find_periods(number):
            if (dates.is_range and not _SURE_PHONE.fullmatch(number[: dates.end])) or (
                dates.is_range and _digits(number[: dates.start]) > 9
            ):
                number = number[: dates.start].strip(" -") or number[dates.end :].strip(" -")
                break
        dates_only = (period := locate_period(number)) and period.period.text == number
        if (
            _digits(number) in _PHONE_DIGITS
            and not dates_only
            and (expected or (_SURE_PHONE.fullmatch(number) and _digits(number) > 9))
        ):
            yield number


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _unlabelled(text: str) -> Iterator[Found]:
    for piece in _PIECE_BREAK.split(text):
        piece = piece.strip(" ,:：")
        if street := _STREET.search(piece):
            yield pb.DETAIL_KIND_ADDRESS, street[0]
        elif piece and is_place(piece):
            yield pb.DETAIL_KIND_LOCATION, piece
        elif re.fullmatch(r"@\w+|in/[\w-]+", piece):
            yield pb.DETAIL_KIND_LINK, piece
        elif born := re.match(r"(?i:born)\s+(?:on |in )?(.+)", piece):
            yield pb.DETAIL_KIND_BIRTH, born[1]
        else:
            yield from _bare_values(piece)


def _bare_values(piece: str) -> Iterator[Found]:
    """A Chinese header often runs "男 28岁 已婚 1995.06" with no labels."""
    for age in _AGE.findall(piece):
        yield pb.DETAIL_KIND_BIRTH, age
    dates = locate_period(piece)
    if dates and not dates.is_range and len(dates.period.text) > max(4, len(piece) - 4):
        yield pb.DETAIL_KIND_BIRTH, dates.period.text
    for word in re.split(r"[\s/，,]+" if has_chinese(piece) else r",\s*", piece):
        if word in cue("personal_values"):
            yield pb.DETAIL_KIND_PERSONAL, word
