import random
import sys
import unicodedata

import pytest

from grading.retrieval.methods import bm25 as module
from grading.retrieval.methods.beir import read_beir
from grading.retrieval.methods.bm25 import bm25
from grading.retrieval.methods.data import Corpus, Document
from grading.retrieval.methods.figures import score
from stumper.errors import InputError
from tests.shared import shared

bm25s, Stemmer = pytest.importorskip("bm25s"), pytest.importorskip("Stemmer")

WORDS = "The run running, RUNS a x it's café foo_bar 3.14 42 of ands (data-base) data"
TEXTS = {
    "ja": "東京都の天気は晴れです。",
    "ja2": "京都は古い都です。猫がいます。",
    "ko": "서울에서 김치를 먹었습니다",
    "ko2": "부산은 항구 도시입니다",
    "zh": "机器学习是人工智能的分支",
    "th": "ฉันชอบกินข้าวผัด",
    "hi": "किताब मेज़ पर है",
    "mixed": "新しいiPhone15のカメラをtesting中",
    "de": "Die Häuser der Stadt",
    "empty": "",
}


def search(texts, query, **options):
    corpus = Corpus.of([Document(name, "", text) for name, text in texts.items()])
    return bm25(corpus, {"q": query}, **options).ranking["q"]


def test_legal_summarization_gives_mtebs_published_figures():
    dataset = read_beir(shared("data/legal_summarization"))
    means = score(dataset.qrels, bm25(dataset.corpus, dataset.queries).ranking).means
    names = ("ndcg_at_10", "map_at_10", "recall_at_10", "precision_at_10")
    assert [round(means[name], 5) for name in names] == [0.60983, 0.55422, 0.72477, 0.09789]


@pytest.mark.parametrize("seed", range(10))
def test_scores_equal_those_of_bm25s(seed, monkeypatch):
    monkeypatch.setattr(module, "BLOCK", 7)
    monkeypatch.setattr(module, "MAX_REMEMBERED_WORDS", 5)
    choose = random.Random(seed)
    query, *texts = [
        " ".join(choose.choices(WORDS.split(), k=choose.randint(5, 12))) for _ in range(30)
    ]
    texts.append("the")
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)
    theirs = index.get_scores(bm25s.tokenize(query, return_ids=False, **options)[0])
    expected = {str(number): value for number, value in enumerate(theirs) if value}
    assert search(dict(zip(map(str, range(99)), texts, strict=False)), query) == pytest.approx(
        expected, rel=1e-5
    )


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("東京の天気", "ja"),
        ("猫", "ja2"),
        ("김치", "ko"),
        (unicodedata.normalize("NFD", "부산의 항구"), "ko2"),
        ("人工智能", "zh"),
        ("ข้าวผัด", "th"),
        ("किताब", "hi"),
        ("ＩＰＨＯＮＥ１５", "mixed"),
        ("ｶﾒﾗ", "mixed"),
        ("tested", "mixed"),
    ],
)
def test_text_without_spaces_and_mixed_text_are_found(query, best):
    assert next(iter(search(TEXTS, query))) == best


def test_the_language_chooses_stems_and_stop_words():
    assert list(search(TEXTS, "Haus", language="de-CH")) == ["de"]
    assert search(TEXTS, "der Zug", language="de") == search(TEXTS, "tested", language="none") == {}
    assert list(search(TEXTS, "der", language="ja")) == ["de"]
    with pytest.raises(InputError, match="no language code"):
        search(TEXTS, "Haus", language="German")


def test_a_query_with_only_letters_or_stop_words_is_found_and_changes_no_other():
    texts = {"c": "C language", "r": "R language of R", "band": "to be or not to be", "7": "7"}
    corpus = Corpus.of([Document(name, "", text) for name, text in texts.items()])
    found = bm25(corpus, {"a": "C", "b": "To be", "c": "R language", "d": "7"}).ranking
    assert [list(found[query]) for query in "abd"] == [["c"], ["band"], ["7"]]
    assert found["c"] == search(texts, "language")
    assert list(search({"x": "x", "y": "y"}, "x")) == ["x"]


def test_ties_at_the_cut_off_go_to_the_greatest_ids():
    assert list(search(dict.fromkeys(["10", "9", "a", "B", "2"], "same"), "same", depth=3)) == [
        *"aB9"
    ]


@pytest.mark.parametrize("query", ["", "the of", "absent", "?!"])
def test_a_query_without_a_shared_term_finds_nothing(query):
    assert search(TEXTS, query) == {}


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    with pytest.raises(InputError, match=r"pip install -e '.\[retrieval\]'"):
        search(TEXTS, "x")
