"""Two months of a current account and a card, reconciled in a browser."""

import re

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press

HEAD = "Date,Description,Amount,Balance\n"
CHECKING = {
    "april": f"""{HEAD}2027-04-02,OAKWOOD PROPERTY MGMT,-1200.00,1800.00
2027-04-15,ACME PAYROLL,2500.00,4300.00
2027-04-21,CORNER GROCER 114,-61.25,4238.75
2027-04-27,CARDCO EPAY,-150.00,4088.75""",
    "may": f"""{HEAD}2027-04-27,CARDCO EPAY,-150.00,4088.75
2027-05-03,OAKWOOD PROPERTY MGMT,-1200.00,2888.75
2027-05-14,ACME PAYROLL,2500.00,5388.75
2027-05-20,CITY POWER,-84.10,5304.65""",
}
CARD = """Card number: XXXX XXXX XXXX 4421
Transaction Date,Description,Amount
2027-04-11,TST* NONNA 113,-60.00
2027-04-18,BOOK BARN,-23.50
2027-04-28,PAYMENT THANK YOU,150.00
2027-05-09,GARDEN DEPOT,-41.00
2027-05-30,HILLTOP PHARMACY,-18.40"""


def bring(page, name, content, account=None):
    page.get_by_role("link", name="Import").first.click()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content.encode()})
    if account:
        page.get_by_label("Account", exact=True).fill(account)
        page.get_by_label("Account", exact=True).blur()
    expect(page.get_by_text("Account: ")).to_be_visible()
    look(page, "import-account")
    page.get_by_role("button", name=re.compile(r"Import \d")).click()
    expect(page.get_by_role("button", name=f"Remove the import of {name}")).to_be_visible()


def test_both_balances_end_equal_to_the_statements(visit, browsers, bob, clock):
    browsers.allow("status of 409", "status of 422")
    clock.set("2027-03-31T22:00")
    for message in ("my checking balance is 3000", "i owe 150 on my visa", "rent 1200 on the 1st of every month"):
        bob.say(message)
    typed = {"04-10": "dinner at Nonna 50", "04-20": "groceries 61.25", "04-27": "paid visa 150 from checking"}
    for day, message in typed.items():
        clock.set(f"2027-{day}T22:00")
        bob.say(message)
    clock.set("2027-06-01T08:00")  # Still 31 May in New York.
    bob.keeper.deliver_due()

    page = visit(bob, "/ledger")
    bring(page, "april.csv", CHECKING["april"], "checking")
    bring(page, "may.csv", CHECKING["may"])
    bring(page, "card.csv", CARD, "visa")
    expect(page.locator(".ledger-duplicate")).to_have_count(6)
    look(page, "import-duplicates")
    press(page, "All are the same")
    press(page, "Confirm")
    expect(page.locator(".ledger-duplicate")).to_have_count(0)

    press(page, "Add entry")
    page.get_by_label("Amount").fill("18.40")
    page.get_by_label("Note").fill("allergy pills")
    press(page, "Save")
    expect(page.get_by_role("dialog", name="One question")).to_contain_text("HILLTOP PHARMACY")
    look(page, "typed-duplicate")
    press(page.get_by_role("dialog"), "Same payment")
    expect(page.get_by_role("dialog")).to_have_count(0)

    page.get_by_role("link", name="Accounts").click()
    expect(page.get_by_role("link", name="checking")).to_contain_text("$5,304.65")
    expect(page.get_by_role("link", name="visa")).to_contain_text("-$142.90")
    look(page, "accounts")
    page.get_by_role("link", name="visa").click()
    expect(page.get_by_role("button", name="dinner")).to_contain_text("-$60.00-$210.00")
    look(page, "register")
    assert len(bob.amounts()) == 11


def test_a_gap_is_adjusted_and_accounts_are_merged_and_a_picture_shown(visit, browsers, bob, printed, tmp_path):
    # The page may hear of the merge, and ask for the old register, before it has moved on to the new one.
    browsers.allow("status of 409", "status of 422", "accounts/1/register")
    for name in ("Wallet", "Cash"):
        bob.do("ledger_account_save", account=name, balance=50)
    (file := tmp_path / "slip.png").write_bytes(printed("Corner Shop", "2027-06-08", "Milk\t4.00", "TOTAL\t$4.00"))
    bob.keeper.import_file(bob.id, file, account="wallet")

    page = visit(bob, "/ledger/accounts?id=1")
    page.get_by_role("button", name="Corner Shop").click()
    expect(page.get_by_role("img", name="slip.png")).to_have_js_property("naturalWidth", 520)
    page.get_by_role("img", name="slip.png").scroll_into_view_if_needed()
    look(page, "entry-picture")
    press(page, "Cancel")

    press(page, "Check the balance")
    page.get_by_label("Balance now").fill("40")
    press(page, "Save")
    expect(page.get_by_role("dialog", name="One question")).to_contain_text("$6.00 less than expected")
    look(page, "gap")
    press(page, "Find the difference")
    expect(page.get_by_text("No one entry explains it")).to_be_visible()
    press(page, "Book an adjustment")
    expect(page.get_by_role("heading", name="Wallet · $40.00")).to_be_visible()

    press(page, "Edit")
    page.get_by_label("Name", exact=True).fill("Purse")
    page.get_by_label("Last four digits").fill("1234")
    look(page, "account-details")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Purse · $40.00")).to_be_visible()
    press(page, "Merge")
    press(page.get_by_role("dialog"), "Merge")
    expect(page.get_by_role("heading", name="Cash · $90.00")).to_be_visible()
