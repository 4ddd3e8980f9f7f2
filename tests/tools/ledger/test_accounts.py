"""Accounts that reconcile. It is Wednesday 9 June 2027."""

import json

import pytest

from daykeeper.tests.support.person import SHANGHAI, Person

STORIES = {
    "a gap is shown, looked for and adjusted": """
        my checking balance is 900 => checking CN¥900.00
        lunch 12 with chekcing => Which did you mean?
        yes => checking balance: CN¥888.00
        taxi 30 => Recorded
        checking is actually 858 => holds CN¥30.00 less than expected
        find it => if it went through checking: #2
        bank says 850, what's the difference? => No one entry explains it
        adjust => checking balance: CN¥850.00
        show my checking register => Balance adjustment · -CN¥38.00 → CN¥850.00
        how much did i spend this month => CN¥42.00
        undo => removed
        checking balance is 888 => agrees
    """,
    "a transfer never moves one side unasked": """
        建行卡里还有3000 支付宝余额200 微信零钱50 => 微信零钱 ¥50.00
        支付宝转到平安100 => 还没有「平安」这个账户
        新建 => 平安余额 ¥100.00
        转了500到支付宝 => 是从哪个账户转出的
        建行卡 => 建行卡余额 ¥2,500.00
        取了200现金 => 新建账户「现金」
        算了 => 算了
        支付宝实际余额是580 帮我对一下 => 实际少了 ¥20.00
        调整 => 支付宝余额 ¥580.00
        支付宝对账单 => -¥20.00 → ¥580.00
    """,
    "names, cards and the default": """
        my checking balance is 900 => checking
        i owe 100 on my visa => visa
        my visa ends in 4421 => visa · card 4421
        make checking my default account => checking · default
        rename checking to Main => Main · default
        coffee 5 => Main balance: CN¥895.00
        moved 40 to visa => Main → visa
        borrowed 25 from Tom => You owe Tom
        what do i owe => In all you owe CN¥85.00
        现金余额80 => 现金
        把现金合并到Main => Main余额 ¥935.00
        招行卡余额10 => 已记下余额
        招行信用卡欠30 => 已记下余额
        退款12到信用卡了 => 招行信用卡余额 -¥18.00
        moved 20 to my Ally account => Set up “Ally”
        停用visa => 已停用
        各账户余额 => Main余额 ¥935.00
    """,
    "two currencies": """
        招行信用卡欠100 => 招行信用卡
        寿司 8800日元 信用卡 => -JP¥8,800
        寿司那笔入账是425.6人民币 => 招行信用卡余额 -¥525.60
        my savings balance is 1000 => savings
        euro account balance is 10 EUR => €10.00
        moved 400 from savings to euro => How much arrived in euro
        50 => euro balance: €60.00
        museum 20 EUR from savings, billed as 161 => savings balance: CN¥439.00
    """,
    "a prepaid card counts once": """
        理发卡充了1000 今天剪头用了68 => 暂未计入
        好 => 理发卡余额 ¥932.00
        剪头68 刷理发卡 => 理发卡余额 ¥864.00
        理发卡充了100 => 理发卡余额 ¥964.00
        topped up my bakery card 50 => Recorded
        bread 5 with my bakery card => isn't counted yet
        yes => bakery card balance: CN¥45.00
        how much did i spend this month => CN¥141.00
    """,
}


@pytest.mark.parametrize("story", STORIES)
def test_a_story_needs_no_model(ann, story):
    for line in STORIES[story].strip().splitlines():
        message, expected = line.strip().split(" => ")
        assert expected in ann.say(message), message


def held(person):
    return {each["account"]: each["amount"] for each in person.do("ledger_account_list")}


def books(person):
    exported = person.export()
    return [[row | {"id": 0} for row in exported[part]] for part in ("ledger", "accounts", "recurring_entries")]


