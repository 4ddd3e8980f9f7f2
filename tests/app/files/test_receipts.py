import io
import json
import zipfile
from pathlib import Path

import pytest

from daykeeper.domain.ledger.pictures import Box, read_receipt
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import says

CAFE = ("Corner Cafe", "06/05/2027 12:10", "Soup\t8.00", "Tax\t0.64", "Total\t8.64", "Cash\t10.00", "Change\t1.36")


def scanned(*lines):
    """A line that starts with "!" is in large type."""
    boxes = []
    for number, line in enumerate(lines):
        top, height = 60 * number, 50 if line.startswith("!") else 20
        for left, text in zip((0, 300), line.lstrip("!").split("\t"), strict=False):
            boxes.append(Box(text, [(left, top), (left + 200, top), (left + 200, top + height), (left, top + height)]))
    return read_receipt(boxes)


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (CAFE, "8.64"),
        (("Subtotal\t20.00", "Total\t21.60", "Tip\t4.00", "Total\t25.60", "Visa\t25.60"), "25.60"),
        (("Total\t9.98", "Rounding\t0.02", "Cash\t20.00", "Change\t10.00"), "10.00"),
        (("Total\t5.30", "VAT summary", "Total\t0.88"), "5.30"),
        (("Brot\t3,20", "SUMME\t3,20"), "3.20"),
        (("合计\t58.00", "优惠\t8.00", "实付\t50.00"), "50.00"),
        (("牛肉面\t28", "合计：28元"), "28"),
        (("Total\t3.64", "Cash\t10.00", "Change\t1.36"), "None"),
        (("Subtotal\t4.00", "Total food\t4.00", "Total drink\t7.00", "Grand total\t11.00"), "11.00"),
        (("Soup\t8.00", "Subtotal\t8.00", "Net total\t16.00"), "None"),
        (("Soup\t8.00", "Tea\t2.00"), "None"),
    ],
)
def test_a_total_needs_the_other_figures_support(lines, total):
    assert str(scanned(*lines).total) == total


@pytest.mark.parametrize(
    ("amount", "status", "kind"),
    [("-28.00", "支付成功", "expense"), ("+28.00", "退款成功", "refund"), ("-28.00", "交易关闭", "failed")],
)
def test_a_payment_screen(amount, status, kind):
    found = scanned(
        "账单详情", "面馆", f"!{amount}", f"当前状态\t{status}", "支付时间\t2027年6月1日 12:00:00", "优惠\t2.00"
    )
    assert (found.kind, str(found.total), found.merchant, found.dates) == (kind, "28.00", "面馆", ["2027年6月1"])


@pytest.mark.parametrize(
    ("lines", "currency"),
    [
        (("Item\tRM", "Kopi\t3.00", "Total\t3.00"), "RM"),
        (("Price (SGD)", "Total\t3.00"), "SGD"),
        (("TOTALRM3.00",), "RM"),
        (("Dairy Farm\t3.00", "RM 12, North Hall", "Total\t3.00"), ""),
        (("ありがとう", "Total\t¥300"), "JPY"),
        (("合计：28元",), "元"),
    ],
)
def test_a_printed_currency_is_kept(lines, currency):
    assert scanned(*lines).currency == currency


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (("** RETURN **", "Lamp\t19.00", "Total\t19.00"), "refund"),
        (("Lamp\t-19.00", "Total\t-$19.00", "Visa\t-19.00"), "refund"),
        (("Lamp\t19.00-", "Total\t19.00-"), "refund"),
        (("Lamp\t19.00", "Total refund\t19.00"), "refund"),
        (("退货单", "合计\t19.00"), "refund"),
        (("Lamp\t19.00", "Total\t19.00", "Returns", "Goods cannot be refunded"), "expense"),
        (("Return ticket\t21.00", "Coupon\t-2.00", "Total - 19.00"), "expense"),
    ],
)
def test_a_return_is_a_refund(lines, kind):
    found = scanned("Lumen", *lines)
    assert (found.kind, str(found.total)) == (kind, "19.00")


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (("Welcome to Lumen!", "4 Mill Road"), "Lumen"),
        (("THANK YOU FOR SHOPPING AT", "IKO"), "IKO"),
        (("Hello", "24 HOUR GROCER (771203-K)", "4 Mill Road"), "24 HOUR GROCER"),
        (("Tel 555 0101", "High Street Deli"), "High Street Deli"),
        (("4 Mill Road", "Northfield"), ""),
        (("欢迎光临好邻居超市", "中山路8号"), "好邻居超市"),
    ],
)
def test_the_shop_is_not_its_address_or_greeting(lines, name):
    assert scanned(*lines, "Total\t3.00").merchant == name


def test_a_photo_is_booked_once_and_stays_with_its_entry(bob, bring, printed, clock, new_keeper, tmp_path):
    photo = printed(*CAFE, turned=90)
    assert "month first" in bring(bob, photo).text
    assert bring(bob, photo).data["duplicates"] == 1
    [entry] = bob.export()["ledger"]
    assert (entry["amount"], entry["date"], entry["note"]) == ("8.64", "2027-06-05", "Corner Cafe")

    clock.advance(days=9)
    bob.keeper.run_jobs()
    heir = Person.new(bob.keeper)
    bring(heir, json.dumps(bob.export()))
    with zipfile.ZipFile(io.BytesIO(Path(heir.do("ledger_export", format="pictures")["path"]).read_bytes())) as archive:
        assert [archive.read(name) for name in archive.namelist()] == [photo]


def test_what_is_unclear_is_asked_in_chat(bob, printed, block):
    assert "How much" in bob.say([block(printed("Corner Cafe", "Soup\t8.00", "Tea\t2.00"), "r.png")])
    assert "Which day" in bob.say("10")
    assert "Corner Cafe $10.00" in bob.say("yesterday")


def test_a_damaged_picture_is_refused(bob, bring, printed):
    assert bring(bob, printed(*CAFE)[:200]).code == "picture.damaged"


def test_a_vision_model_reads_first_and_ocr_stands_in(with_model, model, printed, bring):
    eve = with_model(vision_model="eyes")
    model.script(
        says('```json\n{"total": 9.9, "currency": "€", "dates": ["1.6.2027"], "merchant": null}\n```'), says("Hm.")
    )
    bring(eve, printed("Blurred"))
    bring(eve, printed(*CAFE))
    assert [(each["amount"], each["currency"]) for each in eve.export()["ledger"]] == [("9.90", "EUR"), ("8.64", "CNY")]


def test_a_caption_without_an_amount_names_the_receipt(bob, printed, block):
    bob.say([{"type": "text", "text": "I bought lunch"}, block(printed(*CAFE), "r.png")])
    assert [(each["note"], each["amount"]) for each in bob.export()["ledger"]] == [("lunch", "8.64")]


def test_a_photo_sent_over_http_asks_for_its_total_and_is_booked_once(keeper, bob, printed):
    photo = printed("Corner Cafe", "06/05/2027 12:10", "Soup\t8.00", "Tea\t2.00")
    with Served(keeper) as server:
        api = server.client(bob)

        def send(**options):
            query = {"name": "photo.png", **options}
            return api.post("/imports", content=photo, params=query, headers={"Idempotency-Key": "k"}).json()

        assert send()["error"]["details"]["option"] == "amount"
        assert send(amount="10") == send(amount="10")
    assert bob.amounts() == ["10.00"]
