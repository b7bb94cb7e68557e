"""The two ways to change a document: outright, or as tracked changes that Word can reject."""

from datetime import UTC, datetime
from itertools import count, takewhile

from docx.document import Document

from tailorbird_common.documents.docx_anchors import Element, W, text_parts
from tailorbird_common.language.characters import printable
from tailorbird_rewriter.export.own_docx.text.runs import without_history
from tailorbird_rewriter.export.word.elements import (
    RANGE_EDGES,
    element,
    is_last,
    remove_all,
    set_alike,
    switch_bullet_off,
    without_identity,
)

_REVIEWER = "Suggested edit"
_ROOM_FOR_COMMENTS = 1000  # python-docx chooses comments' ids, and a revision's must differ.
_DELETED_TAGS = {f"{W}t": f"{W}delText", f"{W}instrText": f"{W}delInstrText"}
_WRAPPERS = (f"{W}hyperlink", f"{W}fldSimple", f"{W}ins")


class ChangeWriter:
    """Changes the document outright."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._parts = [part.element for part in text_parts(document)]
        ids = (id for part in self._parts for id in part.xpath("//@w:id | //wp:docPr/@id"))
        taken = (int(number) for number in ids if number.isdigit())
        self._ids = count(max(taken, default=0) + _ROOM_FOR_COMMENTS)

    def added(self, node: Element) -> None:
        """Call with a run, link, paragraph, row or table that was just put in."""

    def remove(self, node: Element) -> None:
        """Take out a run, a paragraph or a row."""
        parent = node.getparent()
        if node.tag == f"{W}p":
            # A bookmark or a comment may begin in one paragraph and end in another.
            for edge in list(node.iter(*RANGE_EDGES)):
                node.addprevious(edge)
        parent.remove(node)
        is_empty_table = parent.tag == f"{W}tbl" and next(parent.iter(f"{W}tr"), None) is None
        if is_empty_table or (parent.tag in _WRAPPERS and len(parent) == 0):
            self.remove(parent)

    def move(self, block: Element, after: Element, as_it_was: Element | None) -> None:
        """Put a block after another. `as_it_was` is its copy from before the edits, if any."""
        after.addnext(block)

    def unbullet(self, paragraph: Element) -> None:
        """Take the bullet off a paragraph that is now empty."""
        switch_bullet_off(paragraph)

    def renumber(self) -> None:
        """Call last. A split run or a copy repeats the ids of its revisions and its pictures."""
        for query, name in (("//*[@w:author][@w:id]", f"{W}id"), ("//wp:docPr", "id")):
            seen = set()
            for node in (node for part in self._parts for node in part.xpath(query)):
                if node.get(name) in seen:
                    node.set(name, str(next(self._ids)))
                seen.add(node.get(name))

    def holds(self, node: Element) -> bool:
        """Whether the node is still in the document."""
        return any(holder in self._parts for holder in node.iterancestors())

    def explain(self, reason: str, nodes: list[Element]) -> None:
        """Say why these nodes changed."""

    def finish(self) -> None:
        """Call once, after the last change."""


class TrackedChangeWriter(ChangeWriter):
    """Writes each change as a revision, and its reason as a comment."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._paragraph_marks: dict[Element, Element] = {}
        self._moved: set[Element] = set()

    def added(self, node: Element) -> None:
        self._mark("ins", node)

    def remove(self, node: Element) -> None:
        # LibreOffice misreads a deletion within an insertion, and the old place shows it anyway.
        if self._moved.isdisjoint((node, *node.iterancestors())):
            self._mark("del", node)
        else:
            super().remove(node)

    def move(self, block: Element, after: Element, as_it_was: Element | None) -> None:
        if as_it_was is None:
            after.addnext(block)
            return
        block.addprevious(as_it_was)
        self.remove(as_it_was)
        after.addnext(without_identity(block))
        # Text that the user had already struck out stays only in the old place.
        remove_all(each for each in block.iter(f"{W}del", f"{W}moveFrom") if len(each))
        self.added(block)
        self._moved.add(block)

    def unbullet(self, paragraph: Element) -> None:
        earlier = _settings_of(paragraph)
        super().unbullet(paragraph)
        self._note_settings(paragraph, earlier)

    def explain(self, reason: str, nodes: list[Element]) -> None:
        runs = [run for node in nodes for run in node.iter(f"{W}r")]
        if not reason or not runs:
            return
        comment = self._document.comments.add_comment(printable(reason), author=_REVIEWER)
        first, last = self._commentable(runs[0]), self._commentable(runs[-1])
        if first.getparent() is not last.getparent() or first in last.itersiblings():
            last = first
        first.addprevious(element("commentRangeStart", id=comment.comment_id))
        last.addnext(element("r", element("commentReference", id=comment.comment_id)))
        last.addnext(element("commentRangeEnd", id=comment.comment_id))

    def finish(self) -> None:
        """Word cannot add or take out the last paragraph mark of a cell, a box or the body.

        Where that one is marked, marking the one before it instead comes to the same.
        """
        marks = self._paragraph_marks
        for last in filter(is_last, marks):
            earlier = list(last.itersiblings(f"{W}p", f"{W}tbl", preceding=True))
            marked = [last, *takewhile(marks.__contains__, earlier)]
            hosts = earlier[: len(marked)]
            if len(hosts) < len(marked) or hosts[-1].tag != f"{W}p":
                continue
            if not all(set_alike(host, last) for host in hosts):
                if any(marks[paragraph].tag == f"{W}del" for paragraph in marked):
                    if marks[last].tag == f"{W}del":
                        self.unbullet(last)
                    continue
                self._note_settings(last, _settings_of(hosts[-1]))
            for paragraph, host in zip(marked, hosts, strict=True):
                _mark_properties(host).insert(0, marks[paragraph])

    def _note_settings(self, paragraph: Element, earlier: Element) -> None:
        """Record how the paragraph is to be set if the change is rejected."""
        if paragraph.pPr.find(f"{W}pPrChange") is None:
            paragraph.pPr.append(self._revision("pPrChange"))
            paragraph.pPr[-1].append(earlier)

    def _mark(self, kind: str, node: Element) -> None:
        """Mark the node as inserted or deleted, unless it is marked so already."""
        for row in node.iter(f"{W}tr"):
            if row.find(f"{W}trPr/{W}{kind}") is None:
                row.get_or_add_trPr().append(self._revision(kind))
        for paragraph in node.iter(f"{W}p"):
            properties = _mark_properties(paragraph)
            if properties.find(f"{W}{kind}") is None:
                mark = self._paragraph_marks[paragraph] = self._revision(kind)
                properties.insert(len(properties.findall(f"{W}ins")), mark)
        marked = (f"{W}del", f"{W}{kind}")
        for run in [run for run in node.iter(f"{W}r") if run.getparent().tag not in marked]:
            revision = self._revision(kind)
            run.addprevious(revision)
            revision.append(run)
            for text in run.iterchildren(*_DELETED_TAGS) if kind == "del" else ():
                text.tag = _DELETED_TAGS[text.tag]

    def _revision(self, kind: str) -> Element:
        return element(kind, id=next(self._ids), author=_REVIEWER, date=self._date)

    def _commentable(self, run: Element) -> Element:
        """The run's outermost wrapper or, where a comment cannot go, the nearest in the body.

        Word takes none in a text box or a page header, and LibreOffice garbles one in a floating
        table.
        """
        body = self._document.element.body
        if body not in run.iterancestors() or run.xpath("ancestor::w:tbl[w:tblPr/w:tblpPr]"):
            run = next(iter(body.xpath("w:p//w:r")), run)
        return run.xpath("ancestor-or-self::*[parent::w:p]")[0]


def _mark_properties(paragraph: Element) -> Element:
    """The run properties of the paragraph's own mark, where a revision of that mark is kept."""
    properties = paragraph.get_or_add_pPr()
    if properties.find(f"{W}rPr") is None:
        properties.insert_element_before(element("rPr"), "w:sectPr", "w:pPrChange")
    return properties.find(f"{W}rPr")


def _settings_of(paragraph: Element) -> Element:
    settings = without_history(paragraph.get_or_add_pPr())
    settings[:] = [node for node in settings if node.tag != f"{W}rPr"]
    return settings
