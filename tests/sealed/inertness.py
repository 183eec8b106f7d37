"""Reading whatever the site sends, and finding text in it that has become something else."""

import csv
import io
import re
from functools import lru_cache
from html.parser import HTMLParser
from pathlib import PurePath
from zipfile import ZipFile

from markdown_it import MarkdownIt

NUMBER = re.compile(r"[+-]?[\d.,]+(e[+-]?\d+)?")
ENDINGS = {".md": "text/markdown", ".parquet": "application/vnd.apache.parquet"}
LOADING = {"src", "srcset", "data", "poster", "action", "formaction", "xlink:href"}


def files_in(media_type, data):
    """Pairs of a media type and bytes, with archives and Parquet opened."""
    if media_type == "application/zip":
        with ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from files_in(ENDINGS[PurePath(name).suffix], archive.read(name))
    elif media_type == "application/vnd.apache.parquet":
        from pyarrow.parquet import read_table

        yield "text/plain", b"\n".join(_leaves(read_table(io.BytesIO(data)).to_pylist()))
    else:
        yield media_type, data


def _leaves(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield value if isinstance(value, bytes) else str(value).encode()


class _Markup(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.faults = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        values = {name: value or "" for name, value in attrs}
        if tag == "script" and not values.get("src", "").startswith("/static/"):
            self.faults.append("an inline script")
        for name, value in values.items():
            if name.startswith(("on", "hx-on")) or value.lower().startswith("javascript:"):
                self.faults.append(f"a script in {name}")
            is_loaded = name in LOADING or (name == "href" and tag != "a")
            if is_loaded and re.match("(https?:)?//", value):
                self.faults.append(f"{value} is loaded")


def _in_sheet(text):
    cells = (cell.strip() for row in csv.reader(io.StringIO(text)) for cell in row)
    signed = (cell for cell in cells if cell.startswith(("=", "+", "-", "@")))
    return [f"the formula {cell[:30]}" for cell in signed if not NUMBER.fullmatch(cell)]


def _in_markdown(text):
    body = re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.DOTALL)  # A data card's YAML.
    rows = [len(re.findall(r"(?<!\\)\|", line)) for line in body.splitlines()]
    is_ragged = any(a != b for a, b in zip(rows, rows[1:], strict=False) if a and b)  # noqa: RUF007
    return _Markup(MarkdownIt().render(body)).faults + ["a cell that is split"] * is_ragged


CHECKS = {
    "text/html": lambda text: _Markup(text).faults,
    "image/svg+xml": lambda text: _Markup(text).faults,
    "text/csv": _in_sheet,
    "text/markdown": _in_markdown,
    "application/x-tex": lambda text: ["a LaTeX command"] * ("\\input" in text),
}
INERT = {"application/json", "application/jsonl", "text/plain", "image/png"}


@lru_cache
def live_text_in(media_type, data):
    if media_type in INERT or not data:
        return []
    check = CHECKS.get(media_type)
    return check(data.decode()) if check else [f"{media_type}, which this test cannot read"]


def faults_in_headers(headers):
    policy = headers.get("Content-Security-Policy", "")
    rules = {name: values for name, *values in (rule.split() for rule in policy.split(";") if rule)}
    scripts = [values for name, values in rules.items() if name.startswith("script-src")]
    disposition = headers.get("Content-Disposition", "attachment")
    promises = {
        "only the site's own scripts": all(
            each == ["'self'"] for each in (rules.get("default-src"), *scripts)
        ),
        "no remote image": set(rules.get("img-src", ())) <= {"'self'", "data:", "blob:"},
        "no framing": rules.get("frame-ancestors") == ["'none'"],
        "no sniffing": headers.get("X-Content-Type-Options") == "nosniff",
        "no shared cache": "private" in headers.get("Cache-Control", ""),
        "a plain file name": re.fullmatch(r'\w+(; filename="\w[\w. -]*")?', disposition),
    }
    return [f"its headers do not promise {what}" for what, holds in promises.items() if not holds]
