"""What each row of another app's or bank's file is. The rows are made up, in the layouts that those programs write."""

# ruff: noqa: E501

from datetime import date

import pytest

from daykeeper.domain.core.refusals import Refusal, Unclear
from daykeeper.tests.support.statement_files import read, sheets

LAYOUTS = {
    "fee beside the amount": (
        """Type,Product,Started Date,Description,Amount,Fee,Currency,State,Balance
TOPUP,Current,2027-05-01 09:00,Apple Pay top-up,50.00,0.00,EUR,COMPLETED,50.00
TOPUP,Current,2027-05-02 09:00,Payment from Acme,70.00,0.00,EUR,COMPLETED,120.00
ATM,Current,2027-05-03 09:00,Cash at Rua Nova,-20.00,0.40,EUR,COMPLETED,99.60
TRANSFER,Current,2027-05-04 09:00,To pocket EUR Bike,-10.00,0.00,EUR,COMPLETED,89.60
TRANSFER,Savings,2027-05-04 09:00,To pocket EUR Bike,10.00,0.00,EUR,COMPLETED,510.00
TRANSFER,Current,2027-05-05 09:00,To Mia Holt,-9.00,0.00,EUR,COMPLETED,80.60
CHARGE,Current,2027-05-06 09:00,Plan,0.00,3.99,EUR,COMPLETED,76.61""",
        "transfer 50|income 70|expense 20|expense 0.4|transfer 10|transfer 10|expense 9|expense 3.99",
    ),
    "fee inside the amount, by the balance": (
        """Date,Amount,Currency,Description,Running Balance,Total fees
2027-05-01,100.00,EUR,Acme,100.00,0.00
2027-05-02,-30.50,EUR,Sent money to Mia,69.50,0.50""",
        "income 100|expense 30|expense 0.5",
    ),
    "gross, fee and net": (
        """Date,Time,Name,Type,Status,Currency,Gross,Fee,Net,Balance
2027-05-01,09:00:00,Mia,Website Payment,Completed,USD,100.00,-3.20,96.80,96.80
2027-05-02,09:00:00,,General Withdrawal,Completed,USD,-90.00,0.00,-90.00,6.80
2027-05-03,09:00:00,Inn,General Authorization,Completed,USD,-5.00,0.00,-5.00,6.80
2027-05-04,09:00:00,Kiosk,Express Checkout Payment,Completed,JPY,-600,0,-600,-600
2027-05-04,09:00:00,,General Currency Conversion,Completed,USD,-4.10,0.00,-4.10,2.70
2027-05-04,09:00:00,,General Currency Conversion,Completed,JPY,600,0,600,0""",
        "income 100|expense 3.2|transfer 90|expense 4.1",
    ),
    "source and target": (
        """Status,Direction,Created on,Source fee amount,Source fee currency,Source name,Source amount (after fees),\
Source currency,Target name,Target amount (after fees),Target currency
COMPLETED,OUT,2027-05-01 09:00,0.30,EUR,Jo Ng,60.00,EUR,Mia,52.00,GBP
COMPLETED,IN,2027-05-02 09:00,,,Jo Ng,80.00,EUR,Jo Ng,80.00,EUR
COMPLETED,IN,2027-05-03 09:00,,,Acme,110.00,USD,Jo Ng,100.00,EUR
COMPLETED,NEUTRAL,2027-05-04 09:00,0.10,EUR,Jo Ng,20.00,EUR,Jo Ng,17.00,GBP""",
        "expense 60|expense 0.3|transfer 80|income 100|transfer 20|expense 0.1",
    ),
    "pots and a card's refund": (
        """Date,Type,Name,Category,Amount
2027-05-01,Card payment,Ola,Shopping,-40.00
2027-05-02,Card payment,Ola,Shopping,15.00
2027-05-03,Pot transfer,Rainy day,General,-5.00
2027-05-04,Faster payment,Mia,Transfers,-8.00
2027-05-05,Faster payment,Mia,Shopping,4.00
2027-05-06,Direct Debit,American Express,Bills,-70.00""",
        "expense 40|refund 15|transfer 5|expense 8|income 4|transfer 70",
    ),
    "Starling": (
        """Date,Counter Party,Type,Amount (GBP),Spending Category
2027-05-01,Ola,ONLINE PAYMENT,-40.00,SHOPPING
2027-05-02,Ola,ONLINE PAYMENT,6.00,SHOPPING
2027-05-03,Bike,TRANSFER,-9.00,TRANSFERS""",
        "expense 40|refund 6|transfer 9",
    ),
    "income is negative": (
        """date,name,amount,category,type,account
2027-05-01,Ola,12,,regular,Visa
2027-05-02,Acme,-90,,income,Giro
2027-05-03,Acme,-80,,income,Giro""",
        "expense 12|income 90|income 80",
    ),
    "categories as types": ("Date,Type,Amount\n2027-05-01,Food,5\n2027-05-02,Transport,2", "expense 5|expense 2"),
    "unknown types that the balance settles": (
        "日期,交易类型,金额,余额\n2027-05-01,消费,10,90\n2027-05-02,转账,50,40\n2027-05-03,汇兑,60,100",
        "expense 10|expense 50|income 60",
    ),
    "Venmo": (
        """Account Activity
,ID,Datetime,Type,Status,Note,From,To,Amount (total),Amount (tip),Amount (fee),Destination,Beginning Balance
,,,,,,,,,,,,$90.00
,1,2027-05-01T09:00:00,Payment,Complete,tacos,Jo Ng,Mia,- $14.00,,,,
,2,2027-05-02T09:00:00,Charge,Complete,gas,Jo Ng,Al,+ $20.00,,,Venmo balance,
,3,2027-05-03T09:00:00,Instant Transfer,Issued,,,,- $50.00,,- $0.87,Visa *1,""",
        "expense 14|income 20|transfer 49.13|expense 0.87",
    ),
    "N26": (
        """Booking Date,Value Date,Partner Name,Partner Iban,Type,Payment Reference,Account Name,Amount (EUR)
2027-05-01,2027-05-01,Ola,,Presentment,,Main Account,-12.00
2027-05-02,2027-05-02,Ola,,Presentment,,Main Account,2.00
2027-05-03,2027-05-03,Trip,,Debit Transfer,,Main Account,-30.00
2027-05-03,2027-05-03,Main Account,,Credit Transfer,,Trip,30.00
2027-05-04,2027-05-04,Mia,,Instant Transfer,,Main Account,-7.00""",
        "expense 12|refund 2|transfer 30 Main Account>Trip|expense 7",
    ),
    "Actual": (
        """Account,Date,Payee,Notes,Category_Group,Category,Amount,Split_Amount,Cleared
Giro,2027-05-01,Starting Balance,,Income,Starting Balances,900,0,Reconciled
Giro,2027-05-02,Ola,(SPLIT INTO 2),,,0,-9,Cleared
Giro,2027-05-02,Ola,(SPLIT 1 OF 2),Usual,Bees,-6,0,Cleared
Giro,2027-05-02,Ola,(SPLIT 2 OF 2),Usual,Food,-3,0,Cleared
Giro,2027-05-03,Ola,,Usual,Bees,2,0,Cleared
Giro,2027-05-04,Jar,,,,-50,0,Cleared
Jar,2027-05-04,Giro,,,,50,0,Not cleared
Giro,2027-05-05,,,,,-11,0,Cleared
Jar,2027-05-05,,,,,11,0,Cleared
Giro,2027-05-06,Acme,,Income,Income,700,0,Cleared""",
        "expense 6|expense 3|refund 2|transfer 50 Giro>Jar|transfer 11 Giro>Jar|income 700",
    ),
    "Firefly III": (
        """journal_id,created_at,type,amount,foreign_amount,currency_code,description,date,source_name,source_type,\
destination_name,destination_type,category,tags
1,2027-06-01T10:00:00+02:00,Opening balance,400,,EUR,Start,2027-05-01T00:00:00+02:00,X,Initial balance account,Giro,Asset account,,
2,2027-06-01T10:00:00+02:00,Withdrawal,-8.00,,EUR,Soup,2027-05-02T00:00:00+02:00,Giro,Asset account,Ola,Expense account,Food,
3,2027-06-01T10:00:00+02:00,Deposit,90.00,,EUR,Gig,2027-05-03T00:00:00+02:00,Acme,Revenue account,Giro,Asset account,,
4,2027-06-01T10:00:00+02:00,Transfer,25.00,,EUR,Save,2027-05-04T00:00:00+02:00,Giro,Asset account,Jar,Asset account,,""",
        "expense 8|income 90|transfer 25 Giro>Jar",
    ),
    "Monarch": (
        """Date,Merchant,Category,Account,Original Statement,Notes,Amount,Tags
2027-05-01,Ola,Clothing,Visa,OLA 1,,-60.00,
2027-05-02,Ola,Clothing,Visa,OLA 1,,20.00,
2027-05-03,Bank,Credit Card Payment,Giro,EPAY,,-40.00,
2027-05-05,Bank,Credit Card Payment,Visa,PAYMENT THANK YOU,,40.00,
2027-05-06,Acme,Business Income,Giro,ACME,,300.00,
2027-05-07,Bank,Balance Adjustments,Giro,,,3.00,""",
        "expense 60|refund 20|transfer 40 Giro>Visa|income 300",
    ),
    "Wallet": (
        """account;category;currency;amount;ref_currency_amount;type;payment_type;note;date;transfer;payee;labels
Giro;Groceries;EUR;-3.00;-3.30;Expenses;TRANSFER;;2027-05-01 10:00:00;false;;
Giro;Umbuchen;EUR;-20.00;-22.00;Expenses;CASH;;2027-05-02 10:00:00;true;;
Purse;Umbuchen;EUR;20.00;22.00;Income;CASH;;2027-05-02 10:00:00;true;;
Giro;Wage;EUR;99.00;108.90;Income;TRANSFER;;2027-05-03 10:00:00;false;;""",
        "expense 3|transfer 20 Giro>Purse|income 99",
    ),
    "Money Manager": (
        """Period,Accounts,Category,Subcategory,Note,EUR,Income/Expense,Description,Amount,Currency,Accounts
2027-05-01 10:00,Purse,Food,Lunch,,7,Exp.,,7,EUR,7
2027-05-02 10:00,Giro,Purse,,,40,Transfer-Out,,40,EUR,40
2027-05-02 10:00,Purse,Giro,,,40,Transfer-In,,40,EUR,40
2027-05-03 10:00,Giro,Modified Bal.,,,5,Income Balance,,5,EUR,5
2027-05-04 10:00,Giro,Bonus,,,60,Income,,60,EUR,60""",
        "expense 7|transfer 40 Giro>Purse|income 60",
    ),
    "Monefy": (
        """date,account,category,amount,currency,converted amount,currency,description
2027-05-01,Purse,Initial balance 'Purse',80,EUR,80,EUR,
2027-05-02,Purse,To 'Giro',-30,EUR,-30,EUR,
2027-05-02,Giro,From 'Purse',30,EUR,30,EUR,
2027-05-03,Purse,Taxi,-9,EUR,-9,EUR,""",
        "transfer 30 Purse>Giro|expense 9",
    ),
    "unsigned, with corrections and both sides": (
        """交易类型,日期,类别,账户,金额
负债变更,2027-05-01,,花呗,300
支出,2027-05-02,宠物,现金,45
支出,2027-05-02,宠物,现金,20
支出,2027-05-03,宠物,现金,-5
转出,2027-05-04,,工资卡,600
转入,2027-05-04,,现金,600
收入,2027-05-05,退款,现金,8
收入,2027-05-05,兼职,现金,88""",
        "expense 45|expense 20|refund 5|transfer 600 工资卡>现金|refund 8|income 88",
    ),
    "two accounts in a row": (
        """时间,分类,类型,金额,账户1,账户2,手续费
2027-05-01,话费,支出,50,零钱,,
2027-05-02,其它,还款,700,工资卡,白条,1.5
2027-05-03,其它,债务-借出,100,工资卡,老周,""",
        "expense 50|transfer 700 工资卡>白条|expense 1.5|transfer 100 工资卡>老周",
    ),
    "鲨鱼记账": (
        "日期,收支类型,类别,金额,备注\n2027年05月01日,支出,餐饮,18,\n2027年05月02日,收入,礼金,200,",
        "expense 18|income 200",
    ),
    "美团": (
        """交易创建时间,交易类型,订单标题,收/支,支付方式,订单金额,实付金额
2027-05-01 12:00:00,支付,盖饭,支出,美团月付,¥30.00,¥26.00
2027-05-02 12:00:00,退款,盖饭,收入,美团月付,¥6.00,¥6.00
2027-05-03 12:00:00,还款,五月账单,支出,银行卡,¥20.00,¥20.00""",
        "expense 26|refund 6|transfer 20",
    ),
    "a wallet's transfer to a friend": (
        """交易时间,交易类型,交易对方,收/支,金额,当前状态
2027-05-01 12:00:00,转账,老周,支出,60.00,对方已收钱
2027-05-02 12:00:00,新玩法,小店,支出,2.00,支付成功""",
        "expense 60|expense 2",
    ),
    "a sheet for each type": (
        sheets(
            支出=[["时间", "大类", "小类", "账户", "金额"], ["2027-05-01", "餐饮", "夜宵", "现金", 31]],
            收入=[["时间", "大类", "小类", "账户", "金额"], ["2027-05-02", "外快", "", "现金", 77]],
            转账=[["时间", "转出账户", "转入账户", "金额"], ["2027-05-03", "工资卡", "现金", 400]],
        ),
        "expense 31|income 77|transfer 400 工资卡>现金",
    ),
    "amounts in the account's currency": (
        sheets(
            Expenses=[
                ["Date and time", "Category", "Account", "Amount in account currency"],
                ["2027-05-01", "Gym", "Main", 9],
            ]
        ),
        "expense 9",
    ),
}
SHARED = """Date,Description,Category,Cost,Currency,Jo Ng,Mia Holt,Bill
2027-05-01,Cabin,Hotel,300.00,EUR,200.00,-100.00,-100.00
2027-05-02,Fuel,Car,50.00,EUR,-25.00,25.00,0.00
2027-05-03,Darts,Games,10.00,EUR,0.00,5.00,-5.00
2027-05-04,Bill paid Jo,Payment,100.00,EUR,-100.00,0.00,100.00
"""
ODD = "Date,Type,Note,Amount\n2027-05-01,Expense,a,1\n2027-05-02,Claim,b,2\n2027-05-03,Swap,c,3\n2027-05-04,Claim,d,4"


