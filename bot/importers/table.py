"""CSV and TSV: an export, or any table with one evident text column."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from bot.importers.records import BadRecord, Fields, Record
from bot.importers.shapes import Shape, is_export, shape_of
from bot.importers.source import Contents, Source

SUFFIXES = (".csv", ".tsv")

_DELIMITERS = ",;\t|"
_SAMPLE = 50  # rows
_HEADER_WITHIN = 20  # rows
_PHRASE = re.compile(r"[^\W\d_]\S{0,40} +\S{0,40}[^\W\d_]")
_SNOWFLAKE = re.compile(r"[0-9]{17,19}")
_BARE_QUOTES = re.compile(r'(^|\t)"[^"\t\n]+"[^"\t\n]', re.MULTILINE)


@dataclass(frozen=True)
class Table:
    delimiter: str
    names: list[str]
    rows_above: int  # a title and the header


def named_table(source: Source, *, exports_only: bool) -> Table | None:
    """The table whose header names a text column, if there is one."""
    found = []
    for delimiter in _DELIMITERS:
        rows = _sample(source, delimiter)
        for number, row in enumerate(rows[:_HEADER_WITHIN], 1):
            fields = Fields(row)
            if not fields.has_text:
                continue
            below = [len(cells) for cells in rows[number:] if cells]
            fits = below.count(len(row)) * 10 > len(below) * 9
            if source.suffix in SUFFIXES:
                likely = len(row) > 1 or delimiter == ","
            else:  # a song may have the line "love, quote" too
                likely = len(row) > 1 and fits and len(below) > 1 and not exports_only
            if is_export(fields) or likely:
                rank = (is_export(fields), fits, -number, len(row))
                found.append((rank, Table(delimiter, row, number)))
    return max(found, key=lambda ranked: ranked[0])[1] if found else None


def unnamed_table(source: Source) -> Table:
    """The table in which just one column holds phrases."""
    samples = {mark: [row for row in _sample(source, mark) if any(row)] for mark in _DELIMITERS}
    widths = {mark: {len(row) for row in rows} for mark, rows in samples.items()}
    even = [mark for mark in _DELIMITERS if len(widths[mark]) == 1 and widths[mark] != {1}]
    delimiter = max(even, key=lambda mark: max(widths[mark]), default=",")
    rows = samples[delimiter]
    # Uneven rows are one column whose commas were never quoted.
    columns = list(zip(*(row if even else [", ".join(row)] for row in rows), strict=True))
    wordy = [
        column
        for column in columns
        if sum(bool(_PHRASE.search(cell)) for cell in column) * 2 >= len(column)
    ]
    # An export that has lost its header must not pass for a harmless list.
    if len(wordy) != 1 or any(_SNOWFLAKE.fullmatch(cell) for row in rows for cell in row):
        raise source.bad("no column is evidently the text. Name it “text” in a header.", "row 1")
    names = ["text" if column is wordy[0] else "" for column in columns]
    has_header = not _PHRASE.search(wordy[0][0]) or any(
        column[-1].isdigit() and not column[0].isdigit() for column in columns
    )
    blank = next(n for n, row in enumerate(_sample(source, delimiter)) if any(row))
    return Table(delimiter, names, blank + has_header)


def read(source: Source, table: Table) -> Contents:
    container = "TSV" if table.delimiter == "\t" else "CSV"
    shape = shape_of(source, dict.fromkeys(table.names), container)
    return shape.contents(source, _records(source, table, shape))


def _records(source: Source, table: Table, shape: Shape) -> Iterator[Record]:
    names, number = table.names, 0
    rows = _rows(source, source.lines(), table.delimiter, trim=len(names) > 1)
    try:
        for number, row in enumerate(rows, 1):
            if number <= table.rows_above or row == names or not any(map(str.strip, row)):
                continue
            if len(names) == 1:
                row = [table.delimiter.join(row)]
            if any(row[len(names) :]):
                raise BadRecord(f"{len(row)} cells, but the header has {len(names)}.")
            row += [""] * (len(names) - len(row))
            if record := shape.record(dict(zip(names, row, strict=False))):
                yield record
    except BadRecord as error:
        raise source.bad(str(error), f"row {number}") from None
    except csv.Error as error:
        cause = f"a quotation mark is stray or never closed, or a cell too long ({error})."
        raise source.bad(cause, f"row {number + 1}") from None


def _rows(
    source: Source, lines: Iterator[str], delimiter: str, *, trim: bool
) -> Iterator[list[str]]:
    unquoted = delimiter == "\t" and _BARE_QUOTES.search(source.head)
    return csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=trim,
        strict=True,
    )


def _sample(source: Source, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the wrong delimiter, or the end of the head
        lines = iter(source.head.split("\n"))
        for row in islice(_rows(source, lines, delimiter, trim=True), _SAMPLE):
            rows.append(row)
    return rows
