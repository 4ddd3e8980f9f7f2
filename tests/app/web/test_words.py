"""The page's words: both languages have the same, and the scripts ask for no others."""

import json
import re

from daykeeper.app.web.assets import FOLDER, read_assets


def words(language):
    def flat(prefix, found):
        if isinstance(found, dict) and not ("other" in found and found.keys() <= {"one", "other"}):
            return {key: text for name, each in found.items() for key, text in flat(f"{prefix}.{name}", each).items()}
        return {prefix[1:]: found["other"] if isinstance(found, dict) else found}

    return flat("", json.loads(read_assets().files[f"words/{language}.json"].content))


def scripts():
    return {path.relative_to(FOLDER).as_posix(): path.read_text(encoding="utf-8") for path in FOLDER.rglob("*.js")}


def test_both_languages_have_the_same_words_with_the_same_blanks():
    def blanks(language):
        return {key: set(re.findall(r"\{(\w+)\}", str(text))) for key, text in words(language).items()}

    assert blanks("en") == blanks("zh")


def test_every_key_that_a_script_names_has_words():
    named = {key for script in scripts().values() for key in re.findall(r'\bt\("([\w.-]+)"', script)}
    assert "common.undo" in named
    assert named - words("en").keys() == set()


def test_no_script_reads_text_as_html():
    sinks = r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|srcdoc|\beval\("
    assert [name for name, script in scripts().items() if re.search(sinks, script)] == []
