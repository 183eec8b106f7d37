import socket
from base64 import b64encode

import numpy as np
import pytest
from django.utils import timezone

from grading.retrieval.methods import calls
from grading.retrieval.methods.data import Corpus, Document, RetrievalError
from grading.retrieval.methods.dense import dense
from grading.retrieval.methods.endpoints import EndpointEmbedder, EndpointReranker
from grading.retrieval.methods.rerank import rerank
from stumper.inference.engine import allowance, limiter, retries
from stumper.inference.models import Endpoint
from stumper.simulated import Wire, simulated_provider
from stumper.simulated.retrieval import embedding, relevance

TEXTS = {f"d{n}": f"note {n} on topic{n % 7} and theme{n % 5}" for n in range(40)}
QUERIES = {"a": "topic3 theme3", "b": "topic1 theme2"}
FIRST_STAGE = {query: {name: float(n) for n, name in enumerate(TEXTS)} for query in QUERIES}


class Stopped(Exception):
    pass


@pytest.fixture
def provider(monkeypatch):
    for module in (retries, limiter):
        monkeypatch.setattr(module, "backoff", lambda *arguments: 0)
    monkeypatch.setattr(calls, "HEARTBEAT", 0.005)
    with simulated_provider(record=True) as provider:
        yield provider


def corpus(texts=TEXTS):
    return Corpus.of([Document(name, "", text) for name, text in texts.items()])


def search(provider, cache, texts=TEXTS, endpoint=None, settings=None, **options):
    endpoint = endpoint or Endpoint(base_url=provider.url)
    embedder = EndpointEmbedder(endpoint, "m", **{"batch_size": 8, **(settings or {})})
    return dense(corpus(texts), QUERIES, embedder, cache=cache, **options)


def reorder(provider, cache, wire="cohere", texts=TEXTS, **options):
    reranker = EndpointReranker(Endpoint(base_url=provider.url), "m", wire=wire)
    return rerank(corpus(texts), QUERIES, FIRST_STAGE, reranker, cache=cache, **options)


