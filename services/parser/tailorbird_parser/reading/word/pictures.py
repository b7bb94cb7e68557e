"""The pictures that a DOCX shows, whether by themselves or as the filling of a shape."""

from collections.abc import Iterator
from typing import NamedTuple

from docx.document import Document

from tailorbird_common.documents.docx_anchors import MC, Element, R
from tailorbird_common.documents.docx_boxes import A
from tailorbird_common.documents.docx_styles import EMU_PER_POINT, number

_TALLEST_ICON = 40  # points


class Picture(NamedTuple):
    """Its size is in points. `crop` is the share cut off its left, top, right and bottom."""

    content: bytes
    width: float
    height: float
    crop: tuple[float, ...]


def find_pictures(word: Document) -> Iterator[Picture]:
    """Those of the body and then those of the headers, without icons."""
    headers = (each for each in word.part.rels.values() if each.reltype.endswith("/header"))
    for part in (word.part, *(each.target_part for each in headers if not each.is_external)):
        for blip in part.element.iter(f"{A}blip"):
            width, height = _shown_size(blip)
            if height > _TALLEST_ICON and next(blip.iterancestors(f"{MC}Fallback"), None) is None:
                source = part.related_parts.get(blip.get(f"{R}embed"))
                cut = next(blip.itersiblings(f"{A}srcRect"), blip)
                crop = tuple(max(number(cut.get(side)), 0) / 100_000 for side in "ltrb")
                yield Picture(source.blob if source else b"", width, height, crop)


def _shown_size(blip: Element) -> tuple[float, float]:
    owner = next(blip.iterancestors("{*}pic", "{*}wsp"), blip)
    width, height = _lengths(owner.find(f"{{*}}spPr/{A}xfrm/{A}ext"))
    # In a group, lengths are in the group's own units.
    for group in owner.iterancestors("{*}wgp", "{*}grpSp"):
        outer, inner = (
            _lengths(group.find(f"{{*}}grpSpPr/{A}xfrm/{A}{tag}")) for tag in ("ext", "chExt")
        )
        width, height = width * outer[0] / inner[0], height * outer[1] / inner[1]
    return width / EMU_PER_POINT, height / EMU_PER_POINT


def _lengths(extent: Element | None) -> tuple[float, float]:
    if extent is None:
        return 1, 1
    return number(extent.get("cx")) or 1, number(extent.get("cy")) or 1
