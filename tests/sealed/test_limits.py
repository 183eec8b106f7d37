"""The limits as docs/limits.md states them, and as the server applies them."""

import json
import re
from pathlib import Path
from unittest.mock import Mock

import pyarrow
import pytest
from allauth.account import app_settings as allauth
from django.conf import settings
from pyarrow.parquet import write_table
from waitress.adjustments import Adjustments

from curation import content
from curation.actions import amendments, autosaves, coauthors, disputes, releases
from curation.forms.importing import MAX_FILE_BYTES
from curation.models import ModelPolicy
from curation.question_files import sources
from grading.actions import audits as judge_audits
from grading.actions import runs
from grading.models import PrivatePolicy
from grading.private import training
from grading.retrieval.actions import datasets
from grading.retrieval.methods import archives, beir
from grading.trends import rank_files
from reviewers import payout_files, payout_results
from reviewers.actions import audits
from reviewers.errata import actions as errata
from reviewers.errata.forms import MAX_EVIDENCE_LENGTH
from stumper import images
from stumper.accounts.actions.profile import create_api_token
from stumper.accounts.models import Benchmark
from stumper.body_limits import FIELDS, WITH_FILES, WITH_IMAGES, LimitingParser
from stumper.errors import InputError
from stumper.tables import excel, parquet, read_rows

MB, GB = 2**20, 2**30


