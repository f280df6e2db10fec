"""CSV as spreadsheets save and open it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from posture_descriptor.errors import InputError

MAX_BYTES = 64 << 20
HEADER_WITHIN = 50  # lines
SEPARATORS = ',;\t|'
# What a spreadsheet would run as a formula, and the apostrophes that guard against it.
FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def as_text(value: Any) -> Any:
    """For a cell that a spreadsheet must show and never run. `read_cells` undoes it."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def read_cells(
    path: Path, columns: Mapping[str, str], required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its filled cells by column. `columns` takes a heading in lower case
    to its column's name. Titles, comments, empty rows and other columns are skipped, but not one
    that nearly has the name of an `optional` one."""
    lines = list(io.StringIO(_text(path), newline=''))
    skipped, separator, names = find_header(path, lines, columns, required)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f'{path} line {skipped} has more than one {repeated[0]} column')
    absent = [name for name in optional if name not in names]
    for heading, name in zip(_split(lines[skipped - 1], separator), names, strict=True):
        for close in [] if name else get_close_matches(heading.lower(), absent, 1, 0.8):
            raise InputError(f'{path} has a column {heading!r}: did you mean {close}?')
    reader = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True)
    line = skipped + 1
    try:
        for row in reader:
            cells = [_plain(cell) for cell in row]
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
            is_comment = bool(cells) and re.match(r'#(\s|$)', cells[0])
            is_header = all(_column(named.get(name, ''), columns) == name for name in required)
            if any(cells) and not is_comment and not is_header:
                if any(cells[len(names) :]):
                    raise InputError(
                        f'{path} line {line} has more cells than the header: '
                        f'put a value that holds {separator!r} in double quotes'
                    )
                yield line, named
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f'{path} line {line} is not valid CSV: {error}') from error


def _text(path: Path) -> str:
    with path.open('rb') as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f'{path} is too large for a table: the limit is {MAX_BYTES >> 20} MiB')
    try:
        return content.decode('utf-8-sig')
    except UnicodeDecodeError as error:
        raise InputError(f'{path} is not UTF-8 text: give a table saved as "CSV UTF-8"') from error


def find_header(
    path: Path, lines: list[str], columns: Mapping[str, str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Its line, its separator and the name of each column, empty for those of no use to us."""
    missing = list(required)
    for line, text in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in SEPARATORS:
            names = [_column(cell, columns) for cell in _split(text, separator)]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                return line, separator, names
    raise InputError(
        f'{path} has no header row with a column named {" and one named ".join(missing)}'
    )


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []


def _column(heading: str, columns: Mapping[str, str]) -> str:
    words = re.sub(r'[\W_]+', ' ', heading).lower().split()
    return columns.get(' '.join(words), '')


def _plain(cell: str) -> str:
    cell = cell.strip().strip('\ufeff\u200b\x1a')
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def whole_number(text: str) -> int:
    """From 0. A spreadsheet may have added decimal zeros or thousands separators."""
    if re.fullmatch(r'[1-9]\d{0,2}[.,]\d{3}', text):
        raise InputError(f'{text!r} can be read in two ways: write it as plain digits')
    if re.fullmatch(r"[1-9]\d{0,2}([.,'’\s]\d{3}){1,3}", text):  # noqa: RUF001
        return int(re.sub(r'\D', '', text))
    if match := re.fullmatch(r'\+?(\d{1,12})([.,]0*)?', text):
        return int(match[1])
    if re.fullmatch(r'\d(\.\d+)?[eE]\+?0?\d', text) and float(text).is_integer():
        return int(float(text))
    raise InputError(f'{text!r} is not a whole number from 0')


def seconds(text: str) -> float:
    """With a decimal point or comma, or as a player shows it: 1:05.5 or 0:01:05.5."""
    plain = unicodedata.normalize('NFKC', text)
    # A mark can only be one of thousands if a different one follows.
    if grouped := re.fullmatch(r"(\d{1,3}([.,' ])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d+)", plain):
        plain = grouped[1].replace(grouped[2], '') + grouped[3]
    match = re.fullmatch(
        r'\+?(?:(?:(\d{1,3}):)?(\d{1,4}):)?((?:\d{1,12}[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?)\s*s?',
        plain,
    )
    if not match:
        raise InputError(f'{text!r} is not a time in seconds from 0, such as 12.5')
    return 3600 * int(match[1] or 0) + 60 * int(match[2] or 0) + float(match[3].replace(',', '.'))
