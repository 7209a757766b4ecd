"""CSV and TSV: an export, or any table with one evident text column."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from bot.errors import BadFile
from bot.importers.inputs import MAX_LINE, Contents, Input
from bot.importers.lists.discord_exports import is_export
from bot.importers.lists.fields import SPEAKERS, Fields, Item, advice, fold, wordiest
from bot.importers.lists.shapes import shape_of

_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"
_SAMPLE = 50  # rows
_HEADER_WITHIN = 20  # rows
_PHRASE = re.compile(r"[^\W\d_]\S{0,40} +\S{0,40}[^\W\d_]")
_SNOWFLAKE = re.compile(r"[0-9]{17,19}")
_COLUMN_NAME = re.compile(r"([^\W\d][\w-]*( [\w-]+)?)?")
_BARE_QUOTES = re.compile(r'(^|\t)"[^"\t\n]+"[^"\t\n]', re.MULTILINE)


@dataclass(frozen=True)
class Table:
    delimiter: str
    names: list[str]
    rows_above: int  # a title and the header
    field: str = ""


def find(given: Input, field: str, *, exports_only: bool) -> Table | None:
    """The table that the file holds, if it is one."""
    named = _named(given, field, exports_only=exports_only)
    if named or exports_only or given.suffix not in _SUFFIXES:
        return named
    return _unnamed(given, field)


def _named(given: Input, field: str, *, exports_only: bool) -> Table | None:
    """The table whose header names a text column."""
    found = []
    for delimiter in _DELIMITERS:
        rows = _sample(given, delimiter)
        for number, row in enumerate(rows[:_HEADER_WITHIN], 1):
            header: Item = dict.fromkeys(row)
            fields = Fields([header], "" if field.isdigit() else field)
            exported = is_export(fields)
            if not (fields.text or exported) or (field.isdigit() and not exported):
                continue
            below = [cells for cells in rows[number:] if cells]
            fits = sum(len(cells) == len(row) for cells in below) * 10 > len(below) * 9
            if given.suffix in _SUFFIXES:
                likely = len(row) > 1 or delimiter == ","
            else:  # a song may have the line "love, quote" too
                likely = len(row) > 1 and fits and len(below) > 1 and not exports_only
            sample = [header, *(dict(zip(row, cells, strict=False)) for cells in below)]
            if exported or (likely and Fields(sample, field).text):
                rank = (exported, fits, -number, len(row))
                found.append((rank, Table(delimiter, row, number, "" if exported else field)))
    return max(found, key=lambda ranked: ranked[0])[1] if found else None


def _unnamed(given: Input, field: str) -> Table:
    """The table in which one column evidently holds the text, or has the number in `field`."""
    samples = {mark: [row for row in _sample(given, mark) if any(row)] for mark in _DELIMITERS}
    widths = {mark: {len(row) for row in rows} for mark, rows in samples.items()}
    even = [mark for mark in _DELIMITERS if len(widths[mark]) == 1 and widths[mark] != {1}]
    delimiter = max(even, key=lambda mark: max(widths[mark]), default=",")
    rows = samples[delimiter]
    # Uneven rows are one column whose commas were never quoted.
    columns = list(zip(*(row if even else [", ".join(row)] for row in rows), strict=True))
    top = [column[0] for column in columns]
    numbers = [str(number + 1) for number in range(len(columns))]
    text = numbers.index(field) if field in numbers else None if field else _evident(columns)
    # An export that has lost its header must not pass for a harmless list.
    if any(_SNOWFLAKE.fullmatch(cell) for row in rows for cell in row):
        raise given.bad("no field is evidently the text. Name it “text” in a header.", "row 1")
    if text is None:
        names = top if all(map(_COLUMN_NAME.fullmatch, top)) else numbers
        raise given.bad(advice(names, field), "row 1")
    names = [name if fold(name) in SPEAKERS else "" for name in top]
    has_header = (
        any(names)
        or not _PHRASE.search(top[text])
        or any(column[-1].isdigit() and not column[0].isdigit() for column in columns)
    )
    names[text] = "text" if text == _evident(columns) else f"column {field}"
    blank = next(n for n, row in enumerate(_sample(given, delimiter)) if any(row))
    return Table(delimiter, names, blank + has_header, names[text])


def _evident(columns: Sequence[Sequence[str]]) -> int | None:
    wordy = [number for number, cells in enumerate(columns) if _are_phrases(cells)]
    if len(wordy) > 1:
        wordy = [number for number in wordy if fold(columns[number][0]) not in SPEAKERS]
    return wordy[0] if len(wordy) == 1 else wordiest(columns)


def _are_phrases(cells: Sequence[str]) -> bool:
    return sum(bool(_PHRASE.search(cell)) for cell in cells) * 2 >= len(cells)


def read(given: Input, table: Table) -> Contents:
    rows = _sample(given, table.delimiter)[table.rows_above :]
    sample = [dict(zip_longest(table.names, row[: len(table.names)])) for row in rows if any(row)]
    sample = [item for item in sample if list(item.values()) != table.names]
    fields = Fields([*sample, dict.fromkeys(table.names)], table.field)
    shape = shape_of(given, "TSV" if table.delimiter == "\t" else "CSV", sample, fields)
    items = _Items(given, table)
    return shape.contents(items, items.bad)


class _Items:
    def __init__(self, given: Input, table: Table) -> None:
        self._given = given
        self._table = table
        self._row = 0
        self._row_size = 0

    def bad(self, cause: str) -> BadFile:
        return self._given.bad(cause, f"row {self._row}")

    def __iter__(self) -> Iterator[dict[str, str]]:
        names, delimiter = self._table.names, self._table.delimiter
        try:
            for row in _rows(self._given, self._lines(), delimiter, trim=len(names) > 1):
                self._row, self._row_size = self._row + 1, 0
                is_header = self._row <= self._table.rows_above or row == names
                if is_header or not any(map(str.strip, row)):
                    continue
                if len(names) == 1:
                    row = [delimiter.join(row)]
                if any(row[len(names) :]):
                    raise self.bad(f"{len(row)} cells, but the header has {len(names)}.")
                yield dict(zip(names, row, strict=False))
        except csv.Error as error:
            self._row += 1
            cause = f"a quotation mark is stray or never closed, or a cell too long ({error})."
            raise self.bad(cause) from None

    def _lines(self) -> Iterator[str]:
        for line in self._given.lines():
            self._row_size += len(line)
            if self._row_size > MAX_LINE:
                raise csv.Error("the row is larger than the limit")
            yield line


def _rows(given: Input, lines: Iterator[str], delimiter: str, *, trim: bool) -> Iterator[list[str]]:
    unquoted = delimiter == "\t" and _BARE_QUOTES.search(given.head)
    return csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=trim,
        strict=True,
    )


def _sample(given: Input, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the wrong delimiter, or the end of the head
        lines = iter(given.head.split("\n"))
        for row in islice(_rows(given, lines, delimiter, trim=True), _SAMPLE):
            rows.append(row)
    return rows