def told(reading):
    def one(each):
        route = f"{each.account}>{each.to_account}" if each.account and each.to_account else ""
        return " ".join(filter(None, [each.loan or each.kind, f"{each.amount.normalize():f}", route, each.person]))

    return "|".join(map(one, reading.transactions))


def checks(content):
    return [each.values["fault"] for each in read(content).remarks if each.key == "statement.check"]


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_row_is_what_its_file_says(name):
    content, expected = LAYOUTS[name]
    assert (told(read(content)), checks(content)) == (expected, [])


def test_the_day_of_a_payment_goes_before_the_day_it_was_typed():
    assert read(LAYOUTS["Firefly III"][0]).transactions[0].date == date(2027, 5, 2)


def test_the_merchant_is_the_party_that_is_not_the_user():
    assert [each.merchant for each in read(LAYOUTS["Venmo"][0]).transactions[:2]] == ["Mia", "Al"]


def test_unknown_values_are_asked_about_one_by_one():
    kinds = None
    for value, label in (("Claim", "Refund"), ("Swap", "Leave out")):
        with pytest.raises(Unclear) as asked:
            read(ODD, kinds=kinds)
        assert (asked.value.slot, asked.value.values["value"]) == ("kinds", value)
        kinds = next(each.value for each in asked.value.choices if each.label == label)
    reading = read(ODD, kinds=kinds)
    assert (told(reading), reading.skipped) == ("expense 1|refund 2|refund 4", [(4, "left_out")])


