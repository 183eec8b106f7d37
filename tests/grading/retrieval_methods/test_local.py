import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from grading.retrieval.methods.data import Corpus, Document, RetrievalError
from grading.retrieval.methods.dense import dense
from grading.retrieval.methods.local import LocalEmbedder, LocalReranker, usual_prefixes
from grading.retrieval.methods.rerank import rerank
from stumper.errors import InputError

real = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs local-models")
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
CORPUS = Corpus.of(
    [
        Document("tax", "", "Income is taxed at a flat rate. " * 200),
        Document("pet", "Kittens", "drink milk and chase mice."),
        Document("sky", "", "Rain is expected tomorrow in the north."),
    ]
)
QUERIES = {"pet": "What do young cats eat?", "sky": "What will the weather be?"}
FIRST_STAGE = {query: {"tax": 3.0, "pet": 2.0, "sky": 1.0} for query in QUERIES}
AGAIN = f"""
import sys
from pathlib import Path
from grading.retrieval.methods import data, dense, local
corpus = data.Corpus.of([data.{CORPUS.read()[1]!r}])
dense.dense(corpus, {QUERIES!r}, local.LocalEmbedder({EMBEDDER!r}), cache=Path(sys.argv[1]))
sys.exit("torch" in sys.modules or "django" in sys.modules)
"""


def winners(found):
    return [next(iter(scores)) for scores in found.ranking.values()]


@real
def test_real_models_find_meaning_and_keep_to_their_kind(tmp_path):
    """One test, since each process that runs such a test has to import PyTorch."""
    embedder = LocalEmbedder(EMBEDDER)
    found = dense(CORPUS, QUERIES, embedder, cache=tmp_path)
    assert winners(found) == list(QUERIES)
    asked, told = embedder.model.encode([QUERIES["pet"], "Kittens drink milk and chase mice."])
    assert found.ranking["pet"]["pet"] == pytest.approx(asked @ told, abs=1e-5)
    assert subprocess.run([sys.executable, "-c", AGAIN, tmp_path]).returncode == 0

    reranked = rerank(CORPUS, QUERIES, FIRST_STAGE, LocalReranker(RERANKER), cache=tmp_path)
    assert winners(reranked) == list(QUERIES)

    with pytest.raises(InputError, match="not a cross-encoder"):
        rerank(CORPUS, QUERIES, FIRST_STAGE, LocalReranker(EMBEDDER), cache=tmp_path)
    with pytest.raises(InputError, match="Use it as a reranker"):
        dense(CORPUS, QUERIES, LocalEmbedder(RERANKER), cache=tmp_path)

    (folder := tmp_path / "model").mkdir()
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Model"}]
    (folder / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(RetrievalError, match="code of its own"):
        dense(CORPUS, QUERIES, LocalEmbedder(str(folder), allow_folder=True), cache=tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("name", ["", "mine/model", "../model", "a/b/c", "a b"])
def test_a_folder_is_no_model_unless_that_is_allowed(name, tmp_path, monkeypatch):
    (tmp_path / "mine/model").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not a model's name"):
        LocalEmbedder(name)


def test_a_folder_whose_files_change_is_another_model(tmp_path):
    (weights := tmp_path / "model.safetensors").write_text("old")
    before = LocalEmbedder(str(tmp_path), allow_folder=True).identity()
    weights.write_text("newer")
    assert LocalEmbedder(str(tmp_path), allow_folder=True).identity() != before


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(InputError, match=r"pip install -e '.\[local-models\]'"):
        dense(CORPUS, QUERIES, LocalEmbedder(EMBEDDER), cache=tmp_path)


def test_models_that_need_prefixes_get_them():
    assert usual_prefixes("intfloat/e5-small-v2") == ("query: ", "passage: ")
    assert usual_prefixes("intfloat/multilingual-e5-large-instruct") == ("", "")
    assert usual_prefixes(EMBEDDER) == ("", "")
