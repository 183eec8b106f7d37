import signal
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.retrieval.methods import dense as module
from grading.retrieval.methods.cache import Computed
from grading.retrieval.methods.data import Corpus, Document, RetrievalError
from grading.retrieval.methods.dense import dense
from grading.retrieval.methods.ordering import Shortlists, best_first
from stumper.batching import batches

TEXTS = {f"d{number}": f"text {number}" for number in range(20)}
QUERIES = {"a": "one", "b": "two"}
KILLED = """
import os, sqlite3, sys
from pathlib import Path
database = sqlite3.connect(next(Path(sys.argv[1]).iterdir()))
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE results SET value = zeroblob(100000)")
os.kill(os.getpid(), 9)
"""


class Hashing:
    """Takes a second for each text, or so it says."""

    def __init__(self, name="m", dimensions=384):
        self.name, self.dimensions, self.seen = name, dimensions, []

    def identity(self):
        return [self.name]

    def vector(self, text):
        return np.random.default_rng(zlib.crc32(text.encode())).random(self.dimensions, "f") - 0.5

    def embed(self, texts, role, prefix):
        for positions in batches(range(len(texts)), 4):
            batch = [prefix + texts[at] for at in positions]
            self.seen += batch
            yield Computed(positions, np.array([*map(self.vector, batch)]), len(batch))


def search(model, cache, texts=TEXTS, queries=QUERIES, **options):
    corpus = Corpus.of([Document(name, "", text) for name, text in texts.items()])
    return dense(corpus, queries, model, cache=cache, **options)


@settings(max_examples=100)
@given(st.dictionaries(st.text("aB1é", max_size=3), st.integers(-2, 2)), *[st.integers(1, 9)] * 2)
def test_a_shortlist_is_the_start_of_the_whole_order(scores, depth, block):
    shortlists, values = Shortlists(list(scores), 1, depth), np.float32([*scores.values()])
    for positions in batches(range(len(scores)), block):
        shortlists.offer(0, np.array(positions), values[positions])
    assert list(shortlists.of(0).items()) == list(best_first(scores, depth).items())


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_search_is_exact_and_equal_texts_tie_whatever_the_block(tmp_path, monkeypatch, block):
    monkeypatch.setattr(module, "DOCUMENT_BLOCK", block)
    monkeypatch.setattr(module, "QUERY_BLOCK", 2)
    model, texts = Hashing(), {f"d{n * 37 % 101}": f"text {n % 9}" for n in range(101)}
    queries = {word: word for word in ("one", "two", "three")}
    for query, found in search(model, tmp_path, texts, queries, depth=15).ranking.items():
        asked = model.vector(query).astype(float)
        expected = best_first({name: asked @ model.vector(texts[name]) for name in texts}, 15)
        assert list(found) == list(expected)
        assert found == pytest.approx(expected)
    assert len(model.seen) == 3 + 9


def test_a_cached_run_embeds_nothing_and_does_not_look_faster(tmp_path):
    first, again = search(Hashing(), tmp_path), search(model := Hashing(), tmp_path)
    assert (model.seen, again.ranking) == ([], first.ranking)
    assert again.index_seconds == first.index_seconds == 20
    assert again.seconds_per_query > 1


def test_the_cache_tells_models_prefixes_roles_and_texts_apart_and_holds_no_text(tmp_path):
    search(Hashing(), tmp_path)
    search(other := Hashing("other"), tmp_path)
    search(prefixed := Hashing(), tmp_path, query_prefix="q: ")
    search(edited := Hashing(), tmp_path, TEXTS | {"d0": "changed", "d1": "one"})
    assert (len(other.seen), prefixed.seen) == (22, ["q: one", "q: two"])
    assert edited.seen == ["changed", "one"]
    assert not any(b"changed" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_stopped_run_resumes_where_it_was(tmp_path):
    def stop(step, done, total):
        if (step, done, total) == ("Embedding documents", 12, 20):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        search(Hashing(), tmp_path, progress=stop)
    search(model := Hashing(), tmp_path)
    assert model.seen == list(TEXTS.values())[12:]


def test_a_kill_in_the_middle_of_a_write_spoils_nothing(tmp_path):
    first = search(Hashing(), tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path]).returncode == -signal.SIGKILL
    assert list(tmp_path.glob("*-journal"))
    assert (search(model := Hashing(), tmp_path).ranking, model.seen) == (first.ranking, [])


def test_runs_may_fill_one_new_cache_at_once(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        rankings = list(pool.map(lambda _: search(Hashing(), tmp_path / "a").ranking, range(4)))
    assert rankings == [search(Hashing(), tmp_path / "b").ranking] * 4


def test_empty_texts_find_nothing_and_are_never_found(tmp_path):
    found = search(Hashing(), tmp_path, {"x": " ", "y": "text"}, {"a": "one", "b": ""}).ranking
    assert (list(found["a"]), found["b"]) == (["y"], {})


def test_another_model_under_the_same_name_is_noticed_by_its_size(tmp_path):
    search(Hashing(), tmp_path)
    with pytest.raises(RetrievalError, match="8 dimensions, and earlier 384"):
        search(Hashing(dimensions=8), tmp_path, queries={"c": "new"})


def test_values_that_are_not_numbers_are_not_stored(tmp_path):
    broken = Hashing()
    broken.vector = lambda text: np.full(384, np.nan)
    with pytest.raises(RetrievalError, match="not numbers"):
        search(broken, tmp_path)
    assert len(search(Hashing(), tmp_path).ranking["a"]) == 20


def test_a_damaged_cache_is_named(tmp_path):
    search(Hashing(), tmp_path)
    (file,) = Path(tmp_path).iterdir()
    file.write_text("x" * 1000)
    with pytest.raises(RetrievalError, match=file.name):
        search(Hashing(), tmp_path)
