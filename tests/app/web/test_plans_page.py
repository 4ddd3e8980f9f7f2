"""Sorting a month and planning the next, in a browser. It is Wednesday 9 June 2027."""

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press


def entry(page, note):
    return page.locator(".ledger-entries").get_by_role("button", name=note)


def column(person, name):
    return [each[name] for each in person.export()["ledger"]]


def agree(page):
    page.get_by_role("dialog").last.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_month_is_sorted_by_payee_by_selection_and_by_splitting(visit, browsers, ann):
    browsers.allow("status of 409")
    for note in ("AMZN*11111", "AMZN*22222", "AMZN*33333", "costco"):
        ann.do("ledger_insert", amount=100, note=note)
    page = visit(ann, "/ledger")
    entry(page, "11111").click()
    page.get_by_label("Category", exact=True).select_option("shopping")
    press(page, "Save")
    press(page, "File 2 more")
    agree(page)
    expect(entry(page, "33333")).to_contain_text("Shopping")
    press(page, "Dismiss")

    entry(page, "costco").click()
    press(page, "Split across categories")
    page.get_by_label("Part 2").select_option("pets")
    page.get_by_label("Of which").fill("30")
    look(page, "split")
    press(page, "Save")
    expect(entry(page, "costco")).to_contain_text("Groceries + Pets")
    press(page, "Dismiss")

    press(page, "Select")
    for note in ("22222", "33333"):
        page.get_by_role("checkbox", name=note).check()
    look(page, "selection")
    press(page, "Tag")
    page.get_by_label("Tags").fill("work")
    press(page, "Apply")
    agree(page)
    assert column(ann, "tags") == [[], ["work"], ["work"], []]
    press(page, "Dismiss")
    page.get_by_label("Select all").check()
    press(page, "Delete")
    agree(page)
    press(page, "Undo")
    expect(page.get_by_text("costco", exact=True)).to_be_visible()

    page.goto("/ledger/budgets")
    page.get_by_role("button", name="AMZN").click()
    page.get_by_label("Payee").fill("Amazon")
    press(page, "Save")
    expect(page.get_by_role("button", name="AMZN")).to_have_count(0)
    assert [each["words"] for each in ann.do("ledger_category_list", rules=True)] == ["Amazon"]


def test_budgets_goals_and_bills_are_set_and_the_months_drawn(visit, ann, clock):
    clock.set("2027-03-05T10:00")
    ann.do("ledger_account_save", account="Bank", balance=5000)
    ann.do("ledger_budget_save", amount=2000, category="food", rollover=True)
    for month, spent in ((3, 1500), (4, 9000), (5, 800)):
        clock.set(f"2027-0{month}-20T10:00")
        ann.do("ledger_insert", amount=6000, note="salary", kind="income", account="Bank")
        ann.do("ledger_insert", amount=spent, note="dinner", account="Bank")
    clock.set("2027-06-09T10:00")
    ann.do("ledger_insert", amount=25, note="Netflix")
    page = visit(ann, "/ledger/budgets")
    expect(page.get_by_text("¥1,200.00 rolled over")).to_be_visible()
    press(page, "Edit: Food")
    page.get_by_label("Only for June 2027").check()
    page.get_by_label("Amount").fill("500")
    look(page, "budget-form")
    press(page, "Save")
    expect(page.get_by_text("¥1,700.00 left")).to_be_visible()
    press(page, "Set a goal")
    page.get_by_label("Name").fill("Bike")
    page.get_by_label("Amount").fill("8000")
    page.get_by_label("By", exact=True).fill("2027-12-31")
    page.get_by_label("Saved so far").fill("1000")
    look(page, "goal-form")
    press(page, "Save")
    expect(page.locator(".ledger-goal")).to_contain_text("¥1,000.00 a month")
    look(page, "plans")

    page.goto("/ledger/recurring")
    press(page, "Add one")
    page.get_by_label("Amount").fill("1200")
    page.get_by_label("Note").fill("sofa")
    page.get_by_label("How often").select_option("instalments")
    page.get_by_label("How many instalments").fill("12")
    page.get_by_label("Days of warning").fill("2")
    look(page, "instalments-form")
    press(page, "Save")
    expect(page.get_by_role("region", name="Due in the coming month")).to_contain_text("sofa 2/12")
    expect(page.get_by_role("region", name="Subscriptions")).to_contain_text("Netflix")
    look(page, "bills")
    assert ann.do("ledger_recurring_delete")[0]["warn_days"] == 2

    page.goto("/ledger/trends")
    for chart, amounts in (("Cash flow", ("5,200.00", "3,000.00")), ("Net worth", ("11,700.00", "6,500.00"))):
        slider = page.get_by_role("slider", name=chart)
        for amount in amounts:
            slider.press("ArrowLeft")
            assert amount in slider.get_attribute("aria-valuetext")
    look(page, "trends")
