import io
import zipfile

import pytest

from daykeeper.domain.conversation.skills.document import read_document
from daykeeper.domain.conversation.skills.folders import examples, read_path, read_upload
from daykeeper.domain.core.refusals import Refusal

TEXT = "---\nname: 周报\ndescription: 写周报时使用，列出本周完成的事情。\n---\n\n先列出三件完成的事。\n"


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def refusal(read, given):
    with pytest.raises(Refusal) as raised:
        read(given)
    return raised.value.key.removeprefix("skill.")


def test_each_example_is_named_for_its_folder():
    assert [read_document(read_path(path).text).name for path in examples().values()] == list(examples())
    assert list(examples()) == ["tarot", "translator", "writer"]


def test_old_line_ends_and_pasted_spaces_read_the_same():
    assert read_upload(TEXT.replace("\n", "\r").encode()).text == TEXT
    assert read_document(TEXT.replace(": ", ":\xa0")) == read_document(TEXT)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding):
    assert read_upload(TEXT.replace("\n", "\r\n").encode(encoding)).text == TEXT


@pytest.mark.parametrize(
    ("line", "description"),
    [
        ("Use when: a week ends", "Use when: a week ends"),
        ("For room #4", "For room #4"),
        (">\n  Two\n  lines", "Two lines"),
        ("no", "no"),
    ],
)
def test_a_description_is_read_as_it_was_meant(line, description):
    assert read_document(f"---\nname: a\ndescription: {line}\n---\nGo.\n---\nOn.").description == description


@pytest.mark.parametrize(
    "tools", ["note_read Bash(git add:*)", "note_read, Bash(git add:*)", "[note_read, Bash(git add:*)]"]
)
def test_declared_tools_may_be_a_text_or_a_list(tools):
    text = f"---\nname: a\ndescription: b\nallowed-tools: {tools}\n---\nGo."
    assert read_document(text).tools == ["note_read", "Bash(git add:*)"]


@pytest.mark.parametrize(
    ("front", "key"),
    [
        *((f"name: {name}\ndescription: b", "bad_name") for name in ("PDF", "-a", "a--b", "a_b", "../a", "a" * 65)),
        ("name: a", "missing"),
        ("name: a\ndescription: " + "b" * 1025, "long_description"),
        ("name: a\ndescription: 'b", "bad_yaml"),
        ("name: &n a\ndescription: *n", "bad_yaml"),
        ("name: a\ndescription: b\nmetadata: " + "[" * 2000 + "]" * 2000, "bad_yaml"),
        ('name: a\ndescription: "\\0"', "input.unstorable"),
        ("just words", "no_front_matter"),
    ],
    ids=lambda each: each[:30],
)
def test_what_the_specification_forbids_is_refused_by_name(front, key):
    assert refusal(read_document, f"---\n{front}\n---\nGo.") == key


def test_a_folder_gives_its_texts_and_nothing_from_outside_it(tmp_path):
    (folder := tmp_path / "skill").mkdir()
    (tmp_path / "diary.txt").write_text("private")
    (folder / "SKILL.md").write_text(TEXT)
    (folder / "notes.md").write_text("Notes")
    (folder / ".env").write_text("KEY=1")
    (folder / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (folder / "link.txt").symlink_to(tmp_path / "diary.txt")
    (folder / "up").symlink_to(tmp_path)
    read = read_path(folder)
    assert (read.files, read.left_out) == ({"notes.md": "Notes"}, ["link.txt", "logo.png"])


def test_a_zip_is_read_from_the_folder_that_holds_the_skill():
    read = read_upload(zipped({"a/skill.md": TEXT, "a/b/c.md": "C", "__MACOSX/a/._c.md": "", "README.md": "R"}))
    assert (read.text, read.files) == (TEXT, {"b/c.md": "C"})


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"a.md": "A"}, "no_main"),
        ({"a/SKILL.md": TEXT, "b/SKILL.md": TEXT}, "several"),
        ({"SKILL.md": TEXT, "../a.md": "A"}, "bad_path"),
        ({"SKILL.md": TEXT, "a.md": "a" * 20_000_000}, "too_large"),
    ],
)
def test_a_bad_zip_is_refused(files, key):
    assert refusal(read_upload, zipped(files)) == key
    assert refusal(read_upload, zipped(files)[:40]) == "bad_zip"
