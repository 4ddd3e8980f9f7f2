import pytest

from daykeeper.charsets import decoded

ROWS = "Date,Amount,Note\n" + "2027-03-01,3.50,bus\n" * 20_000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("对花生过敏", "gbk"),
        ("日期,金额,备注\n" + "2027-03-01,28,午饭\n" * 10, "gbk"),
        ("日期,金額,備註\n2027-03-01,28,午餐\n", "big5"),
        ("日付,金額,摘要\n2027-03-01,28,ランチ\n", "cp932"),
        ("날짜,금액,내용\n2027-03-01,28,점심\n", "cp949"),
        ("Дата;Сумма;Описание\n01.03.2027;28;Обед\n", "cp1251"),
        *((f"Date;Amount\n01.03.2027;{amount}\n", "cp1252") for amount in ("£3.50", "¥350", "3,50 €", "1\xa0234,50")),
        *(("日期,金额\n2027-03-01,28\n", each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        *((f"{ROWS}2027-03-02,4,Café\n", each) for each in ("utf-8", "cp1252")),
    ],
    ids=lambda value: value[-12:],
)
def test_text_reads_as_it_was_written(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("rows", [1, 2, 10])
@pytest.mark.parametrize("note", ["Café Zürich", "Bäckerei Müller", "Größe", "Peña", "Alimentação", "PRÉLÈVEMENT"])
def test_a_short_western_statement_keeps_its_accents(note, rows):
    text = "Date,Amount,Description\r\n" + f"2027-03-01,3.50,{note}\r\n" * rows
    assert decoded(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("note", "encoding"), [("午饭", "gbk"), ("午餐", "big5"), ("タクシー", "cp932"), ("Такси", "cp1251")]
)
def test_one_word_in_another_script_is_enough(note, encoding):
    text = f"date,amount,note\r\n2027-03-01,28,{note}\r\n"
    assert decoded(text.encode(encoding)) == text


def test_what_is_not_text_gives_none():
    assert decoded(bytes(range(256))) is None


def test_text_that_is_cut_within_a_character_is_refused_unless_errors_are_replaced():
    cut = "午饭和晚饭".encode()[:-1]
    assert (decoded(cut), decoded(cut, "replace")) == (None, "午饭和晚\ufffd")
