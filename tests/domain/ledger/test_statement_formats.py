"""CAMT, MT940, PDF and ZIP, and files that are none of them."""

import random

import pytest

from daykeeper.domain.core.refusals import Refusal, Unclear
from daykeeper.domain.ledger.statements import files, pdfs
from daykeeper.language.wording import Localizer
from daykeeper.tests.support.statement_files import NOW, printed_table, read, sheets, zipped

CSV = "Date,Text,Amount\n2027-05-01,Tea,-3.00\n"
MT940 = """:20:A
:25:NL00BANK0000000007
:28C:5/1
:60F:C270501CHF100,
:61:270503D7,5NMSCNONREF
:86:Bakery Roth
:62M:C270503CHF92,50
-
:20:B
:25:NL00BANK0000000007
:28C:5/2
:60M:C270503CHF92,50
:61:270503D7,5NMSCNONREF
:86:Bakery Roth
:61:270504RD7,50NMSCNONREF
:86:Bakery Roth
:61:270505RC2,NMSCNONREF
:86:Bank
:62F:C270505CHF90,50
-
"""


def camt(closing="88.00"):
    def balance(code, amount):
        money = f'<Amt Ccy="CHF">{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd>'
        return f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>{money}</Bal>"

    def entry(amount, side, status="BOOK", more=""):
        parties = "<Dbtr><Pty><Nm>Jürg</Nm></Pty></Dbtr><Cdtr><Pty><Nm>Roth</Nm></Pty></Cdtr>"
        return (
            f'<Ntry><Amt Ccy="CHF">{amount}</Amt><CdtDbtInd>{side}</CdtDbtInd>{more}<Sts><Cd>{status}</Cd></Sts>'
            "<BookgDt><DtTm>2027-05-03T10:00:00</DtTm></BookgDt>"
            f"<NtryDtls><TxDtls><RltdPties>{parties}</RltdPties></TxDtls></NtryDtls></Ntry>\n"
        )

    entries = entry("15.000", "DBIT") + entry(3, "CRDT", more="<RvslInd>true</RvslInd>") + entry(9, "DBIT", "PDNG")
    return (
        '<?xml version="1.0" encoding="UTF-8"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">'
        f"<BkToCstmrStmt><Stmt>{balance('OPBD', 100)}{balance('CLBD', closing)}\n{entries}"
        "</Stmt></BkToCstmrStmt></Document>"
    )


def rows(content, **options):
    return [f"{e.date:%m-%d} {e.kind} {e.amount} {e.currency} {e.note}" for e in read(content, **options).transactions]


def test_camt():
    assert rows(camt()) == ["05-03 expense 15.00 CHF Roth", "05-03 refund 3.00 CHF Jürg"]
    assert (read(camt()).skipped, read(camt()).remarks) == ([(4, "pending")], [])
    assert "8.00" in read(camt("80.00")).remarks[0].values["fault"]


def test_camt_reads_no_other_file(tmp_path):
    (tmp_path / "other").write_text("private")
    declared = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert rows(camt().replace("?>", declared).replace("Roth", "Roth&e;"))[0].endswith("Roth")


def test_mt940_keeps_equal_rows_of_two_pages_and_signs_reversals():
    found = read(MT940)
    assert rows(MT940)[1:] == [
        "05-03 expense 7.50 CHF Bakery Roth",
        "05-04 refund 7.50 CHF Bakery Roth",
        "05-05 expense 2.00 CHF Bank",
    ]
    assert (len({each.identity for each in found.transactions}), found.remarks) == (4, [])
    assert "closing balance" in read(MT940.replace("90,50", "91,50")).remarks[0].values["fault"]


HEADER = "Date|Details|Paid out|Paid in|Balance"
FIRST = [
    "Statement to 31 May 2027",
    "",
    HEADER,
    "1 May|Balance brought forward|||50.00",
    "3 May|Roth|4.00",
    "|Old Town",
]
SECOND = ["Page 2 of 2", "", HEADER, "|Kiosk|1.00||45.00", "9 May|Acme", "|May wages||900.00|945.00", "", "Thank you"]


def test_a_pdf_with_wrapped_rows_and_each_date_printed_once():
    assert rows(printed_table(FIRST, SECOND)) == [
        "05-03 expense 4.00 USD Roth Old Town",
        "05-03 expense 1.00 USD Kiosk",
        "05-09 income 900.00 USD Acme May wages",
    ]