def test_a_transfer_moves_both_sides_whenever_their_balances_were_given(ann, clock):
    ann.do("ledger_account_save", account="Giro", balance=1000)
    clock.advance(days=5)
    ann.do("ledger_account_save", account="Jar", balance=500)
    ann.do("ledger_account_save", account="Giro", balance=1000)
    moved = ann.do("ledger_insert", amount=100, kind="transfer", account="giro", to_account="jar", when="2027-06-10")
    assert held(ann) == {"Giro": "900.00", "Jar": "600.00"}
    ann.do("ledger_delete", ids=moved["id"])
    assert held(ann) == {"Giro": "1000.00", "Jar": "500.00"}


def test_a_register_runs_backwards_from_the_balance_too(ann):
    ann.do("ledger_account_save", account="Giro", balance=100)
    for amount, kind, when in ((30, "expense", "2027-06-01"), (5, "refund", "2027-06-02"), (20, "expense", "")):
        ann.do("ledger_insert", amount=amount, kind=kind, when=when, account="Giro")
    lines = [(each["amount"], each["balance"]) for each in ann.do("ledger_account_register")]
    assert lines == [("-30.00", "95.00"), ("5.00", "100.00"), ("-20.00", "80.00")]


def test_a_program_is_asked_about_a_name_and_told_of_a_gap(ann):
    ann.do("ledger_account_save", account="Checking", balance=100)
    assert ann.call("ledger_account_save", account="Chekcing", balance=5).question.slot == "account"
    move = {"amount": 10, "kind": "transfer", "account": "checking"}
    asked = ann.call("ledger_insert", **move, to_account="Broker").question
    assert ([each.value for each in asked.choices], ann.amounts()) == (["+Broker", "-"], [])
    ann.do("ledger_insert", **move, to_account="+Broker")
    assert "CN¥15.00 more than expected" in ann.call("ledger_account_save", account="checking", balance=105).text
    assert held(ann) == {"Checking": "105.00", "Broker": "10.00"}


def test_a_cards_digits_are_asked_about_once(ann):
    ann.do("ledger_account_save", account="招行信用卡", balance=0)
    ann.do("ledger_account_save", account="中信信用卡", balance=0)
    notice = "您尾号3321的卡于06月09日08:22消费人民币{}元，商户：盒马鲜生。"
    assert "是哪个" in ann.say(notice.format("268.00"))
    ann.say("1")
    assert "招行信用卡余额 -¥300.00" in ann.say(notice.format("32.00"))


def test_renaming_merging_and_closing_keep_the_money_and_are_undone_exactly(ann, clock, tmp_path):
    ann.do("ledger_account_save", account="Old", balance=100)
    ann.do("ledger_insert", amount="1 USD", billed=7, account="Old")
    clock.advance(days=2)
    ann.do("ledger_account_save", account="New", balance=50)
    ann.do("ledger_insert", amount=20, kind="transfer", account="Old", to_account="New")
    ann.do("ledger_recurring_insert", amount=5, note="gym", when="every monday", account="Old")
    states = [books(ann)]
    assert ann.call("ledger_account_update", account="Old", name="new").code == "account.exists"
    assert ann.call("ledger_account_delete", account="Old").code == "account.still_recurs"

    ann.do("ledger_account_update", account="Old", name="Giro", digits="1234", default=True)
    assert held(ann) == {"Giro": "73.00", "New": "70.00"}
    states.append(books(ann))
    ann.do("ledger_account_merge", account="1234", into="New")
    assert held(ann) == {"New": "143.00"}
    assert ann.export()["recurring_entries"][0]["account"] == "New"

    (file := tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    heir = Person.new(ann.keeper, timezone=SHANGHAI)
    assert ann.keeper.import_file(heir.id, file).ok
    assert books(heir) == books(ann)
    for state in reversed(states):
        ann.do("undo")
        assert books(ann) == state


def test_a_closed_account_is_asked_about_and_keeps_its_register(ann):
    ann.do("ledger_account_save", account="Visa", balance=0)
    ann.do("ledger_insert", amount=9, account="Visa")
    assert "-CN¥9.00" in ann.call("ledger_account_delete", account="Visa").text
    assert (held(ann), len(ann.do("ledger_account_register", account="Visa"))) == ({}, 1)
    [reopen, _] = ann.call("ledger_insert", amount=1, account="Visa").question.choices
    ann.do("ledger_insert", amount=1, account=reopen.value)
    assert held(ann) == {"Visa": "-10.00"}
