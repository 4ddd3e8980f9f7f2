"""Small real statement files, and reading one with no database."""

import io
from datetime import UTC, datetime

import pyzipper
from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from daykeeper.domain.ledger.statements import Options, open_statement, read_statement, unlocked
from daykeeper.language.wording import Localizer

NOW = datetime(2027, 6, 9, tzinfo=UTC)


def read(content, region="US", currency="USD", password="", allow_unbalanced=False, **options):
    statement = unlocked(open_statement("file", content if isinstance(content, bytes) else content.encode()), password)
    voice = Localizer("en", NOW, region)
    return read_statement(
        statement, voice, currency, Options(**options), remembered={}, allow_unbalanced=allow_unbalanced
    )


def sheets(**tables):
    book, file = Workbook(write_only=True), io.BytesIO()
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(members, password=None):
    file = io.BytesIO()
    encryption = pyzipper.WZ_AES if password else None
    with pyzipper.AESZipFile(file, "w", pyzipper.ZIP_DEFLATED, encryption=encryption) as archive:
        archive.setpassword(password and password.encode())
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def printed_table(*pages, password=None, ruled=False):
    """A PDF. Each page is a list of lines, with "|" between columns that stand 110 points apart."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = {NameObject("/F1"): DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})}
    for lines in pages:
        page, stream, drawn = writer.add_blank_page(600, 800), DecodedStreamObject(), []
        for row, line in enumerate(lines):
            for column, text in enumerate(line.split("|")):
                x, y = 30 + 110 * column, 750 - 14 * row
                drawn.append(f"BT /F1 9 Tf {x} {y} Td ({text}) Tj ET")
                drawn += [f"{x - 3} {y - 4} 110 14 re S"] if ruled and "|" in line else []
        stream.set_data("\n".join(drawn).encode())
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject(fonts)})
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()
