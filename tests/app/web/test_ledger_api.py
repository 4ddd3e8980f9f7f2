"""The ledger over HTTP. It is Wednesday 9 June 2027."""

import pytest


def add(api, amount, note="", **more):
    return api.post("/ledger/entries", json={"amount": amount, "note": note, **more}).raise_for_status().json()["item"]


def notes(api, **query):
    return [each["note"] for each in api.get("/ledger/entries", params=query).json()["items"]]


def test_paging_sees_each_entry_once_while_others_are_added_and_deleted(api):
    for number in range(7):
        add(api, "1", f"n{number}", date=f"2027-06-0{1 + number % 2}")
    first = api.get("/ledger/entries", params={"limit": 3}).json()
    add(api, "1", "new")
    api.delete(f"/ledger/entries/{first['items'][-1]['id']}")
    assert [each["note"] for each in first["items"]] == ["n5", "n3", "n1"]
    assert notes(api, cursor=first["next_cursor"]) == ["n6", "n4", "n2", "n0"]
    assert api.get("/ledger/entries", params={"cursor": "nonsense"}).status_code == 422


def test_filters_and_search_narrow_the_entries(api):
    add(api, "4.50", "Iced coffee", tags=["work"], account="Visa")
    add(api, "35", "打车回家", date="2027-05-31")
    add(api, "1280", "100% cotton", currency="JPY")
    add(api, "9000", "June pay", kind="income")
    coffee, taxi, shirt, pay = ["Iced coffee"], ["打车回家"], ["100% cotton"], ["June pay"]
    wanted = {"coff ICE": coffee, "#work": coffee, "4.5": coffee, "回家": taxi, "交通": taxi, "%": shirt, "_": []}
    assert {q: notes(api, q=q) for q in wanted} == wanted
    assert notes(api, end="2027-06-01") == notes(api, category="transport") == taxi
    assert notes(api, account="visa") == notes(api, tag="work") == coffee
    assert (notes(api, currency="jpy"), notes(api, kind="income")) == (shirt, pay)


def test_an_edit_changes_what_it_names_and_can_empty_a_field(api):
    add(api, "28", "lunch", merchant="Joe's", tags=["a", "b"], account="Visa", category="travel")
    item = api.patch("/ledger/entries/1", json={"merchant": "", "tags": ["b", "c"], "account": ""}).json()["item"]
    kept = {"amount": "28.00", "note": "lunch", "category": "travel"}
    assert (
        item == item | kept | {"merchant": "", "tags": ["b", "c"], "account": ""} == api.get("/ledger/entries/1").json()
    )


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"amount": "-5"}, "entry.not_positive"),
        ({"amount": "1.234"}, "entry.too_precise"),
        ({"amount": "5", "date": "2027-06-10"}, "entry.in_the_future"),
        ({"amount": "5", "category": "zzz"}, "own_category.unknown"),
        ({"amount": "5", "ammount": "6"}, "http.invalid"),
    ],
)
def test_a_bad_entry_is_refused_with_its_reason(api, ann, body, code):
    answer = api.post("/ledger/entries", json=body)
    assert (answer.status_code, answer.json()["error"]["code"], ann.amounts()) == (422, code, [])


def test_currencies_are_added_up_only_at_a_known_rate(api):
    add(api, "100", "lunch")
    add(api, "10", "book", currency="USD")
    api.post("/ledger/budgets", json={"amount": "200"})

    def figures():
        summary, [budget] = api.get("/ledger/summary").json(), api.get("/ledger/budgets").json()["items"]
        assert {each["currency"]: each["spent"] for each in summary["totals"]} == {"CNY": "100.00", "USD": "10.00"}
        return summary["converted"]["amount"], summary["converted"]["missing"], budget["left"]

    assert figures() == ("100.00", ["USD"], "100.00")
    api.post("/tools/ledger_rate_save", json={"currency": "USD", "worth": "7"})
    assert figures() == ("170.00", [], "30.00")


def test_renaming_a_category_takes_its_entries_and_its_budget_along(api):
    category = api.post("/ledger/categories", json={"name": "pets"}).json()["item"]
    add(api, "5", "cat food", category="pets")
    api.post("/ledger/budgets", json={"amount": "50", "category": "pets"})
    error = api.patch(f"/ledger/categories/{category['id']}", json={"name": "cats"}).json()["error"]
    api.post(f"/proposals/{error['details']['proposal_id']}/confirm")
    assert notes(api, category="cats") == ["cat food"]
    assert api.patch("/ledger/budgets/1", json={"amount": "60"}).json()["item"]["category"] == "cats"
    api.delete("/ledger/budgets/1")
    assert api.get("/ledger/budgets").json() == {"items": []}


def test_accounts_and_loans_follow_the_entries(api):
    api.post("/ledger/accounts", json={"name": "Visa", "balance": "-100"})
    api.post("/ledger/loans", json={"person": "Sam", "action": "lent", "amount": "40", "account": "visa"})
    assert api.get("/ledger/accounts").json()["items"][0]["balances"] == [{"amount": "-140.00", "currency": "CNY"}]
    assert api.get("/ledger/loans").json()["items"] == [{"person": "Sam", "amount": "40.00", "currency": "CNY"}]
    assert api.post("/ledger/loans", json={"person": "sam", "action": "settled"}).json()["item"]["loan"] == "collected"
    assert api.get("/ledger/loans").json()["items"] == []


def test_a_recurring_entry_posts_its_latest_amount(api, ann, keeper, clock):
    rule = {"amount": "3000", "note": "rent", "when": "every month on the 1st"}
    assert api.post("/ledger/recurring", json=rule).json()["item"]["next_date"] == "2027-07-01"
    api.patch("/ledger/recurring/1", json={"amount": "3100"})
    clock.set("2027-07-01T10:00")
    keeper.deliver_due(send=False)
    assert ann.amounts() == ["3100.00"]


def test_an_export_is_a_download_of_one_period(api):
    add(api, "5", "=1+1")
    add(api, "6", "in May", date="2027-05-01")
    answer = api.get("/ledger/export", params={"period": "2027-06-01/2027-07-01"})
    assert answer.headers["content-disposition"] == 'attachment; filename="ledger-2027-06-09.csv"'
    assert "'=1+1" in answer.text and "in May" not in answer.text


def test_receipts_follow_the_screen_until_a_language_is_chosen(api, ann):
    def receipt():
        return api.post("/ledger/entries", json={"amount": "5"}, headers={"Accept-Language": "zh-CN"}).json()["receipt"]

    assert receipt().startswith("已记账")
    ann.do("update_user_profile", language="en")
    assert not receipt().startswith("已记账")
