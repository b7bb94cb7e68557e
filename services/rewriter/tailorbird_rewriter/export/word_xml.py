"""Making WordprocessingML elements."""

from lxml import etree

from tailorbird_common.docx_anchors import Element, W

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NAMESPACES = {"w": W.strip("{}")}


def element(tag: str, *children: Element, **attributes: object) -> Element:
    node = etree.Element(f"{W}{tag}", nsmap=_NAMESPACES)
    node.extend(children)
    for name, value in attributes.items():
        node.set(f"{W}{name}", str(value))
    return node


def text_nodes(text: str) -> list[Element]:
    """What a run holds to show this text."""
    nodes = []
    for place, part in enumerate(text.split("\t")):
        if place:
            nodes.append(element("tab"))
        if part:
            nodes.append(element("t"))
            nodes[-1].text = part
            nodes[-1].set(_KEEP_SPACES, "preserve")
    return nodes


def twips(points: float) -> int:
    return round(points * 20)