@pytest.mark.parametrize(
    "content",
    [
        "Date,Type,Note,Amount\n2027-05-01,Meno,coffee,1\n2027-05-02,Tulo,lunch,2",
        "Date,Type,Note,Amount\n2027-05-01,Debit,a,1\n2027-05-02,Credit,b,2\n2027-05-03,,coffee,2",
        "Date,Type,Note,Amount\n2027-05-01,Expense,a,-1\n2027-05-02,Debt,b,-2",
        "Date,Direction,Status,Amount\n2027-05-01,OUT,REFUNDED,1\n2027-05-02,IN,COMPLETED,2",
        sheets(支出=[["时间", "金额"], ["2027-05-01", 1]], 垫付=[["时间", "金额"], ["2027-05-01", 2]]),
    ],
    ids=range(5),
)
def test_a_type_is_not_guessed(content):
    with pytest.raises(Unclear) as asked:
        read(content)
    assert asked.value.slot == "kinds"


def test_a_shared_bill_counts_by_ones_share():
    with pytest.raises(Unclear) as asked:
        read(SHARED)
    assert [each.value for each in asked.value.choices] == ["Jo Ng", "Mia Holt", "Bill"]
    reading = read(SHARED, member="jo")
    assert (
        told(reading)
        == "expense 100|lent 100 Mia Holt|lent 100 Bill|expense 25|borrowed 25 Mia Holt|collected 100 Bill"
    )
    assert reading.skipped == [(4, "not_shared")]