def cosines(query, prefix="", texts=TEXTS):
    vectors = np.array(
        [embedding("m", text) for text in (query, *(prefix + t for t in texts.values()))]
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return pytest.approx(dict(zip(texts, vectors[1:] @ vectors[0], strict=True)), abs=1e-6)


def sent(provider):
    return [text for request in provider.requests for text in request["input"]]


def test_embeddings_are_mapped_by_index_with_their_prefixes_in_batches(provider, tmp_path):
    found = search(provider, tmp_path, query_prefix="ask: ", document_prefix="tell: ")
    assert found.ranking["a"] == cosines("ask: " + QUERIES["a"], "tell: ")
    assert [len(request["input"]) for request in provider.requests] == [2, 8, 8, 8, 8, 8]


def test_a_first_index_that_is_left_out_is_zero(provider, tmp_path):
    provider.options.script = lambda request: Wire(200, {"data": [
        {"embedding": embedding("m", text)} | ({"index": index} if index else {})
        for index, text in enumerate(request["input"])
    ]})  # fmt: skip
    assert search(provider, tmp_path).ranking["b"] == cosines(QUERIES["b"])


@pytest.mark.parametrize(("wire", "model", "count"), [("cohere", "m", 2), ("tei", "", 4)])
def test_rerank_scores_are_mapped_by_index_and_cached(provider, tmp_path, wire, model, count):
    first = reorder(provider, tmp_path, wire)
    expected = {name: relevance(model, QUERIES["b"], text) for name, text in TEXTS.items()}
    assert first.ranking["b"] == pytest.approx(expected)
    assert list(first.ranking["b"]) == sorted(expected, key=expected.get, reverse=True)
    assert reorder(provider, tmp_path, wire) == first
    assert len(provider.requests) == count
    assert first.seconds_per_query == first.total_seconds / 2 > 0


def test_only_the_best_candidates_with_a_text_are_reranked(provider, tmp_path):
    texts = {name: text for name, text in TEXTS.items() if name != "d39"} | {"d38": " "}
    found = reorder(provider, tmp_path, texts=texts, depth=4)
    assert set(found.ranking["a"]) == {"d37", "d36"}


def test_passing_faults_change_no_score(provider, tmp_path):
    faults = {1: Wire(drop=True), 3: Wire.error(500, "server_error"), 4: Wire(502, "<html>")}
    provider.options.script = lambda request: faults.pop(len(provider.requests), None)
    assert search(provider, tmp_path).ranking["a"] == cosines(QUERIES["a"])
    assert (len(provider.requests), provider.stats["completed"]) == (9, 6)


def test_a_rate_limit_is_waited_out(provider, tmp_path):
    refusals = [Wire.error(429, "rate_limit_exceeded", headers={"Retry-After": "0.05"})]
    provider.options.script = lambda request: refusals.pop() if refusals else None
    assert search(provider, tmp_path).ranking["a"] == cosines(QUERIES["a"])
    assert provider.requests[0] == provider.requests[1]


@pytest.mark.parametrize(
    "item",
    [
        {"index": 0, "embedding": [1.0], "relevance_score": 1.0},
        {"index": 7, "embedding": [1.0], "relevance_score": 1.0},
        {"index": 1, "embedding": None, "relevance_score": None},
        {"index": 1, "embedding": [float("nan")], "relevance_score": float("nan")},
        {"index": 1, "embedding": ["1"], "relevance_score": "1"},
        {"index": 1, "embedding": [0.0]},
        {"index": 1, "embedding": [1.0, 2.0], "relevance_score": [1.0, 2.0]},
        None,
    ],
)
def test_an_unusable_reply_never_becomes_a_score(provider, tmp_path, item):
    items = [{"index": 0, "embedding": [1.0], "relevance_score": 1.0}, *filter(None, [item])]
    provider.options.script = lambda request: Wire(200, {"data": items, "results": items})
    with pytest.raises(RetrievalError, match="The reply"):
        search(provider, tmp_path)
    with pytest.raises(RetrievalError, match="The reply"):
        reorder(provider, tmp_path, depth=2)


def test_a_failed_run_resumes_and_pays_for_nothing_twice(provider, tmp_path):
    broke = Wire.error(429, "insufficient_quota")
    provider.options.script = lambda request: broke if TEXTS["d20"] in request["input"] else None
    with pytest.raises(RetrievalError, match="out of credit"):
        search(provider, tmp_path)
    provider.options.script = None
    assert search(provider, tmp_path).ranking["a"] == cosines(QUERIES["a"])
    assert provider.stats["completed"] == 6


def test_a_refused_key_stops_at_once_and_is_not_shown(provider, tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCH_KEY", "a-secret-key")
    provider.options.api_key = "another"
    endpoint = Endpoint(base_url=provider.url, key_variable="SEARCH_KEY")
    with pytest.raises(RetrievalError, match="refused the API key"):
        search(provider, tmp_path, endpoint=endpoint)
    assert provider.stats["requests"] == 1

    provider.options.api_key = "a-secret-key"
    provider.options.script = lambda request: Wire.error(400, "odd", "Sent a-secret-key")
    with pytest.raises(RetrievalError, match=r"Sent \[API key\]"):
        search(provider, tmp_path, endpoint=endpoint)


def test_an_address_where_nothing_listens_is_named(provider, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        endpoint = Endpoint(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with pytest.raises(RetrievalError, match="Could not connect"):
            search(provider, tmp_path, endpoint=endpoint)


@pytest.mark.parametrize(
    "refusal",
    [
        Wire.error(400, "invalid", "This model's maximum context length is 8192 tokens."),
        Wire.error(400, "context_length_exceeded", "No."),
        Wire(413, {"error": "`inputs` must have less than 512 tokens. Given: 534"}),
        Wire.error(500, "server_error", "input is too large to process."),
    ],
)
def test_only_a_text_that_is_refused_as_too_long_is_cut(provider, tmp_path, refusal):
    provider.options.script = lambda request: (
        refusal if max(map(len, request.get("input") or request["documents"])) > 300 else None
    )
    texts = TEXTS | {"d3": "topic3 " * 40 + " ".join(f"w{n:03}" for n in range(24)) + "."}
    for _ in range(2):
        found = search(provider, tmp_path, texts)
        assert found.ranking["a"] == cosines(QUERIES["a"], texts=texts | {"d3": texts["d3"][:300]})
        assert found.notes == ["Texts that the endpoint took only after they were shortened: 1."]
    found = reorder(provider, tmp_path, texts=texts)
    assert found.ranking["a"]["d3"] == pytest.approx(
        relevance("m", QUERIES["a"], texts["d3"][:300])
    )


def test_a_server_that_takes_too_long_is_asked_again_with_the_whole_text(provider, tmp_path):
    faults = [Wire.error(503, "server_error", "The request took too long.")] * 2
    provider.options.script = lambda request: (
        faults.pop() if faults and len(provider.requests) > 1 else None
    )
    texts = {"long": "word " * 99 + "topic3"}
    found = search(provider, tmp_path, texts)
    assert (found.ranking["a"], found.notes) == (cosines(QUERIES["a"], texts=texts), [])


def test_embeddings_may_come_in_base64(provider, tmp_path):
    provider.options.script = lambda request: Wire(200, {"data": [
        {"index": index, "embedding": b64encode(np.array(embedding("m", text), "<f4")).decode()}
        for index, text in enumerate(request["input"])
    ]})  # fmt: skip
    assert search(provider, tmp_path).ranking["b"] == cosines(QUERIES["b"])


def test_a_batch_that_is_too_large_is_halved(provider, tmp_path):
    refusal = Wire.error(400, "invalid", "At most 3 inputs.")
    provider.options.script = lambda request: refusal if len(request["input"]) > 3 else None
    found = search(provider, tmp_path)
    assert (found.ranking["a"], found.notes) == (cosines(QUERIES["a"]), [])


def test_texts_are_cut_to_a_chosen_length_and_empty_ones_are_not_sent(provider, tmp_path):
    search(provider, tmp_path, {"x": "abcdefgh", "y": " \n"}, settings={"max_characters": 6})
    assert sent(provider) == ["topic3", "topic1", "abcdef"]


def test_work_can_be_stopped_while_a_call_hangs(provider, tmp_path):
    def stop(step, done, total):
        if provider.active:
            raise Stopped

    provider.options.hold = lambda request: True
    with pytest.raises(Stopped):
        search(provider, tmp_path, progress=stop)


def test_no_more_calls_are_in_flight_than_the_endpoint_allows(db, provider, tmp_path):
    provider.options.latency = 0.02
    endpoint = Endpoint.objects.create(base_url=provider.url, max_in_flight=3)
    free = set()

    def look(step, done, total):
        free.add(allowance.requests_allowed(endpoint, 9))

    search(provider, tmp_path, endpoint=endpoint, progress=look)
    assert provider.stats["peak_concurrency"] == 2
    assert (min(free), allowance.requests_allowed(endpoint, 9)) == (1, 3)


def test_two_runs_share_the_calls_at_once_and_a_killed_ones_slot_lapses(db):
    endpoint = Endpoint.objects.create(base_url="http://127.0.0.1/v1", max_in_flight=1)
    first, second = allowance.Slots(endpoint), allowance.Slots(endpoint)
    assert first.take(1) and not second.take(1)
    long_ago = timezone.now() - 2 * allowance.MINUTE
    endpoint.grants.update(at=long_ago, held_until=long_ago)
    first.kept_at -= 10
    first.keep()
    assert not second.take(1)
    endpoint.grants.update(held_until=long_ago)
    assert second.take(1)


def test_what_is_timed_for_each_query_never_waits_behind_another_call(provider, tmp_path):
    provider.options.latency = 0.01
    reorder(provider, tmp_path, "tei")
    search(provider, tmp_path, {"one": "text"}, settings={"batch_size": 1})
    assert provider.stats["peak_concurrency"] == 1


def test_calls_that_overlap_count_their_seconds_once(provider, tmp_path, monkeypatch):
    # A server that works on one call at a time, for a second each.
    monkeypatch.setattr(calls, "monotonic", lambda: provider.stats["completed"])
    provider.options.latency = 0.02
    found = search(provider, tmp_path)
    assert provider.stats["peak_concurrency"] > 1
    assert (found.query_seconds // 1, found.index_seconds) == (1, pytest.approx(5))


@pytest.mark.parametrize("cap", [{"requests_per_minute": 4}, {"tokens_per_minute": 300}])
def test_the_minutes_allowance_is_shared_with_the_engine(db, provider, tmp_path, cap):

    endpoint = Endpoint.objects.create(base_url=provider.url, **cap)
    endpoint.grants.create(at=timezone.now(), requests=1, tokens=100)
    waits = []

    def next_minute(step, done, total):
        if step == "Embedding documents" and done == 16:
            waits.append(len(provider.requests))
            if len(waits) == 5:
                endpoint.grants.all().delete()

    found = search(provider, tmp_path, endpoint=endpoint, progress=next_minute)
    assert waits[:5] == [3] * 5
    assert found.ranking["a"] == cosines(QUERIES["a"])