def numbers_in(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\d+(?:[,.]\d{1,3}(?!/))*", text)]


def rates(name):
    """allauth's own notation, such as 10/m/ip,5/300s/key."""
    found = re.findall(r"(\d+)/(\d*)([sm])/(\w+)", allauth.RATE_LIMITS[name])
    return {per: (int(n), int(t or 1) / (60 if unit == "s" else 1)) for n, t, unit, per in found}


def test_the_manual_states_the_limits_that_the_code_has():
    rows = re.findall(r"(?m)^\| \w+ \| (.+) \| (.+) \|$", Path("docs/limits.md").read_text())[1:]
    api_rate = settings.REST_FRAMEWORK["DEFAULT_THROTTLE_RATES"]["user"].removesuffix("/minute")
    assert {what: numbers_in(limit) for what, limit in rows} == {
        "Wrong passwords": [*rates("login_failed")["key"], rates("login_failed")["ip"][0]],
        "Signing in": [rates("login")["ip"][0]],
        "Signing up": [rates("signup")["ip"][0]],
        "Password resets": [rates("reset_password")[per][0] for per in ("key", "ip")],
        "API requests": [int(api_rate), 429],
        "Screenings": [ModelPolicy().daily_limit, 24],
        "Private runs": [PrivatePolicy().runs, PrivatePolicy().days],
        "Its fields": [FIELDS / MB, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS],
        "A contributor's files": [(WITH_IMAGES - FIELDS) / MB],
        "An organiser's or researcher's files": [MAX_FILE_BYTES / MB],
        "Image": [images.MAX_UPLOAD_BYTES / MB, images.MAX_UPLOAD_PIXELS / 1e6],
        "Zip of questions": [sources.MAX_ARCHIVE_FILES, sources.MAX_UNPACKED_BYTES / GB],
        "Zip of a retrieval set": [
            *(archives.MAX_ENTRIES, archives.MAX_BYTES / 1e9),
            *(archives.ALWAYS_ALLOWED_BYTES / 1e6, archives.MAX_RATIO),
        ],
        "Excel workbook": [excel.MAX_UNPACKED_BYTES / MB],
        "Parquet": [parquet.ALWAYS_ALLOWED_BYTES / MB, parquet.MAX_RATIO],
        "Payout results": [payout_results.MAX_RESULTS],
        "Rankings": [rank_files.MAX_MODELS, rank_files.MAX_RANKINGS],
        "Question, key, choice or rationale": [content.MAX_TEXT_LENGTH],
        "Id, author, subject, category or tag": [content.MAX_LABEL_LENGTH, content.MAX_TAGS],
        "Guidelines": [Benchmark._meta.get_field("guidelines").max_length],
        "Evidence for an error report": [MAX_EVIDENCE_LENGTH],
        "Reason for a correction": [amendments.MAX_REASON_LENGTH],
        "Release's name": [releases.MAX_NAME_LENGTH],
        "Payout details": [payout_files.MAX_DETAILS_LENGTH, payout_files.MAX_ADDRESS_LENGTH],
        "Id in a retrieval set": [beir.MAX_ID_LENGTH],
        "Choices": [content.MAX_CHOICES, content.MAX_CLASSES],
        "Co-authors": [coauthors.MAX_COAUTHORS],
        "Unfinished texts": [autosaves.MAX_AUTOSAVES],
        "Open disputes": [disputes.MOST_OPEN],
        "Unproven error reports": [errata.MOST_UNPROVEN, errata.REJECTION_COUNTS_FOR.days],
        "Repeats": [runs.MAX_REPEATS],
        "Audit": [audits.LARGEST_SIZE, judge_audits.MAX_SIZE],
        "Payout batch": [payout_files.MAX_ROWS],
        "Declared training data": [training.MOST_DATA_SETS, training.LONGEST_NAME],
        "Retrieval set's labels": [datasets.MOST_SAMPLES, datasets.MOST_GROUPS],
    }


@pytest.fixture
def receive(db, monkeypatch):
    monkeypatch.setattr("stumper.body_limits.connection", Mock())  # It holds the test's rows.

    def receive(*headers):
        parser = LimitingParser(Adjustments())
        parser.received("\r\n".join(["POST / HTTP/1.1", "Host: a", *headers, "\r\n"]).encode())
        return parser

    return receive


def test_a_body_is_refused_on_its_headers_by_what_its_sender_may_upload(
    receive, client, contributor, reviewer, researcher
):
    def session(person):
        client.cookies.clear()
        client.force_login(person)
        return f"Cookie: a=b; sessionid={client.session.session_key}"

    def token(person, scope="write"):
        return f"Authorization: Bearer {create_api_token(actor=person, name='A', scope=scope)}"

    for sender, limit, cause in (
        ("From: a visitor", FIELDS, "sign in"),
        ("Cookie: sessionid=madeupmadeupmadeup", FIELDS, "sign in"),
        ("Authorization: Bearer made-up-é", FIELDS, "sign in"),
        (session(reviewer), FIELDS, "with a role that takes them"),
        (token(researcher, "read"), FIELDS, "may write"),
        (session(contributor), WITH_IMAGES, "two images of up to 20 MB"),
        (token(contributor), WITH_IMAGES, "two images of up to 20 MB"),
        (session(researcher), WITH_FILES, "500 MB"),
        (token(researcher), WITH_FILES, "500 MB"),
    ):
        assert not receive(sender, f"Content-Length: {limit}").completed
        status, _, body = receive(sender, f"Content-Length: {limit + 1}").error.to_response()
        assert status.startswith("413") and cause in json.loads(body)["detail"]


def test_a_body_of_no_stated_length_is_cut_off_at_the_limit(receive):
    parser = receive("Transfer-Encoding: chunked", "Accept: text/html")
    for _ in range(3):
        assert not parser.completed
        parser.received(b"%x\r\n%s\r\n" % (MB, b"a" * MB))
    assert parser.error.to_response()[2].startswith(b"This request is too large.")
    parser.close()


def test_a_parquet_bomb_is_refused_before_a_row_is_read(tmp_path, monkeypatch):
    table = pyarrow.table({"question": ["a" * MB + str(n) for n in range(3)]})
    write_table(table, path := tmp_path / "bomb.parquet", compression="zstd")
    assert len(list(read_rows(path, bool))) == 3
    monkeypatch.setattr(parquet, "ALWAYS_ALLOWED_BYTES", MB)
    with pytest.raises(InputError, match="over 200 times its size"):
        next(read_rows(path, bool))
