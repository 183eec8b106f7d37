"""The walk's checks can fail, and what they let through is still what was typed."""

import pytest

from stumper.tables import csv_lines, read_rows
from tests.sealed.inertness import faults_in_headers, live_text_in
from tests.sealed.secrets import hostile


@pytest.mark.parametrize(
    ("media_type", "text"),
    [
        *((kind, hostile("Raw")) for kind in ("text/html", "image/svg+xml", "application/x-tex")),
        ("text/html", '<img src="https://remote.invalid/x">'),
        ("text/html", '<b onclick="x">'),
        ("text/csv", 'a,"=1+1"'),
        ("text/markdown", "![x](//remote.invalid/x)"),
        ("text/markdown", "| a | b |\n|---|---|\n| a | b | c |"),
        ("application/x-new", "Anything"),
    ],
)
def test_text_that_was_not_escaped_is_found(media_type, text):
    assert live_text_in(media_type, text.encode())


def test_a_policy_that_allows_inline_scripts_is_found(db, client):
    headers = dict(client.get("/healthz").headers)
    assert not faults_in_headers(headers)
    headers["Content-Security-Policy"] += "; script-src 'self' 'unsafe-inline'"
    assert faults_in_headers(headers)


def test_no_formula_is_exported_and_every_key_comes_back(tmp_path):
    keys = ["-3", "+1.5e-3", "-3+x", "@A1", "'=1", "\t=1", hostile("Key")]
    exported = "".join(csv_lines(["key"], [[key] for key in keys]))
    assert exported.splitlines()[1] == "-3"
    assert not live_text_in("text/csv", exported.encode())
    (path := tmp_path / "keys.csv").write_text(exported)
    assert [row["key"] for _, row in read_rows(path, lambda names: "key" in names)] == keys
