"""The Memory page in a browser."""

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press


def test_a_memory_is_found_traced_replaced_and_forgotten(visit, ann):
    for words in ("I live in Paris", "I moved to Leeds", "my bike lock is blue"):
        ann.say(f"remember that {words}")
    page = visit(ann, "/memory")
    rows = page.locator(".memory .item-main")
    expect(rows).to_have_count(2)
    page.get_by_role("searchbox").fill("where do I live")
    expect(rows).to_have_count(1)
    rows.click()
    expect(page.locator(".memory-source")).to_contain_text("remember that I moved to Leeds")
    expect(page.locator(".memory-history li")).to_contain_text(["Leeds", "Paris"])
    look(page, "memory")
    press(page, "Edit")
    page.get_by_label("What to remember").fill("I live in York")
    page.get_by_role("switch").check()
    press(page, "Save")
    expect(rows).to_contain_text(["York"])

    rows.click()
    expect(page.locator(".memory-history li")).to_contain_text(["York", "Leeds", "Paris"])
    press(page, "Forget")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert ann.memories() == ["my bike lock is blue"]


def test_documents_are_uploaded_and_searched_and_a_broken_one_is_named(visit, browsers, ann):
    browsers.allow("status of 422")
    page = visit(ann, "/memory/knowledge", language="zh")
    press(page, "新建知识库")
    files = {
        "scan.pdf": b"not a PDF",
        "租约.md": "".join(f"# {n}\n押金是{n}个月的房租。\n" for n in range(12)).encode(),
    }
    files |= {f"{number}.txt": f"Page {number}".encode() for number in range(4)}
    page.get_by_label("选择文档").set_input_files(
        [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
    )
    expect(page.locator(".item-title")).to_have_count(5)
    expect(page.locator(".item-title", has_text="租约.md")).to_be_attached()
    expect(page.get_by_role("alert")).to_contain_text("scan.pdf")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    look(page, "upload-failure")
    press(page, "关闭")
    page.get_by_role("searchbox").fill("押金")
    expect(page.locator(".memory-passage")).to_have_count(10)
    page.locator(".more button").first.click()
    expect(page.locator(".memory-passage")).to_contain_text(["个月的房租"] * 12)


def test_the_form_asks_what_a_memory_replaces_and_keeps_what_was_set(visit, ann):
    ann.do("memory_save", content="the front door code is 4410", importance=5)
    page = visit(ann, "/memory")
    rows = page.locator(".memory .item-main")
    page.locator(".memory button.primary").click()
    page.get_by_label("What to remember").fill("the door code is 9021")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Does it replace")
    look(page, "memory-question")
    press(page, "Keep both")
    expect(rows).to_contain_text(["9021", "4410"])
    rows.first.click()
    expect(page.get_by_role("dialog")).to_contain_text("4410")
    look(page, "memory-rival")
    press(page, "Replace")
    expect(rows).to_have_count(1)

    rows.click()
    press(page, "Edit")
    page.get_by_label("What to remember").fill("the door has a key")
    page.get_by_role("switch").check()
    press(page, "Save")
    expect(rows).to_contain_text(["a key"])
    assert [each["importance"] for each in ann.export()["memories"]] == [5, 5, 5]
