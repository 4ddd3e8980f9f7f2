"""Bringing a whole ledger from another app, or from Daykeeper's own spreadsheets."""

import json
from pathlib import Path

import pytest

from daykeeper.tests.support.person import Person
from daykeeper.tests.support.statement_files import zipped

HEADER = "Account,Date,Payee,Category,Memo,Outflow,Inflow,Tags"
BEES = 'giro,2027-06-01,Ola,Beekeeping,frames,12.00,,"Hobby, spring fair"'
DINNER = "giro,2027-06-02,Shell,Restaurants,,8.00,,"
OUT, IN = "giro,2027-06-03,Transfer : Jar,,,50.00,,", "Jar,2027-06-03,Transfer : giro,,,,50.00,"
ODD = "Date,Type,Note,Amount\n2027-06-01,Expense,a,1\n2027-06-02,Claim,b,2\n2027-06-03,垫付,c,3"
SHARED = "Date,Description,Category,Cost,Currency,Jo Ng,Mia\n2027-06-01,Cabin,Hotel,300.00,USD,150.00,-150.00"
FIELDS = ("kind", "amount", "currency", "date", "category", "note", "merchant", "tags", "account", "to_account")


def budget(*rows):
    return "\n".join([HEADER, *rows])


def ledger(person, *fields):
    return [tuple(each.get(name) or "" for name in fields) for each in person.export()["ledger"]]


def test_categories_accounts_and_tags_come_along_and_go_with_undo(bob, bring):
    bob.do("ledger_account_save", account="Giro", balance="100")
    before = bob.export()
    assert "New categories from the file: Beekeeping." in bring(bob, budget(BEES, DINNER, OUT, IN)).text
    assert ledger(bob, "kind", "category", "account", "to_account", "tags") == [
        ("expense", "Beekeeping", "Giro", "", ["hobby", "spring fair"]),
        ("expense", "food", "Giro", "", ""),
        ("transfer", "other", "Giro", "Jar", ""),
    ]
    bob.do("undo")
    assert bob.export() == before


@pytest.mark.parametrize("files", [([OUT], [IN]), ([IN], [OUT, IN]), ([OUT, IN], [IN])])
def test_a_transfer_is_recorded_once_whichever_side_comes_first(bob, bring, files):
    for rows in files:
        bring(bob, budget(DINNER, *rows))
    assert ledger(bob, "amount", "account", "to_account") == [("8.00", "giro", ""), ("50.00", "giro", "Jar")]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("greeting", ["hello", "你好"])
def test_the_ledgers_own_export_comes_back(bob, bring, format, greeting):
    rows = [
        {"note": "credit card payment", "category": "Restaurants", "tags": ["work", "出差"], "account": "1234"},
        {"note": "Opening balance", "merchant": "Ola", "category": "other", "currency": "JPY"},
        {"note": "a;=1+1", "category": "food"},
        {"kind": "income", "note": "refund of a deposit", "category": "other"},
        {"kind": "refund", "note": "=lamp", "category": "shopping"},
        {"kind": "transfer", "category": "other", "account": "1234", "to_account": "5678"},
        {"kind": "transfer", "category": "other", "to_account": "5678", "amount": "6"},
        *(
            {"kind": "transfer", "category": "other", "person": "小王", "loan": loan, "account": "1234"}
            for loan in ("lent", "borrowed", "collected", "repaid")
        ),
    ]
    bob.do("ledger_category_save", name="Restaurants")
    base = {"amount": "5", "currency": "USD", "date": "2027-06-01"}
    assert bring(bob, json.dumps({"format": 1, "ledger": [base | each for each in rows]})).ok
    bob.say(greeting)
    content = Path(bob.do("ledger_export", format=format)["path"]).read_bytes()
    heir = Person.new(bob.keeper)
    assert bring(heir, content).data["imported"] == len(rows)
    assert ledger(heir, *FIELDS, "person", "loan") == ledger(bob, *FIELDS, "person", "loan")
    assert bring(heir, content).data["duplicates"] == len(rows)
    assert bring(bob, content).data["imported"] == 0


@pytest.mark.parametrize("answers", [("refund", "leave out"), ("3", "5")])
def test_unknown_types_are_answered_in_chat_and_remembered(bob, block, bring, answers):
    assert "“Claim”" in bob.say([block(ODD)])
    assert "“垫付”" in bob.say(answers[0])
    assert "2 imported, 1 skipped" in bob.say(answers[1])
    assert bring(bob, ODD + "\n2027-06-04,Gift,d,4", kinds="Gift=income").data["imported"] == 1
    assert bring(bob, ODD + "\n2027-06-05,Gift,e,5\n2027-06-05,Claim,f,6").data["imported"] == 2
    assert [kind for kind, _ in ledger(bob, "kind", "amount")] == ["expense", "refund", "income", "income", "refund"]


def test_a_shared_bill_asks_who_the_user_is_in_chat(bob, block):
    assert "Which of these are you?" in bob.say([block(SHARED)])
    assert "1 row: 2 imported" in bob.say("Mia")
    assert ledger(bob, "kind", "amount", "person") == [("expense", "150.00", ""), ("transfer", "150.00", "Jo Ng")]


def test_a_password_opens_an_attachment(bob, block):
    assert "password" in bob.say([block(zipped({"a.csv": budget(DINNER)}, "135790"), "a.zip")])
    assert bob.do("import_attachment", password="135790")["imported"] == 1
