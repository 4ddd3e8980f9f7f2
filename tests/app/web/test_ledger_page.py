"""The Ledger page in a browser. It is Wednesday 9 June 2027."""

from pathlib import Path

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.statement_files import zipped

STATEMENT = (
    b"Date,Description,Memo,First,Second\n2027-06-01,CAFE,flat white,-4.50,-31.20\n2027-06-02,CAB,taxi,-8.25,-57.10\n"
)


def entry(page, note):
    return page.locator(".ledger-entries").get_by_role("button", name=note)


def test_an_entry_is_added_edited_in_place_and_that_edit_undone(visit, ann):
    page = visit(ann, "/ledger")
    expect(page.get_by_role("link", name="coffee 4.50")).to_be_visible()
    press(page, "Add entry")
    page.get_by_label("Amount").fill("28")
    page.get_by_label("Note").fill("<b>lunch</b>")
    look(page, "entry-form")
    press(page, "Save")
    press(page, "Dismiss")

    entry(page, "<b>lunch</b>").click()
    page.get_by_label("Amount").fill("82")
    press(page, "Save")
    expect(entry(page, "lunch")).to_contain_text("¥82.00")
    expect(entry(page, "lunch")).to_be_focused()
    page.locator(".toast").hover()
    ann.say("taxi 35")
    press(page, "Undo")
    expect(entry(page, "lunch")).to_contain_text("¥28.00")
    expect(entry(page, "taxi")).to_be_visible()

    entry(page, "taxi").click()
    press(page, "Delete")
    expect(page.locator(".ledger-editor")).to_have_count(0)
    assert ann.amounts() == ["28.00"]


def test_typing_outlives_a_change_made_elsewhere_and_does_not_write_over_it(visit, browsers, ann):
    browsers.allow("status of 412")
    ann.do("ledger_insert", amount="28", note="lunch")
    page = visit(ann, "/ledger")
    entry(page, "lunch").click()
    page.get_by_label("Note").fill("lunch with Sam")
    ann.do("ledger_update", ids=1, amount="30", when="yesterday")
    expect(page.locator(".ledger-overview")).to_contain_text("¥30.00")
    expect(page.get_by_label("Note")).to_be_focused()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    press(page, "Save")
    expect(entry(page, "lunch with Sam")).to_contain_text("¥30.00")


def test_search_charts_and_filters_narrow_the_list_and_currencies_stay_apart(visit, screen, ann):
    ann.do("ledger_insert", amount="28", note="lunch")
    ann.do("ledger_insert", amount="35", note="taxi", when="yesterday")
    ann.do("ledger_insert", amount="10", note="novel", currency="USD")
    ann.do("ledger_insert", amount="5", note="old coffee", when="2026-01-05")
    page = visit(ann, "/ledger")
    rows, overview = page.locator(".ledger-entries .item"), page.locator(".ledger-overview")
    expect(overview).to_contain_text("¥63.00+ $10.00")
    press(page, "Add a rate")
    page.get_by_label("1 USD in CNY").fill("7")
    press(page, "Save")
    expect(overview).to_contain_text("About ¥133.00")

    if screen == "phone":
        page.get_by_text("Charts").click()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "Jun 9: ¥28.00")
    look(page, "ledger")
    overview.get_by_role("button", name="Transport").click()
    expect(rows).to_have_count(1)
    press(page, "Remove the filter Transport")
    page.get_by_role("searchbox").fill("coff")
    expect(rows).to_contain_text(["old coffee"])
    page.get_by_role("searchbox").fill("")
    expect(rows).to_have_count(3)
    press(page, "Filters")
    page.get_by_label("From", exact=True).fill("2027-06-09")
    press(page, "Apply")
    expect(rows).to_contain_text(["novel", "lunch"])


