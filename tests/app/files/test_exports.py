import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook

NOTES = ["午饭", "=1+1", "@SUM(A1)", "＝A1", "a;=1+1", 'say "hi" \\']


@pytest.fixture
def exported(ann):
    for note, kind in zip(NOTES, ["expense", "income", "refund", "transfer", "expense", "expense"], strict=True):
        ann.do("ledger_insert", amount="12.5", note=note, kind=kind)
    return lambda format: Path(ann.do("ledger_export", format=format)["path"])


def test_csv_keeps_chinese_and_runs_no_formula(exported):
    content = exported("csv").read_bytes()
    notes = [row["Note"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]
    assert content.startswith(b"\xef\xbb\xbf")
    assert notes == ["午饭", "'=1+1", "'@SUM(A1)", "'＝A1", "a;'=1+1", NOTES[-1]]


def test_xlsx_keeps_text_as_text(exported):
    rows = list(load_workbook(exported("xlsx")).active.iter_rows(min_row=2))
    assert [(row[2].value, row[5].value, row[5].data_type) for row in rows] == [(12.5, note, "s") for note in NOTES]


def test_bean_check_accepts_beancount(ann, bring, exported):
    base = {"amount": "5", "currency": "JPY", "date": "2027-01-01"}
    more = [{"account": "招行 卡", "tags": ["出差", "work"]}, {"kind": "transfer", "person": "小王", "loan": "lent"}]
    assert bring(ann, str({"format": 1, "ledger": [base | each for each in more]}).replace("'", '"')).ok
    checked = subprocess.run([Path(sys.executable).with_name("bean-check"), exported("beancount")], capture_output=True)
    assert (checked.returncode, checked.stdout, checked.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("export my ledger", "ledger.csv"),
        ("please export this month's expenses as Excel", "ledger.xlsx"),
        ("把本月的账单导出成beancount", "ledger.beancount"),
    ],
)
def test_exporting_by_chat(ann, exported, words, name):
    assert ann.say(words).endswith(name)


def test_a_spreadsheet_says_which_way_a_loan_went(ann):
    for action in ("lent", "borrowed"):
        ann.do("ledger_loan_insert", person="Tom", action=action, amount="20")
    text = Path(ann.do("ledger_export", format="csv")["path"]).read_text("utf-8-sig")
    assert [row["Category"] for row in csv.DictReader(io.StringIO(text))] == ["Lent to Tom", "Borrowed from Tom"]
