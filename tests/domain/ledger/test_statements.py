"""Reading statements, with no database."""

import io
import random
import zipfile
from datetime import date
from decimal import Decimal

import pytest
import xlwt
from openpyxl import Workbook

from daykeeper.domain.core.refusals import Refusal, Unclear
from daykeeper.domain.ledger.statements import workbooks
from daykeeper.language.wording import Localizer
from daykeeper.tests.support.statement_files import NOW, read


def rows(content, **options):
    return [f"{each.kind} {each.amount} {each.currency}" for each in read(content, **options).transactions]


WALLET = """某某钱包账单
收入：1笔 66.00元
交易时间,交易分类,交易对方,商品说明,收/支,金额,交易状态,交易订单号
2027-05-01 08:00:00,餐饮,包子铺,早饭,支出,8.50,交易成功,A1
2027-05-02 09:00:00,红包,小李,红包,收入,66.00,交易成功,A2
2027-05-03 10:00:00,理财,余额宝,转入,不计收支,500.00,交易成功,A3
2027-05-04 11:00:00,服饰,鞋店,跑鞋,支出,300.00,交易关闭,A4
2027-05-05 12:00:00,退款,鞋店,退款-跑鞋,不计收支,300.00,退款成功,A4_R1
2027-05-06 13:00:00,数码,电器行,耳机,支出,99.00,交易关闭,A5
2027-05-07 14:00:00,数码,电器行,充电器,支出,49.00,等待付款,A6
"""
WEB_WALLET = """交易号,交易创建时间,付款时间,商家,商品名称,金额（元）,收/支,交易状态,服务费,成功退款,资金状态
1,2027-05-01 08:00:00,2027-05-01 08:00:01,书店,小说,40.00,支出,交易成功,0.00,15.00,已支出
2,2027-05-02 08:00:00,,书店,退款-小说,15.00,,退款成功,0.00,0.00,已收入
3,2027-05-03 08:00:00,,余额宝,转入,100.00,,交易成功,0.00,0.00,资金转移
------------------
共3笔记录
"""
OFX = """OFXHEADER:100

<OFX><CCSTMTRS><CURDEF>CAD<CCACCTFROM><ACCTID>77</CCACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20270501120000[-5:EST]<TRNAMT>-12,50<FITID>1<NAME>Fish &amp; chips</STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20270502<TRNAMT>4<FITID>2<NAME>Shoe shop</STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20270503<TRNAMT>90<FITID>3<NAME>Online payment</STMTTRN>
</BANKTRANLIST></CCSTMTRS></OFX>"""
QIF = "!Type:Bank\nD5/ 1'27\nT-1,200.00\nPLandlord\n^\nD5/13'27\nT-50\nL[Savings]\n^\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            WALLET.encode("gbk"),
            "expense 8.50 CNY|income 66.00 CNY|transfer 500.00 CNY|expense 300.00 CNY|refund 300.00 CNY",
        ),
        (WEB_WALLET, "expense 40.00 CNY|refund 15.00 CNY|transfer 100.00 CNY"),
        (OFX, "expense 12.50 CAD|refund 4.00 CAD|transfer 90.00 CAD"),
        (
            "Date,Text,Card no,Amount\n5/20/27,a,1,9\n5/21/27,b,1,4\n5/22/27,b,1,-4",
            "expense 9.00 USD|expense 4.00 USD|refund 4.00 USD",
        ),
        (
            "Date,Text,Amount\n5/20/27,Payment to Acme card,-9\n5/21/27,Payroll autopay,90",
            "transfer 9.00 USD|income 90.00 USD",
        ),
        (QIF, "expense 1200.00 USD|transfer 50.00 USD"),
        (
            "Date,Text,Amount\n5/20/27,Acme,30\n5/21/27,Zed,9\n5/22/27,THANK YOU FOR YOUR PAYMENT,-39",
            "expense 30.00 USD|expense 9.00 USD|transfer 39.00 USD",
        ),
        ("Date,Text,Amount\n5/20/27,Acme,30.00\n5/21/27,Acme refund,9.00 CR", "expense 30.00 USD|refund 9.00 USD"),
        (
            "Date,Text,Paid out,Paid in\n5/20/27,a,30,\n5/21/27,b,,(0)\n5/22/27,c,,7\nTotal,,30,7",
            "expense 30.00 USD|income 7.00 USD",
        ),
        (
            "Datum;Naam;Af Bij;Bedrag (EUR)\n20270520;a;Af;1.030,10\n20270521;b;Bij;2,00",
            "expense 1030.10 EUR|income 2.00 EUR",
        ),
        ("2027-05-20,Acme,-30.00,970.00\n2027-05-21,Zed,5.00,975.00", "expense 30.00 USD|income 5.00 USD"),
        (
            "Date,Text,Amount,Balance\n5/20/27,ATM,30,70\n5/21/27,b,5,75\n5/22/27,c,8,67",
            "expense 30.00 USD|income 5.00 USD|expense 8.00 USD",
        ),
        ("Date,Text,Original amount,Billed amount,Billed currency\n5/20/27,a,-900,-5.10,GBP", "expense 5.10 GBP"),
        ("Дата;Описание;Сумма;Валюта\n20.05.2027;Чай;-1 200,00;RUB".encode("cp1251"), "expense 1200.00 RUB"),
        (
            "日期,摘要,支出,存入\n2027/05/20,午餐,120,\n2027/05/21,薪資,,900".encode("big5"),
            "expense 120.00 USD|income 900.00 USD",
        ),
        ("<html><table><tr><th>Date<th>Amount<tr><td>20 May 2027<td>−€3.20</table>", "expense 3.20 EUR"),
    ],
    ids=range(16),
)
def test_layouts(content, expected):
    assert rows(content) == expected.split("|")