def test_a_locked_statement_is_opened_and_its_unknown_types_are_answered(visit, ann):
    rows = "Date,Type,Note,Amount\n2027-06-01,Expense,tea,4\n2027-06-02,Claim,taxi,30\n2027-06-03,Swap,books,9"
    page = visit(ann, "/ledger/files")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "june.zip", "mimeType": "application/zip", "buffer": zipped({"june.csv": rows}, "135790")}
    )
    for password, reply in (("1", "doesn't open"), ("135790", "“Claim”")):
        page.get_by_label("The file's password").fill(password)
        look(page, "import-password")
        press(page, "Open")
        expect(page.get_by_text(reply)).to_be_visible()
    look(page, "import-kind")
    press(page, "Refund")
    expect(page.get_by_text("“Swap”")).to_be_visible()
    press(page, "Leave out")
    press(page, "Import 2 rows")
    expect(page.get_by_text("2 imported")).to_be_visible()
    assert [(each["kind"], each["amount"]) for each in ann.export()["ledger"]] == [
        ("expense", "4.00"),
        ("refund", "30.00"),
    ]


def test_a_statement_is_previewed_mapped_imported_and_exported(visit, ann):
    ann.do("ledger_insert", amount="57.10", note="airport", when="2027-06-02")
    page = visit(ann, "/ledger/files")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "june.csv", "mimeType": "text/csv", "buffer": STATEMENT}
    )
    page.get_by_role("button", name="Second").click()
    expect(page.get_by_role("table")).to_contain_text("¥31.20")
    page.get_by_text("Columns and formats").click()
    page.get_by_label("Note column").select_option("3")
    expect(page.get_by_role("cell", name="flat white", exact=True)).to_be_visible()
    look(page, "import")
    assert ann.amounts() == ["57.10"]

    press(page, "Import 2 rows")
    press(page, "Same payment")
    expect(page.get_by_text("Possible duplicates")).to_have_count(0)
    assert sorted(ann.amounts()) == ["31.20", "57.10"]
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "flat white" in Path(download.value.path()).read_text(encoding="utf-8")


def test_deleting_a_category_in_use_shows_what_would_change_and_asks(visit, browsers, ann):
    browsers.allow("status of 409")
    ann.do("ledger_category_save", name="Pets")
    ann.do("ledger_insert", amount="90", note="cat food", category="Pets")
    page = visit(ann, "/ledger/budgets")
    press(page, "Set a budget")
    page.get_by_label("Category", exact=True).select_option("Pets")
    page.get_by_label("Each month").fill("80")
    press(page, "Save")
    expect(page.locator(".standing")).to_contain_text("¥10.00 over")

    press(page, "Pets")
    press(page, "Delete")
    expect(page.get_by_role("dialog", name="Go ahead")).to_contain_text("cat food")
    look(page, "proposal")
    press(page, "Confirm")
    expect(page.get_by_text("No budgets yet")).to_be_visible()
    assert ann.export()["ledger"][0]["category"] == "other"


def test_an_account_a_loan_and_a_recurring_entry_in_chinese(visit, ann):
    ann.do("ledger_loan_insert", person="小王", action="lent", amount="200")
    page = visit(ann, "/ledger/accounts", language="zh", theme="dark")
    press(page, "添加账户")
    page.get_by_label("名称").fill("信用卡")
    page.get_by_label("当前余额").fill("300")
    page.get_by_role("switch").check()
    press(page, "保存")
    expect(page.get_by_role("link", name="信用卡")).to_contain_text("-¥300.00")
    press(page, "还款")
    press(page, "保存")
    expect(page.get_by_text("没有未结清的借还")).to_be_visible()

    page.get_by_role("link", name="定期").click()
    press(page, "添加")
    page.get_by_label("金额").fill("3000")
    page.get_by_label("备注").fill("房租")
    page.get_by_label("首次入账").fill("2027-07-01")
    press(page, "保存")
    expect(page.get_by_role("button", name="房租")).to_contain_text("下次 7月1日")
