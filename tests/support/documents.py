"""Small real PDF and Word files."""

from io import BytesIO

from docx import Document
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F1"): DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})}
    for text in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        stream.set_data(f"BT /F1 11 Tf 50 750 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(file := BytesIO())
    return file.getvalue()


def docx(heading, *paragraphs, table=()):
    document = Document()
    document.add_heading(heading, 1)
    for text in paragraphs:
        document.add_paragraph(text)
    if table:
        for cell, text in zip(document.add_table(1, len(table)).rows[0].cells, table, strict=True):
            cell.text = text
    document.save(file := BytesIO())
    return file.getvalue()