def test_rows_that_did_not_happen_are_accounted_for():
    assert read(WALLET).skipped == [(9, "closed"), (10, "pending")]


def workbook(table, old):
    file = io.BytesIO()
    book = xlwt.Workbook() if old else Workbook()
    sheet = book.add_sheet("One") if old else book.active
    for row, cells in enumerate(table):
        for column, value in enumerate(cells):
            if not old:
                sheet.cell(row + 1, column + 1, value)
            else:
                style = xlwt.easyxf(num_format_str="D/M/YY" if isinstance(value, date) else "General")
                sheet.write(row, column, value, style)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("old", [False, True])
def test_workbooks_keep_their_dates_and_numbers(old):
    [row] = read(workbook([["Account"], ["Date", "Amount"], [date(2027, 4, 3), -(0.1 + 0.2)]], old)).transactions
    assert (row.date, row.amount) == (date(2027, 4, 3), Decimal("0.30"))


@pytest.mark.parametrize("seed", range(25))
def test_any_way_of_saving_reads_the_same(seed):
    chance = random.Random(seed)
    truth = [(date(2027, 5, day), Decimal(chance.randint(1, 500_000)) / 100) for day in (2, 13, 28)]
    separator, marks = chance.choice(",;\t|"), str.maketrans(",.", chance.choice([",.", ".,", " ,", "'."]))
    spelling = chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d"])
    minus = chance.choice(["-{}", "({})", "{}-", "−{}", "-${}"])
    table = [[day.strftime(spelling), "Café", minus.format(f"{n:,.2f}".translate(marks))] for day, n in truth]
    top = chance.choice([[], [["DATE", "PAYEE", "AMOUNT"]], [["My account"], [], ["date", "payee", "amount"]]])
    text = chance.choice(["\n", "\r\n", "\r"]).join(separator.join(f'"{c}"' for c in row) for row in top + table)
    found = read(text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))).transactions
    assert [(each.date, each.amount, each.kind, each.note) for each in found] == [
        (*x, "expense", "Café") for x in truth
    ]


@pytest.mark.parametrize(("region", "day"), [("US", date(2027, 3, 4)), ("GB", date(2027, 4, 3))])
def test_the_region_settles_an_open_date_and_says_so(region, day):
    reading = read("Date,Amount\n03/04/2027,-1", region)
    assert (reading.transactions[0].date, reading.remarks[-1].key) == (day, "statement.by_region")


@pytest.mark.parametrize(
    ("content", "slot"),
    [
        ("Date,Text,Amount\n2027-05-01,Acme,30", "spending"),
        ("Date;Amount\n2027-05-01;-1.234", "decimal"),
        ("2027-05-01,Acme,3.10,7.25\n2027-05-02,Zed,4.20,1.15", "amount_column"),
        ("Date,Amount\n2027-05-01,-1\n2027-05-02,-2\n2027-05-03,-1O.5", "unreadable"),
        ("Date,Amount,Currency\n2027-05-01,-$1,GBP", "unreadable"),
        ("Date,Amount\n2027-05-01,-1\n2027-02-30,-2", "unreadable"),
        ("Date,Amount\n13/05/2027,-1\n05/13/2027,-2", "unreadable"),
        ("Date,Amount,Text\n2027-05-01,-1.50,a\n2027-05-02,-1,200.00,b", "unreadable"),
    ],
)
def test_what_is_open_is_asked(content, slot):
    with pytest.raises(Unclear) as asked:
        read(content)
    assert asked.value.slot == slot


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (OFX[:-30], "cut_off"),
        (QIF[:-3], "cut_off"),
        ('Date,Text,Amount\n2027-05-01,"a,-1\n2027-05-02,b,-2\n', "open_quote"),
        ("Date,Amount\n", "no_rows"),
        (b"%PDF-1.7", "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "damaged"),
        (bytes(range(256)), "unknown_format"),
    ],
    ids=range(8),
)
def test_broken_files_are_refused(content, key):
    with pytest.raises(Refusal) as refused:
        read(content)
    assert refused.value.key == f"statement.{key}"


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MEGABYTES", 1)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2**21)
    with pytest.raises(Refusal, match="unpacks_too_large"):
        read(file.getvalue())


@pytest.mark.parametrize("sample", [WALLET, WEB_WALLET, OFX, QIF], ids=range(4))
def test_damage_never_crashes(sample):
    chance = random.Random(1)
    for _ in range(60):
        content = list(sample)
        for _ in range(4):
            at = chance.randrange(len(content))
            content[at : at + chance.randint(0, 9)] = chance.choice([*'\n",;<-.9²\0', ""])
        try:
            read("".join(content))
        except Refusal as refusal:
            assert refusal.worded(Localizer("zh", NOW))