def test_a_bill_that_several_people_paid_is_shared_too():
    boat = SHARED.partition("\n")[0] + "\n2027-05-05,Boat,Fun,90.00,EUR,20.00,10.00,-30.00"
    paid, owing = read(boat, member="jo"), read(boat, member="bill")
    assert told(paid) == "expense 30|lent 20 Bill"
    assert told(owing) == "expense 30|borrowed 20 Jo Ng|borrowed 10 Mia Holt"
    assert ["statement.equal_payers" in dict(each.remarks) for each in (paid, owing)] == [True, False]


@pytest.mark.parametrize("step", [1, -1])
def test_a_missing_row_shows_in_the_running_balance(step):
    rows = ["2027-05-01,a,-1,99", "2027-05-02,b,-2,97", "2027-05-03,c,-4,93", "2027-05-04,d,8,101"][::step]
    assert checks("\n".join(["Date,Text,Amount,Balance", *rows])) == []
    del rows[1]
    assert "running balance" in checks("\n".join(["Date,Text,Amount,Balance", *rows]))[0]


@pytest.mark.parametrize(
    "content",
    [
        "Date,Text,Paid out,Paid in\n2027-05-01,a,30.00,\nTotal,,{},0",
        "支出：1笔 {}元\n交易时间,商品,收/支,金额\n2027-05-01,书,支出,30.00",
    ],
)
def test_a_stated_total_is_compared(content):
    assert checks(content.format("30.00")) == []
    assert "45.00" in checks(content.format("45.00"))[0]


@pytest.mark.parametrize(
    ("title", "days", "years"),
    [
        ("2026年01月对账单", ("12/29", "01/03"), [2025, 2026]),
        ("Statement to 15 Jan 2026", ("29 Dec", "3 Jan"), [2025, 2026]),
        ("Card", ("29.12.", "03.01."), [2026, 2027]),
        ("2025 spending", ("12月29日", "1月3日"), [2025, 2025]),
    ],
)
def test_a_date_with_no_year_takes_it_from_the_title(title, days, years):
    found = read(f"{title}\nDate,Text,Amount\n{days[0]},a,-1\n{days[1]},b,-2").transactions
    assert [each.date for each in found] == [date(years[0], 12, 29), date(years[1], 1, 3)]


def test_a_refund_with_no_row_of_its_own_is_pointed_out():
    reading = read("交易时间,商品,金额,收/支\n2027-05-01,米,30.00(已退款5.00),支出")
    assert (told(reading), reading.remarks[-1].key) == ("expense 30", "statement.refund_not_listed")


def test_a_double_entry_journal_is_named():
    with pytest.raises(Refusal, match="journal"):
        read("Date,Account,Amount\n2027-05-01,Assets:Giro,-5\n2027-05-01,Expenses:Tea,5")