def test_a_ruled_pdf_continues_on_a_page_with_no_headings():
    pages = [["Bank", "Date|Text|Amount", "2027-05-01|Roth|-4.00"], ["2027-05-02|Ola|-5.00", "2027-05-03|Al|-6.00"]]
    assert [each.split()[2] for each in rows(printed_table(*pages, ruled=True))] == ["4.00", "5.00", "6.00"]


def test_a_pdf_that_lists_money_in_and_out_apart():
    header = "Date|Description|Amount"
    page = ["May 2027", "Deposits and additions", header, "05/14|Acme|90.00", "Total deposits||90.00", ""]
    page += ["Electronic withdrawals", header, "05/15|Roth|4.00"]
    assert rows(printed_table(page)) == ["05-14 income 90.00 USD Acme", "05-15 expense 4.00 USD Roth"]


def test_a_pdf_that_does_not_add_up_is_asked_about():
    content = printed_table(FIRST, [each.replace("945", "995") for each in SECOND])
    with pytest.raises(Unclear) as asked:
        read(content)
    assert (asked.value.slot, len(rows(content, allow_unbalanced=True))) == ("unbalanced", 3)


@pytest.mark.parametrize(
    "content",
    [
        zipped({"账单/五月.csv": CSV.encode("utf-16"), "__MACOSX/._x": b"\0\5"}, "135790"),
        zipped({"may.xlsx": sheets(One=[line.split(",") for line in CSV.split()])}, "135790"),
        printed_table(CSV.replace(",", "|").split(), password="135790"),
    ],
    ids=["csv", "xlsx", "pdf"],
)
def test_a_password_is_asked_for(content):
    for password, key in (("", "password"), ("1", "wrong_password")):
        with pytest.raises(Unclear) as asked:
            read(content, password=password)
        assert (asked.value.slot, asked.value.key) == ("password", f"statement.{key}")
    assert rows(content, password="135790") == ["05-01 expense 3.00 USD Tea"]


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b"Rar!\x1a\x07\x01\x00", "formats.rar"),
        (b"SQLite format 3\0", "formats.database"),
        (zipped({"word/document.xml": "x"}), "formats.document"),
        (zipped({"META-INF/manifest.xml": "x"}), "formats.open_document"),
        (zipped({"a.zip": zipped({"a.csv": CSV})}), "formats.inner_zip"),
        (zipped({f"{n}.csv": CSV for n in range(51)}), "too_many_files"),
        ("<?xml version='1.0'?><Document><CstmrCdtTrfInitn/></Document>", "formats.xml"),
        ("<html><body>Please sign in</body></html>", "formats.web_page"),
        (printed_table([]), "formats.scan"),
        (printed_table(["Dear customer"]), "formats.pdf_without_table"),
        (printed_table(*[[]] * 201), "too_many_pages"),
        (camt()[:-60], "cut_off"),
        (MT940[:-25], "cut_off"),
    ],
    ids=range(13),
)
def test_what_cannot_be_read_is_named(content, key):
    with pytest.raises(Refusal) as refused:
        read(content)
    assert refused.value.key == f"statement.{key}"
    assert "file" in refused.value.worded(Localizer("zh", NOW))


def test_sizes_are_measured_before_parsing(monkeypatch):
    monkeypatch.setattr(files, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(pdfs, "MAX_UNPACKED_MEGABYTES", 0)
    for content in (zipped({"a.csv": " " * 2**21}, "1"), printed_table(FIRST)):
        with pytest.raises(Refusal, match="unpacks_too_large"):
            read(content)
    monkeypatch.setattr(files, "MAX_PARSED_MEGABYTES", 0)
    for content in (camt(), MT940, printed_table(FIRST)):
        with pytest.raises(Refusal, match=r"import\.too_large"):
            read(content)


@pytest.mark.parametrize(
    "sample", [camt().encode(), MT940.encode(), printed_table(FIRST, SECOND), zipped({"a.csv": CSV})], ids=range(4)
)
def test_damage_never_crashes(sample):
    chance = random.Random(1)
    for _ in range(40):
        content = bytearray(sample)
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.choice(b"\n<:,-9 \0")
        try:
            read(bytes(content))
        except Refusal as refusal:
            assert refusal.worded(Localizer("zh", NOW))
