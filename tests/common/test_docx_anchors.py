from tailorbird_common.documents.docx_anchors import index_paragraphs, walk_paragraphs
from tests.parser.reading.support import paragraph, run, text_box, word


def test_offsets_lead_to_the_nodes_that_hold_the_characters():
    deleted, inserted = f"<w:del>{run('two')}</w:del>", f"<w:ins>{run('six')}</w:ins>"
    (found,) = walk_paragraphs(word(paragraph("Led ", deleted, inserted, " cooks")))
    assert found.text == "Led six cooks"
    assert [(piece.node.text, piece.start) for piece in found.pieces_between(5, 9)] == [
        ("six", 4),
        (" cooks", 7),
    ]


def test_a_text_box_is_walked_once_and_knows_its_copy():
    holder, boxed = walk_paragraphs(word(paragraph("Outside", text_box(0, 0, "Inside"))))
    (copy,) = boxed.copies
    assert (holder.text, boxed.text, copy.text) == ("Outside", "Inside", "Inside")
    assert copy.element is not boxed.element


def test_headers_have_keys_of_their_own():
    document = word(paragraph("Body"))
    document.sections[0].header.paragraphs[0].text = "Head"
    assert {key: each.text for key, each in index_paragraphs(document).items()} == {
        "document/0": "Body",
        "header1/0": "Head",
    }
