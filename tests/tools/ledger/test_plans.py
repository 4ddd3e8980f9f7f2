"""Bills, instalments, budgets and goals. It is Wednesday 9 June 2027."""

import pytest


@pytest.fixture
def ann(ann):
    yield ann
    # Later tests share the database, and move their own clocks.
    for rule in ann.do("ledger_recurring_list"):
        ann.do("ledger_recurring_delete", ids=rule["id"])


def on(person, clock, moment):
    clock.set(moment)
    person.keeper.deliver_due()


def booked(person):
    return [(each["date"], each["note"], each["amount"]) for each in person.export()["ledger"]]


def told(person):
    return [text for text, _, _ in person.notifications()]


def left(person, period=""):
    return [each["left"] for each in person.do("ledger_budget_list", period=period)]


def test_a_price_changes_from_now_or_from_a_later_month(ann, clock):
    ann.say("spotify 12 on the 14th of every month")
    on(ann, clock, "2027-06-20T10:00")
    ann.say("spotify went up to 13")
    ann.say("spotify goes up to 15 from august")
    on(ann, clock, "2027-08-20T10:00")
    assert ann.amounts() == ["12.00", "13.00", "15.00"]
    assert "stopped" in ann.say("I cancelled spotify")
    on(ann, clock, "2027-09-20T10:00")
    assert len(ann.amounts()) == 3


def test_a_bill_warns_ahead_once_each_time(ann, clock, new_keeper):
    ann.say("每月15号房租3000")
    ann.say("房租提前两天提醒我")
    for moment in ("2027-06-12T23:00", "2027-06-13T08:00"):
        on(ann, clock, moment)
    assert told(ann) == []
    for moment in ("2027-06-13T09:00", "2027-06-14T09:00", "2027-07-13T12:00"):
        on(ann, clock, moment)
        new_keeper().deliver_due()
    assert told(ann) == [f"即将到期：{day} · 房租 ¥3,000.00" for day in ("6月15日", "7月15日")]
    ann.say("房租不用提前提醒")
    on(ann, clock, "2027-08-13T12:00")
    assert len(told(ann)) == 2


def test_a_card_is_due_with_what_is_owed_on_it(ann, clock):
    ann.say("i owe 600 on my visa")
    ann.say("my visa's due date is the 31st")
    assert ann.say("which bills are due this month").endswith("Jun 30 · visa CN¥600.00 · Card payment")
    on(ann, clock, "2027-06-27T10:00")
    assert told(ann) == ["Coming up: Jun 30 · visa CN¥600.00 · Card payment"]
    ann.do("ledger_insert", amount=600, kind="transfer", to_account="visa")
    assert ann.do("ledger_recurring_list", show="due") == []
    ann.say("visa还款日改成5号")
    assert ann.export()["accounts"][0]["due_day"] == 5


def test_instalments_come_to_the_price_and_are_undone_together(ann, clock):
    clock.set("2027-01-31T10:00")
    ann.say("手机1000分3期")
    ann.say("撤销")
    assert (booked(ann), ann.do("ledger_recurring_list")) == ([], [])
    ann.say("laptop 1000")
    ann.say("spread it over 3 months")
    assert ann.call("ledger_recurring_update", amount=5).code == "recurring.instalments_fixed"
    on(ann, clock, "2027-06-01T10:00")
    assert booked(ann) == [
        ("2027-01-31", "laptop 1/3", "333.33"),
        ("2027-02-28", "laptop 2/3", "333.33"),
        ("2027-03-31", "laptop 3/3", "333.34"),
    ]


def test_a_budget_for_one_month_stands_in_for_the_usual_one(ann):
    ann.say("food budget 300 a month")
    ann.say("make my food budget 500 for july")
    ann.say("这个月餐饮预算改成200")
    assert [left(ann, month) for month in ("", "July", "August")] == [["200.00"], ["500.00"], ["300.00"]]
    ann.say("delete the food budget for july")
    assert left(ann, "July") == ["300.00"]


def test_what_is_left_rolls_over_and_a_new_amount_leaves_the_past_alone(ann, clock, tmp_path):
    ann.say("food budget 300 a month")
    ann.say("roll over my food budget")
    ann.do("ledger_insert", amount=100, note="lunch")
    clock.set("2027-07-10T10:00")
    assert left(ann) == ["500.00"]
    ann.do("ledger_budget_save", amount=1000, category="food")
    assert left(ann) == ["1200.00"]
    assert "Heads up" not in ann.call("ledger_insert", amount=900, note="dinner").text
    assert "CN¥100.00 over" in ann.call("ledger_insert", amount=400, note="dinner").text
    clock.set("2027-09-10T10:00")
    assert left(ann) == ["2000.00"]
    twin = ann.moved_to_new_user(tmp_path)
    assert left(twin) == ["2000.00"]


def test_a_budget_warns_of_an_import_and_of_a_recurring_entry(ann, clock, tmp_path):
    ann.do("ledger_budget_save", amount=100)
    (file := tmp_path / "bank.csv").write_text(
        "Date,Description,Amount\n2027-01-02,CAB,-95.00\n2027-06-02,CAFE,-85.00\n"
    )
    assert ann.keeper.import_file(ann.id, file).text.count("Heads up") == 1
    ann.do("ledger_recurring_insert", amount=30, note="gym", when="monthly on the 12th")
    for moment in ("2027-06-12T08:00", "2027-06-13T08:00"):
        on(ann, clock, moment)
    assert told(ann) == ["Heads up: Overall budget · June 2027: CN¥115.00 of CN¥100.00 used (115%), CN¥15.00 over"]


def test_a_goal_says_what_a_month_it_needs(ann, clock, tmp_path):
    assert "CN¥1,000.00 a month for 7 months" in ann.say("how much should I save each month to reach 7000 by december?")
    assert ann.do("ledger_goal_list") == []
    ann.say("I'd like to save 7000 for a bike by december")
    ann.say("put 1000 towards the bike")
    clock.set("2027-09-09T10:00")
    assert "CN¥1,500.00 a month for 4 months" in ann.say("how is my bike goal going?")
    ann.do("ledger_account_save", account="Pot", balance=7000)
    assert "reached it" in ann.call("ledger_goal_save", name="bike", account="pot").text
    assert ann.call("ledger_goal_save", add=5).code == "goal.follows"
    assert ann.call("ledger_goal_save", amount=5, by="2020-01-01").code == "goal.past"
    twin = ann.moved_to_new_user(tmp_path)
    assert twin.do("ledger_goal_list") == ann.do("ledger_goal_list")
    ann.say("删除存钱目标")
    assert ann.do("ledger_goal_list") == []
    ann.say("撤销")
    assert len(ann.do("ledger_goal_list")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "netflix is now 20",
        "I saved 20 on shoes",
        "should I pay 1200 in 12 instalments?",
        "my goal is to run 5000",
        "roll over and go back to sleep",
        "明天存5000",
        "考了90分 第3期",
        "如果手机6000分12期",
        "以后周末都算休息",
    ],
)
def test_a_lookalike_changes_no_plan(ann, text):
    ann.do("ledger_budget_save", amount=100)
    before = ann.export()
    ann.say(text)
    kinds = ("ledger", "budgets", "savings_goals", "recurring_entries", "category_lessons")
    assert [ann.export()[kind] for kind in kinds] == [before[kind] for kind in kinds]
