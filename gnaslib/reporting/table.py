"""One data frame, written as CSV, Markdown, LaTeX and HTML."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from markdown_it import MarkdownIt

from gnaslib.files import write_text

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "±": "$\\pm$",
    "†": "$^\\dagger$",
    "−": "$-$",
}
STYLE = (
    "body{font:15px/1.45 system-ui,sans-serif;margin:2em;color:#222;background:#fff}"
    "table{border-collapse:collapse}th{text-align:left;border-bottom:2px solid #222}"
    "td,th{padding:.25em .7em}td{border-bottom:1px solid #ddd;white-space:nowrap}"
    "p,li{max-width:55em}"
)


@dataclass(frozen=True)
class Table:
    """`cells` has a row for each cell, with its `dataset`, the `text` shown, and its numbers."""

    title: str
    cells: pd.DataFrame
    row_keys: list[str]
    notes: list[str]
    across: str = "dataset"

    def grid(self) -> pd.DataFrame:
        """Rows and columns in the order in which they first appear."""
        rows = pd.MultiIndex.from_frame(self.cells[self.row_keys].drop_duplicates())
        grid = self.cells.pivot(index=self.row_keys, columns=self.across, values="text")
        grid = grid.reindex(index=rows, columns=self.cells[self.across].unique()).reset_index()
        first = grid[self.row_keys[0]]
        grid[self.row_keys[0]] = first.mask(first == first.shift(), "")
        return grid.rename(columns={key: key.capitalize() for key in self.row_keys})

    def markdown(self) -> str:
        notes = "".join(f"- {note}\n" for note in self.notes)
        return f"# {self.title}\n\n{markdown_table(self.grid())}\n\n{notes}"

    def latex(self) -> str:
        """A float that needs the packages booktabs and graphicx."""
        grid = self.grid()
        head, *body = (
            " & ".join(map(_escape, row)) + " \\\\" for row in [grid.columns, *grid.values]
        )
        columns = "l" * len(self.row_keys) + "c" * (grid.shape[1] - len(self.row_keys))
        lines = [
            "% Needs \\usepackage{booktabs,graphicx}",
            "\\begin{table*}",
            "\\centering",
            f"\\caption{{{_escape(re.sub(r'^Table [0-9]+[.] ', '', self.title))}}}",
            "\\footnotesize",
            "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
            f"\\begin{{tabular}}{{{columns}}}",
            *("\\toprule", head, "\\midrule", *body, "\\bottomrule"),
            "\\end{tabular}}",
            f"\\par\\smallskip{{\\footnotesize\\raggedright {_escape(' '.join(self.notes))}\\par}}",
            "\\end{table*}",
        ]
        return "\n".join(lines) + "\n"

    def write(self, stem: Path) -> None:
        numbers = self.cells.round(2).convert_dtypes()
        write_text(stem.with_suffix(".csv"), numbers.to_csv(index=False, lineterminator="\n"))
        write_text(stem.with_suffix(".tex"), self.latex())
        write_page(stem, self.markdown())


def markdown_table(frame: pd.DataFrame) -> str:
    return frame.to_markdown(index=False, disable_numparse=True)


def write_page(stem: Path, markdown: str) -> None:
    """Write Markdown, and the same as HTML, which Snakemake's report can show."""
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    head = f'<!doctype html>\n<meta charset="utf-8">\n<style>{STYLE}</style>\n'
    write_text(stem.with_suffix(".md"), markdown)
    write_text(stem.with_suffix(".html"), head + body)


def _escape(text: object) -> str:
    return str(text).translate(str.maketrans(LATEX))
