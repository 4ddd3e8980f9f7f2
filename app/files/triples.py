"""Files of subject-relation-object facts: a table with a heading, JSON, or JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import Any

from ...charsets import decoded
from ...domain.core.refusals import Refusal
from ...domain.memory.triples import LONGEST, MAX_TRIPLES, Triple, TripleFile
from ...language.lexicon import LANGUAGES, load
from ...language.normalise import fold
from .file import File

_PARTS = ("subject", "relation", "object")
_DELIMITERS = ",\t;|，"
_START = 2**14
_MOST_TITLE_ROWS = 10
_FIRST_OBJECT = re.compile(r'(?:\{\s*"triples"\s*:\s*)?\[?\s*(\{[^{}]*\})')
_FIRST_LIST = re.compile(r'(?:\{\s*"triples"\s*:\s*)?\[\s*\[\s*"')


def holds_triples(file: File) -> bool:
    start = file.content[:_START]
    if len(file.content) > _START and b"\0" not in start:
        start = start[: max(start.rfind(b"\n"), start.rfind(b'"'))]  # Not in the middle of a character.
    text = _unfenced(decoded(start, "replace") or "").lstrip()
    if not text.startswith(("{", "[")):
        return _heading(text) is not None
    first = _FIRST_OBJECT.match(text)
    return bool(_columns(re.findall(r'"([^"]+)"\s*:', first[1])) if first else _FIRST_LIST.match(text))


def read_triples(file: File) -> TripleFile:
    text = _unfenced(file.text())
    rows = _json_rows(file.name, text.strip()) if text.lstrip().startswith(("{", "[")) else _table_rows(file.name, text)
    triples = []
    for number, row in islice(rows, MAX_TRIPLES + 1):
        try:
            triples.append(Triple.model_validate(dict(zip(_PARTS, row, strict=True))))
        except ValueError:
            raise Refusal("triples.bad_row", name=file.name, row=number, limit=LONGEST) from None
    if not 0 < len(triples) <= MAX_TRIPLES:
        raise Refusal("triples.too_many" if triples else "triples.empty", name=file.name, limit=MAX_TRIPLES)
    return TripleFile(name=file.name, triples=triples)


def _unfenced(text: str) -> str:
    """Without the code fence that a chat model puts around its output. Lines keep their numbers."""
    return re.sub(r"^```\w*(?=\r?$)", "", text, flags=re.MULTILINE)


def _table_rows(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    heading = _heading(text)
    if heading is None:
        raise Refusal("triples.empty", name=name)
    skipped, delimiter, columns, width = heading
    reader = csv.reader(islice(StringIO(text, newline=None), skipped, None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            blank = not "".join(cells).strip() or (len(cells) == 1 and cells[0].startswith(("#", "\x1a")))
            if not (blank or _columns(cells) == columns):
                # A cell beyond the heading means an unquoted delimiter, which would cut a value short.
                overflows = "".join(cells[width:]).strip()
                yield skipped + reader.line_num, [] if overflows else [cells[at] for at in columns if at < len(cells)]
    except csv.Error:
        raise Refusal("triples.bad_row", name=name, row=skipped + reader.line_num, limit=LONGEST) from None


def _heading(text: str) -> tuple[int, str, list[int], int] | None:
    """Its line number, the delimiter, the three columns' places, and how many columns there are."""
    for number, line in enumerate(islice(StringIO(text[:20_000], newline=None), _MOST_TITLE_ROWS), 1):
        for delimiter in _DELIMITERS:
            cells = [cell.strip().strip('"') for cell in line.split(delimiter)]
            if columns := _columns(cells):
                return number, delimiter, columns, max(at for at, cell in enumerate(cells, 1) if cell)
    return None


def _json_rows(name: str, text: str) -> Iterator[tuple[int, list[Any]]]:
    decoder, values, at = json.JSONDecoder(parse_float=str), [], 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            listed = value.get("triples") if isinstance(value, dict) else value
            values += listed if isinstance(listed, list) else [value]
            while text[at : at + 1].isspace():
                at += 1
    except json.JSONDecodeError as error:
        raise Refusal("import.not_json", name=name, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("triples.empty", name=name) from None
    for number, value in enumerate(values, 1):
        if isinstance(value, dict):
            value = [list(value.values())[at] for at in _columns(list(value)) or ()]
        yield number, value if isinstance(value, list) else []


def _columns(cells: list[str]) -> list[int] | None:
    names = [fold(cell).strip() for cell in cells]
    tables = [load(language, "facts")["columns"] for language in LANGUAGES]
    known = [{word for table in tables for word in table[part].split("|")} for part in _PARTS]
    places = [at for words in known for at in islice((at for at, name in enumerate(names) if name in words), 1)]
    return places if len(places) == len(_PARTS) else None
