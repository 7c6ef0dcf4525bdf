"""Read a table with every cell as text, so that `007` and `NA` stay what they are."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv
from pyarrow import parquet

from gnaslib.errors import GnasError

DELIMITERS = ("\t", ";", "|", ",", " ")  # the rarer inside a cell, the earlier
COMMENT = ("#", "%")
SAMPLE_LINES = 60
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")

Row = list[str]
# Given a file's first rows, the index of its header (None for none) and of its first data row.
Locate = Callable[[list[Row]], tuple[int | None, int]]


@dataclass(frozen=True)
class Table:
    path: Path
    cells: pd.DataFrame  # stripped text; a gap is ""
    has_header: bool = True
    delimiter: str | None = None
    skipped: tuple[str, ...] = ()  # the lines that were taken for titles or comments

    def find(self, name: str) -> str | None:
        """The column of that name. Case and spacing count only if they tell two apart."""
        if name in self.cells:
            return name
        return next((column for column in self.cells if folded(column) == folded(name)), None)

    def column(self, name: str, role: str) -> str:
        """By name, or else by position: 1 is the first, and -1 or `last` the last."""
        if found := self.find(name):
            return found
        number, columns = position(name), list(self.cells)
        if number and abs(number) <= len(columns):
            return columns[number - 1 if number > 0 else number]
        shown = ", ".join(columns[:12]) + ", ..." * (len(columns) > 12)
        raise GnasError(
            f"{self.path} has no {role} column '{name}'. Its columns are: {shown}."
            + " It has no header, so give a number, such as 2 or -1." * (not self.has_header)
        )


def folded(name: str) -> str:
    return re.sub(r"[\s_#%-]+", "", name).casefold()


def position(name: str) -> int | None:
    return -1 if name == "last" else int(name) if re.fullmatch(r"-?\d+", name) else None


def kind_of(path: Path) -> str:
    """The file's extension, under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        content = path.read_bytes()
        return gzip.decompress(content) if path.suffix.lower() == ".gz" else content
    except (OSError, EOFError, zlib.error) as error:
        raise GnasError(f"Cannot read {path}: {error}.") from error


def read_text(path: Path) -> str:
    decoded = from_bytes(
        read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise GnasError(f"{path} is not a text file. Save it as CSV in UTF-8, or as Parquet.")
    return str(decoded)


def read_table(path: Path, locate: Locate) -> Table:
    table = (
        _read_parquet(path)
        if kind_of(path) in (".parquet", ".pq")
        else _read_delimited(path, locate)
    )
    if table.cells.empty:
        raise GnasError(f"{path} has no rows of data.")
    return table


def _read_parquet(path: Path) -> Table:
    try:
        stored = parquet.read_table(pa.BufferReader(read_bytes(path)))
    except pa.ArrowException as error:
        raise GnasError(f"Cannot read {path} as Parquet: {error}") from error
    columns = {}
    for name, values in zip(stored.column_names, stored.columns, strict=True):
        if pa.types.is_fixed_size_list(values.type) or pa.types.is_nested(values.type):
            raise GnasError(f"{path}: the column '{name}' holds lists. Give each value a column.")
        columns[name] = values.cast(pa.string()).fill_null("")
    return Table(path, _tidied(path, pa.table(columns).to_pandas(), stored.column_names))


class _Sample(NamedTuple):
    """The first lines, as one delimiter splits them."""

    delimiter: str
    rows: dict[int, Row]  # by line number; only those of the usual width
    agreement: float


def _sample(lines: list[str], delimiter: str) -> _Sample:
    reader = csv.reader(
        (line.strip() + "\n" if delimiter == " " else line for line in lines),
        delimiter=delimiter,
        skipinitialspace=True,
    )
    rows, number = {}, 0
    for row in reader:
        if any(cell.strip() for cell in row):
            rows[number] = [cell.strip() for cell in row]
        number = reader.line_num
    plain = [row for row in rows.values() if not row[0].startswith(COMMENT)] or list(rows.values())
    # Later rows first, so that in a short file titles do not outvote the data.
    width, count = Counter(map(len, reversed(plain))).most_common(1)[0]
    usual = {number: row for number, row in rows.items() if len(row) == width}
    return _Sample(delimiter, usual, count / len(plain) if width > 1 else 0)


def _read_delimited(path: Path, locate: Locate) -> Table:
    text = read_text(path)
    if not text.strip():
        raise GnasError(f"{path} is empty.")
    lines: list[str] = []
    counted = 0
    for line in LINE.finditer(text):
        lines.append(line[0])
        counted += bool(line[0].strip()) and not line[0].startswith(COMMENT)
        if counted == SAMPLE_LINES:
            break
    try:
        samples = [_sample(lines, delimiter) for delimiter in DELIMITERS]
    except csv.Error as error:
        raise GnasError(f"Cannot read {path} as a table: {error}. Check its quotes.") from error
    # Text has spaces, so they separate cells only where nothing else does.
    sample = max(samples, key=lambda s: s.agreement / 2 if s.delimiter == " " else s.agreement)
    numbers, rows = list(sample.rows), list(sample.rows.values())
    header, first = locate(rows)
    start = numbers[header] + 1 if header is not None else numbers[min(first, len(rows) - 1)]
    above = lines[: numbers[header] if header is not None else start]
    names = [f"column {n}" for n in range(1, len(rows[0]) + 1)] if header is None else rows[header]
    if header is not None:
        start += sum(name.count("\n") for name in names)

    body = text[sum(map(len, lines[:start])) :]
    cells, comments = _parse(path, body, sample.delimiter, len(names))
    skipped = tuple(
        line.strip() for line in [*above, *comments] if line.strip(f"{sample.delimiter} \r\n")
    )
    return Table(path, _tidied(path, cells, names), header is not None, sample.delimiter, skipped)


def _parse(path: Path, body: str, delimiter: str, width: int) -> tuple[pd.DataFrame, list[str]]:
    """The rows, and the comment lines among them. Any other row of the wrong width is an error."""
    comments: list[str] = []
    ragged: list[str] = []

    def other_width(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f"{delimiter} \t"):
            (comments if row.text.startswith(COMMENT) else ragged).append(row.text)
        return "skip"

    if delimiter == " ":
        body = re.sub(r'(?m)("[^"]*")|^[ \t]+|[ \t]+(?=\r?$)|( )[ \t]+', r"\1\2", body)
    elif '"' in body:  # a quote only opens a cell as its first character
        body = body.replace(f'{delimiter} "', f'{delimiter}"')
    names = [str(number) for number in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body.encode() + b"\n"),
            arrow_csv.ReadOptions(column_names=names, block_size=2**24, use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, invalid_row_handler=other_width
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowException as error:
        raise GnasError(f"Cannot read {path} as a table: {error}") from error
    if ragged:
        raise GnasError(
            f"{path}: {len(ragged):,} of the rows do not have {width} cells, such as "
            f"'{ragged[0][:80]}'. Check their separators and quotes."
        )
    return table.to_pandas(), comments


def _tidied(path: Path, cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Strip the cells, name the columns, and drop empty rows and nameless empty columns."""
    columns: dict[str, pd.Series] = {}
    for number, (name, (_, values)) in enumerate(zip(names, cells.items(), strict=True), 1):
        values = values.astype("str").str.strip()
        if name in columns:
            raise GnasError(f"{path} has two columns named '{name}'. Rename one.")
        if name or (values != "").any():
            columns[name or f"column {number}"] = values
    cells = pd.DataFrame(columns)
    filled = (cells != "").any(axis=1)
    return cells if filled.all() else cells[filled].reset_index(drop=True)
