import zipfile
from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfWriter

from tailorbird.errors import Reason, TailorbirdError
from tests.parser.reading.support import paragraph, pdf, put, read, saved, texts, word

PAGE = put(50, 100, "Ana Tester")


def zipped(members):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def encrypted(password):
    writer, buffer = PdfWriter(clone_from=BytesIO(pdf(PAGE))), BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(buffer)
    return buffer.getvalue()


def with_a_hole():
    content = pdf(PAGE, PAGE)
    return content[: content.index(b"7 0 obj")] + content[content.index(b"xref") :]


REFUSALS = {
    "empty": (lambda: b"", Reason.FILE_EMPTY, "is empty"),
    "white space": (lambda: b" \n\n", Reason.FILE_EMPTY, "is blank"),
    "blank PDF": (lambda: pdf(""), Reason.FILE_EMPTY, "no readable text"),
    "blank DOCX": (lambda: saved(word()), Reason.FILE_EMPTY, "is blank"),
    "bytes": (lambda: b"a" * (20 * 2**20 + 1), Reason.FILE_TOO_LARGE, "20 MB"),
    "characters": (lambda: b"word " * 100_000, Reason.FILE_TOO_LARGE, "400,000 characters"),
    "pages": (lambda: pdf(*[PAGE] * 51), Reason.FILE_TOO_LARGE, "51 pages"),
    "unzipped": (lambda: zipped({"word/a": bytes(201 * 2**20)}), Reason.FILE_TOO_LARGE, "200 MB"),
    "pixels": (
        lambda: saved(Image.new("1", (8000, 7000)), "PNG"),
        Reason.FILE_TOO_LARGE,
        "50 mega",
    ),
    "pixels in a PDF": (lambda: pdf("/Photo Do", side=8000), Reason.FILE_TOO_LARGE, "50 mega"),
    "password": (lambda: encrypted("secret"), Reason.FILE_PROTECTED, "password"),
    "cut PDF": (lambda: pdf(PAGE, PAGE)[:-300], Reason.FILE_UNREADABLE, "truncated PDF"),
    "a lost page": (with_a_hole, Reason.FILE_UNREADABLE, "damaged"),
    "cut DOCX": (lambda: saved(word())[:9000], Reason.FILE_UNREADABLE, "truncated DOCX"),
    "cut PNG": (
        lambda: saved(Image.effect_noise((99, 99), 9), "PNG")[:999],
        Reason.FILE_UNREADABLE,
        "picture",
    ),
    "cut JSON": (lambda: b'{"basics":\n{', Reason.FILE_UNREADABLE, "JSON at line 2"),
    "doc": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), Reason.FILE_UNSUPPORTED, "save it as DOCX"),
    "rtf": (lambda: rb"{\rtf1 Ana}", Reason.FILE_UNSUPPORTED, "save it as DOCX"),
    "Pages": (lambda: zipped({"Index/Document.iwa": ""}), Reason.FILE_UNSUPPORTED, "Export To"),
    "a program": (lambda: bytes(range(256)) * 9, Reason.FILE_UNSUPPORTED, "not a document"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(case):
    make, reason, cause = REFUSALS[case]
    with pytest.raises(TailorbirdError, match=rf"^my cv\.x .*{cause}") as refusal:
        read(make(), name="my cv.x")
    assert refusal.value.reason is reason


def test_a_pdf_that_is_only_restricted_against_editing_is_read():
    assert texts(encrypted("")) == ["Ana Tester"]


def test_a_pdf_whose_table_of_contents_is_merely_wrong_is_read():
    assert texts(pdf(PAGE).replace(b"1 0 obj", b"% a note\n1 0 obj")) == ["Ana Tester"]


def test_a_docx_cannot_pull_in_another_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("not for the resume")
    archive = zipfile.ZipFile(BytesIO(saved(word(paragraph("Ana MARK")))))
    members = {name: archive.read(name) for name in archive.namelist()}
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]><w:document'.encode()
    body = members["word/document.xml"].replace(b"<w:document", entity).replace(b"MARK", b"&e;")
    assert texts(zipped(members | {"word/document.xml": body})) == ["Ana"]
