"""Read columns of text as numbers, as people and spreadsheets write them."""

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


def numeric_columns(
    table: Table, names: list[str], required: bool = False
) -> dict[str, np.ndarray]:
    """Those of the named columns that hold numbers, with NaN for gaps."""
    numbers, written = {}, {}
    for name in names:
        try:
            numbers[name] = _cast(table.cells[name])
        except pa.ArrowInvalid:
            cleaned = _cleaned(table.cells[name])
            if marks := _decimal_marks(table, name, cleaned, required):
                written[name] = cleaned, marks

    # `1,234` and `1.234` can be read both ways, but a file has one convention.
    settled = {marks[0] for _, marks in written.values() if len(marks) == 1}
    if written and "," in settled:
        for name in [
            name for name in numbers if table.cells[name].str.contains(".", regex=False).any()
        ]:
            cleaned = _cleaned(table.cells[name])
            written[name] = cleaned, _decimal_marks(table, name, cleaned, required)
    elif written and any((values % 1 > 0).any() for values in numbers.values()):
        settled.add(".")
    convention = (
        settled.pop() if len(settled) == 1 else {";": ",", ",": "."}.get(table.delimiter or "")
    )
    for name, (cleaned, marks) in written.items():
        mark = (
            marks[0]
            if len(marks) == 1 or (not cleaned.str.contains(",").any() and convention != ",")
            else convention
        )
        if mark is None:
            example = cleaned[cleaned.str.contains(",")].iloc[0]
            raise GnasError(
                f"{table.path}: in the column '{name}', '{example}' may have a decimal comma or a "
                "thousands separator. Save the numbers without separators, with a decimal point."
            )
        grouping = "," if mark == "." else "."
        numbers[name] = _cast(
            cleaned.str.replace(grouping, "").str.replace(mark, ".").mask(cleaned == "")
        )

    for name, values in numbers.items():
        if (infinite := abs(values) > LARGEST).any():
            raise GnasError(
                f"{table.path}: the column '{name}' has the infinite value "
                f"'{table.cells[name][infinite].iloc[0]}'. Replace it, or leave the cell empty."
            )
    return {name: numbers[name] for name in names if name in numbers}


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


def _decimal_marks(table: Table, name: str, cleaned: pd.Series, required: bool) -> list[str]:
    """The decimal marks under which every cell is a number; none for a column of text."""
    cells = cleaned[cleaned != ""]
    fits = {mark: cells.str.fullmatch(form) for mark, form in FORMS.items()}
    if marks := [mark for mark, fit in fits.items() if fit.all()]:
        return marks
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
    return []
