"""A table as Markdown, LaTeX or plain text. Whatever a cell holds stays text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from stumper.plain_text import in_markdown, one_line

LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # Brackets and a star would be read as options of the line break before them.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)
# pdfLaTeX stops at these letters, and the other engines' usual font leaves them out.
GREEK = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho
    varsigma sigma tau upsilon phi chi psi omega
"""
LATEX_ESCAPES |= {ord("α") + at: f"$\\{name}$" for at, name in enumerate(GREEK.split())}


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int  # Those after them hold numbers.
    notes: Sequence[str] = ()


def as_markdown(table: Table) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(in_markdown, cells))} |\n"

    yield line(table.header)
    yield f"|{'---|' * table.text_columns}{'--:|' * (len(table.header) - table.text_columns)}\n"
    yield from map(line, table.rows)
    yield from (f"\n{in_markdown(note)}\n" for note in table.notes)


def as_latex(table: Table) -> Iterator[str]:
    def escaped(text: str) -> str:
        return re.sub("-(?=-)", "-{}", one_line(text).translate(LATEX_ESCAPES))

    def stacked(heading: str) -> str:
        lines = r" \\ ".join(map(escaped, wrap(heading, 9, break_long_words=False)))
        return rf"\shortstack[r]{{{lines}}}"

    texts, numbers = table.header[: table.text_columns], table.header[table.text_columns :]
    header = " & ".join([*map(escaped, texts), *map(stacked, numbers)])
    yield (
        "\\begingroup\\footnotesize\\raggedright\\setlength{\\tabcolsep}{4pt}\n"
        f"\\begin{{tabular}}{{{'l' * len(texts)}{'r' * len(numbers)}}}\n"
        f"\\hline\\noalign{{\\smallskip}}\n{header} \\\\\n\\hline\n"
    )
    yield from (f"{' & '.join(map(escaped, row))} \\\\\n" for row in table.rows)
    yield "\\hline\n\\end{tabular}\\par\\smallskip\n"
    yield from (f"{escaped(note)}\\par\n" for note in table.notes)
    yield "\\endgroup\n"


def as_text(table: Table) -> Iterator[str]:
    lines = [[one_line(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for cells in lines:
        padded = (
            cell.ljust(widths[at]) if at < table.text_columns else cell.rjust(widths[at])
            for at, cell in enumerate(cells)
        )
        yield f"{'  '.join(padded).rstrip()}\n"
    yield from (f"{one_line(note)}\n" for note in table.notes)
