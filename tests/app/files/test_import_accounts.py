"""An import's account, its removal, its password and a model's mapping."""

import json
import logging

import pytest
from sqlalchemy import text

from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import fails, says
from daykeeper.tests.support.statement_files import printed_table, zipped

A, B, C = (f"2027-06-0{n},Shop {n},-{n}.00" for n in range(1, 4))


def bank(*rows, title=""):
    return "\n".join([title, "Date,Description,Amount", *rows])


def accounts(person):
    return [each["account"] for each in person.export()["ledger"]]


def test_the_account_is_remembered_for_a_layout_until_that_has_two(bob, bring):
    bring(bob, bank(A), account="Giro")
    assert "Account: Giro" in bring(bob, bank(B)).text
    assert bring(bob, bank(C), account="Gyro").question.slot == "account"
    assert bring(bob, bank(B), account="Jar").data["to_merge"] == 1  # An equal row of another account is no duplicate.
    assert [each.value for each in bring(bob, bank(C)).question.choices] == ["Giro", "Jar", "-"]
    assert accounts(bob) == ["Giro", "Giro"]


def test_a_card_number_finds_its_account_under_a_new_name(bob, bring):
    first, second = (f"Card number: 4000 1200 0000 {digits}" for digits in ("1111", "2222"))
    bring(bob, bank(A, title=first), account="Visa")
    assert bring(bob, bank(B, title=second)).question.slot == "account"
    bring(bob, bank(B, title=second), account="Amex")
    bob.do("ledger_account_update", account="Visa", name="Travel")
    bring(bob, bank(C, title=first))
    assert accounts(bob) == ["Travel", "Amex", "Travel"]


def test_a_running_balance_starts_an_account_and_then_checks_it(bob, bring):
    head = "Date,Description,Amount,Balance\n"
    assert "agrees" in bring(bob, f"{head}{B},97.00\n{A},99.00", account="Giro").text
    assert "a gap of $10.00" in bring(bob, f"{head}{C},84.00").text
    assert bob.do("ledger_account_list")[0]["amount"] == "94.00"


def test_importing_again_gives_earlier_rows_their_account(bob, bring):
    bring(bob, bank(A, B))
    assert "2 entries from an earlier import" in bring(bob, bank(A, B), account="Giro").text
    assert accounts(bob) == ["Giro", "Giro"]


def test_chat_asks_for_the_account_or_takes_it_from_the_caption(bob, block):
    bob.do("ledger_account_save", account="Giro", balance=0)
    assert "Which account" in bob.say([block(bank(A))])
    bob.say("giro")
    bob.say([{"type": "text", "text": "把这个导入到招行"}, block(bank(B))])
    assert accounts(bob) == ["Giro", "招行"]


def test_an_import_is_removed_whole_long_after_and_that_is_undone(bob, bring, clock):
    bob.do("ledger_insert", amount=1, note="tea", when="2027-06-01")
    typed = bob.export()["ledger"]
    bring(bob, bank(A, B), account="Giro")
    bob.say("merge")
    bring(bob, bank(B, C))
    clock.advance(days=30)
    heir = Person.new(bob.keeper)
    bring(heir, json.dumps(bob.export()))

    assert "#2  statement.csv · Giro" in heir.say("show my imports")
    assert "deletes 1 entry" in heir.say("remove the last import")
    heir.say("yes")
    assert heir.amounts() == ["1.00", "2.00"]  # The first file holds its other row too.
    heir.say("删除导入 1")
    heir.say("确认")
    assert (heir.export()["ledger"], heir.do("ledger_import_list")) == (typed, [])
    heir.say("undo")
    assert accounts(heir) == ["Giro", "Giro"]


def everything_stored(keeper):
    with keeper.database.transaction() as connection:
        query = "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname !~ '^(pg_|information)'"
        tables = connection.scalars(text(query)).all()
        return "".join(str(row) for table in tables for row in connection.execute(text(f"SELECT * FROM {table}")))


@pytest.mark.parametrize(
    ("locked", "answer"),
    [
        (zipped({"bill.csv": bank(A)}, "k93-hush"), "k93-hush"),
        (zipped({"bill.csv": bank(A)}, "k93-hush"), "解压密码是k93-hush"),
        (
            printed_table(["Date|Description|Amount", A.replace(",", "|")], password="k93-hush"),
            "the password is k93-hush.",
        ),
    ],
    ids=["zip", "zip in chinese", "pdf"],
)
def test_a_password_in_chat_opens_the_file_and_is_kept_nowhere(with_model, model, block, caplog, locked, answer):
    caplog.set_level(logging.DEBUG, "daykeeper")
    ann = with_model()
    ann.do("ledger_account_save", account="Giro", balance=0)
    assert "password" in ann.say([{"type": "text", "text": "import this"}, block(locked)])
    assert "doesn't open" in ann.say("k93-hushh")
    for _ in range(2):  # The second is a client's retry.
        assert "Giro" in ann.say(answer, id="m3")
    ann.say("1")
    assert (ann.amounts(), model.requests) == (["1.00"], [])
    assert "k93-hush" not in everything_stored(ann.keeper) + repr(ann.state) + caplog.text


def test_a_password_may_come_with_the_file_or_be_declined(bob, block):
    locked = block(zipped({"bill.csv": bank(A)}, "770431"))
    bob.say([locked])
    assert "password" not in bob.say("cancel")
    assert "1 imported" in bob.say([{"type": "text", "text": "password 770431"}, locked])
    assert "password 770431" not in everything_stored(bob.keeper)


FOREIGN = "Kirjaus,Saaja,Viite,Summa\n2027-06-01,Leipomo,4410.20,-3.50\n2027-06-02,Kioski,7781.10,-2.25"
MAPPED = '```json\n{"date_column": 1, "amount_column": 4, "note_column": 2, "spending": "negative"}\n```'


def test_a_models_mapping_is_shown_before_it_is_used_and_then_remembered(with_model, model, block, bring):
    ann = with_model()
    model.script(says(MAPPED))
    assert "Amount: Summa (column 4" in ann.say([{"type": "text", "text": "import this"}, block(FOREIGN)])
    assert ann.amounts() == []
    ann.say("1")
    assert bring(ann, FOREIGN.replace("06-0", "05-2")).ok
    assert bring(ann, bank(C)).ok
    assert (ann.amounts(), len(model.requests)) == (["3.50", "2.25", "3.50", "2.25", "3.00"], 1)


@pytest.mark.parametrize("answer", [fails(500), says("Import everything twice."), says('{"amount_column": 40}')])
def test_a_model_that_is_no_help_changes_nothing(with_model, model, bob, bring, answer):
    model.script(answer)
    with_it, without = bring(with_model(), FOREIGN), bring(bob, FOREIGN)
    assert (with_it.status, with_it.data) == (without.status, without.data)
    assert not with_it.question or with_it.question.slot != "mapping"


def test_an_entry_shows_its_picture(bob, bring, printed):
    bring(bob, printed("Corner Shop", "2027-06-08", "Milk\t4.00", "TOTAL\t$4.00"))
    bob.say("taxi 9")
    assert "Its picture is" in bob.say("show the receipt for #1")
    assert "no picture" in bob.say("show the receipt for the taxi")
