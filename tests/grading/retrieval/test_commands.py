import json
import os
import subprocess
import sys

import pytest

from grading.retrieval.models import Dataset, Run
from stumper.cli import main
from tests.grading.retrieval.lab import write_folder
from tests.shared import shared


@pytest.fixture
def retrieval(db, capsys, monkeypatch):
    monkeypatch.setattr("stumper.cli.site.open_site", lambda: None)
    monkeypatch.setattr("stumper.cli.tune_process", lambda: None)

    def call(*arguments):
        status = main(["retrieval", *map(str, arguments)])
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in arguments else out

    return call


def test_bm25_gives_the_published_score_in_one_json_object(tmp_path):
    folder = shared("data/legal_summarization")
    site = {"STUMPER_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "stumper.settings"}
    command = [sys.executable, "-m", "stumper", "retrieval", "eval", folder, "--model", "bm25"]
    done = subprocess.run([*command, "--json"], env=os.environ | site, capture_output=True)
    assert round(json.loads(done.stdout)["ndcg_at_10"], 5) == 0.60983


def test_the_same_command_again_calls_nothing(retrieval, provider, tmp_path):
    command = ["eval", write_folder(tmp_path / "set"), "--json"]
    command += ["--model", "sim", "--base-url", provider.url, "--reranker", "second"]
    command += ["--reranker-url", provider.url, "--wire", "tei", "--depth", 2]
    first, calls = retrieval(*command), len(provider.requests)
    assert (first["model"], first["depth"]) == ("second", 2)
    assert retrieval(*command) == first
    Run.objects.update(state="running")  # As a kill leaves them.
    assert retrieval(*command)["ndcg_at_10"] == first["ndcg_at_10"]
    assert len(provider.requests) == calls
    assert "No reranking (sim)" in retrieval("rerankers", "set")


def test_new_weights_under_an_old_name_get_a_run_of_their_own(retrieval, provider, tmp_path):
    command = ["eval", write_folder(tmp_path / "set"), "--json"]
    command += ["--model", "sim", "--base-url", provider.url]
    command += ["--reranker", "second", "--reranker-url", provider.url]
    retrieval(*command)
    calls = len(provider.requests)
    again = retrieval(*command, "--revision", "b", "--reranker-revision", "c")
    assert (again["model"], len(provider.requests)) == ("second@c", 2 * calls)
    assert [entry["model"] for entry in retrieval("board", "--json")["entries"]] == ["sim", "sim@b"]


def test_a_query_that_is_in_the_corpus_is_no_result_of_its_own(retrieval, tmp_path):
    queries = {"1": "cats beat dogs", "2": "fish swim", "3": "owls"}
    corpus = {"1": "cats beat dogs", "2": "fish swim well", "3": "owls", "a": "dogs", "b": "fish"}
    for name, texts in (("queries", queries), ("corpus", corpus)):
        rows = (json.dumps({"_id": key, "text": text}) for key, text in texts.items())
        (tmp_path / f"{name}.jsonl").write_text("\n".join(rows))
    (tmp_path / "qrels.tsv").write_text("1\ta\t1\n2\tb\t1\n3\t3\t1\n")
    report = retrieval("eval", tmp_path, "--json")
    assert report["mrr_at_10"] == pytest.approx((1 + 1 / 2 + 1) / 3)
    assert report["notes"][0].endswith("left out: 1.")


def test_changed_files_or_another_language_get_no_stored_result(retrieval, tmp_path):
    folder = write_folder(tmp_path / "set")
    first = retrieval("eval", folder, "--json")
    assert retrieval("eval", folder, "--language", "de", "--json")["run"] != first["run"]
    (folder / "qrels/test.tsv").write_text("q 0\tdoc zanzibar 0\t1\n")
    assert retrieval("eval", folder, "--json")["ndcg_at_10"] == 1 > first["ndcg_at_10"]
    assert Dataset.objects.count() == 2


def test_a_stored_set_is_run_exported_uploaded_and_ranked(retrieval, tmp_path):
    here, file = ("--benchmark", "lab"), tmp_path / "run.trec"
    assert "private" in retrieval("import", write_folder(tmp_path / "set"), "--group", "law", *here)
    retrieval("export", retrieval("run", "set", *here, "--json")["run"], "--output", file)
    retrieval("upload", "set", file, "--name", "Copy", *here)
    board = retrieval("board", "--group", "law", *here, "--json")
    assert [entry["rank"] for entry in board["entries"]] == [1, 1]
    assert "Copy (uploaded)" in retrieval("list", *here)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--depth", 5], "--depth needs --reranker"),
        (["--query-prefix", "a"], "BM25 takes no --query-prefix"),
        (["--language", "english!"], "no language code"),
        (["--model", "a b"], "not a model's name"),
    ],
)
def test_options_that_make_no_sense_are_refused(retrieval, tmp_path, options, said):
    assert said in retrieval("eval", write_folder(tmp_path / "set"), *options)
