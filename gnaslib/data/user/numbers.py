"""Read columns of text as numbers, as people and spreadsheets write them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from gnaslib.data.user.tables import Table
from gnaslib.errors import GnasError

GAPS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
BOOLEANS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
MOSTLY = 0.8  # a column with this share of numbers is one of numbers, and the rest are faults
LARGEST = float(np.finfo(np.float32).max)
# By decimal mark. The other mark may group thousands.
FORMS = {
    mark: rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\{other}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)"
    r"(?:e[+-]?\d+)?|[+-]?inf(?:inity)?"
    for mark, other in (".,", ",.")
}
UNIT = r"^[$€£¥] ?| ?[$€£¥%]$| [a-zµ°][a-z/²³]{0,5}$"
USUAL_MARKS: dict[str | None, str] = {";": ",", ",": "."}  # by the table's delimiter


class Written(NamedTuple):
    text: pd.Series
    marks: list[str]  # the decimal marks under which every cell is a number


def numeric_columns(
    table: Table, names: list[str], required: bool = False
) -> dict[str, np.ndarray]:
    """Those of the named columns that hold numbers, with NaN for gaps."""
    plain, written = {}, {}
    for name in names:
        try:
            plain[name] = _cast(table.cells[name])
        except pa.ArrowInvalid:
            if column := _written(table, name, required):
                written[name] = column

    # `1,234` and `1.234` can be read both ways, but a file has one convention.
    marks = {column.marks[0] for column in written.values() if len(column.marks) == 1}
    if "," in marks:  # so a point in another column may group thousands
        pointed = (name for name in plain if table.cells[name].str.contains(".", regex=False).any())
        written |= {name: column for name in pointed if (column := _written(table, name, False))}
    elif written and any((values % 1 > 0).any() for values in plain.values()):
        marks.add(".")
    convention = marks.pop() if len(marks) == 1 else USUAL_MARKS.get(table.delimiter)
    numbers = plain | {name: _read(table, name, w, convention) for name, w in written.items()}

    for name, values in numbers.items():
        if (infinite := abs(values) > LARGEST).any():
            raise GnasError(
                f"{table.path}: the column '{name}' has the infinite value "
                f"'{table.cells[name][infinite].iloc[0]}'. Replace it, or leave the cell empty."
            )
    return {name: numbers[name] for name in names if name in numbers}


def _read(table: Table, name: str, column: Written, convention: str | None) -> np.ndarray:
    text, with_comma = column.text, column.text[column.text.str.contains(",")]
    mark = column.marks[0] if len(column.marks) == 1 else convention
    if mark is None and len(with_comma):
        raise GnasError(
            f"{table.path}: in the column '{name}', '{with_comma.iloc[0]}' may have a decimal "
            "comma or a thousands separator. Save it with a decimal point and no separators."
        )
    grouping = "." if mark == "," else ","
    return _cast(text.str.replace(grouping, "").str.replace(",", ".").mask(text == ""))


def _cast(text: pd.Series) -> np.ndarray:
    return pa.chunked_array(pa.array(text)).cast(pa.float64()).to_numpy()


def _cleaned(text: pd.Series) -> pd.Series:
    """Without case, units, spaces between thousands or accountants' brackets. Gaps become ""."""
    text = text.str.normalize("NFKC").str.lower()
    text = text.mask(text.isin(GAPS), "")
    if text.isin([*BOOLEANS, ""]).all():
        return text.replace(BOOLEANS)
    text = text.str.replace("−", "-").str.replace(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)
    if text.str.extract(f"({UNIT})")[0].nunique() == 1:  # kg beside g would not be one scale
        text = text.str.replace(UNIT, "", regex=True)
    return text.str.replace(r"[ '’](\d{3})\b", r"\1", regex=True)


def _written(table: Table, name: str, required: bool) -> Written | None:
    """None for a column of text."""
    cleaned = _cleaned(table.cells[name])
    cells = cleaned[cleaned != ""]
    fits = {mark: cells.str.fullmatch(form) for mark, form in FORMS.items()}
    if marks := [mark for mark, fit in fits.items() if fit.all()]:
        return Written(cleaned, marks)
    best = max(fits.values(), key=lambda fit: fit.sum())
    # A few numerals among a few levels, as in 1, 2, 3, 4, 5+, are categories.
    if required or (
        (fits["."] | fits[","]).mean() >= MOSTLY and cells.nunique() > min(10, len(cells) / 2)
    ):
        raise GnasError(
            f"{table.path}: the column '{name}' holds numbers, but also "
            f"'{table.cells[name][best.idxmin()]}'. Correct that cell or empty it, "
            "or leave the column out with --ignore."
        )
    return None
