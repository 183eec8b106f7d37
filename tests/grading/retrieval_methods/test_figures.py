import csv
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.retrieval.methods.figures import CUT_OFFS, interval, score
from grading.retrieval.methods.standings import Standing, standings
from grading.retrieval.methods.trec import read_qrels, read_run
from stumper.intervals import wilson
from tests.shared import shared

IDS = st.sampled_from(["a", "B", "b c", "é", "한", "日", "𠀀", "ｚ", *map(str, range(12))])
SCORES = st.sampled_from([-1.0, 0.0, 1.0, 1 + 1e-12, 1e-60]) | st.floats(-9, 9)


def test_trec_evals_own_case_gives_its_figures():
    qrels, _ = read_qrels(shared("data/trec_eval/qrels.test"))
    figures = score(qrels, read_run(shared("data/trec_eval/results.test")).ranking)
    published = {
        "ndcg_at_10": [0.1518, 0.7530, 0],
        "precision_at_10": [0.2, 0.7, 0],
        "recall_at_10": [0.0042, 0.0909, 0],
        "recall_at_100": [0.0485, 0.5455, 0.9],
        "accuracy_at_1": [0, 1, 0],
        "accuracy_at_10": [1, 1, 0],
    }
    for name, values in published.items():
        assert [round(each[name], 4) for each in figures.per_query.values()] == values
    assert round(figures.means["ndcg_at_10"], 4) == 0.3016


@settings(max_examples=150)
@given(
    st.dictionaries(IDS, st.integers(-1, 3), min_size=1).filter(lambda j: max(j.values()) >= 0),
    st.dictionaries(IDS, SCORES, min_size=1),
    st.sampled_from([0, 7, 95]),
)
def test_every_figure_equals_pytrec_evals(judged, scores, strangers):
    pytrec_eval = pytest.importorskip("pytrec_eval")
    scores |= {f"x{number}": 1.0 for number in range(strangers)}
    measures = {"ndcg_cut.10", "recip_rank"}
    measures |= {f"{name}.1,3,5,10,100" for name in ("P", "recall", "success", "map_cut")}
    theirs = pytrec_eval.RelevanceEvaluator({"q": judged}, measures).evaluate({"q": scores})["q"]
    expected = {
        "ndcg_at_10": theirs["ndcg_cut_10"],
        "mrr_at_10": theirs["recip_rank"] * theirs["success_10"],
        "precision_at_10": theirs["P_10"],
    }
    for k in (10, 100):
        expected |= {f"recall_at_{k}": theirs[f"recall_{k}"], f"map_at_{k}": theirs[f"map_cut_{k}"]}
    for k in CUT_OFFS:
        precision, recall = theirs[f"P_{k}"], theirs[f"recall_{k}"]
        expected[f"f1_at_{k}"] = recall and 2 * precision * recall / (precision + recall)
        expected[f"accuracy_at_{k}"] = theirs[f"success_{k}"]
    assert score({"q": judged}, {"q": scores}).means == pytest.approx(expected)


def test_a_judged_query_without_results_counts_zero_and_an_unjudged_one_not_at_all():
    figures = score({"a": {"x": 1}, "b": {"x": 1}}, {"a": {"x": 1.0}, "c": {"x": 1.0}})
    assert (figures.means["ndcg_at_10"], figures.unanswered) == (0.5, 1)


def test_the_interval_of_hits_and_misses_is_wilsons():
    assert np.multiply(interval([1.0] * 7 + [0.0] * 13), 100) == pytest.approx(wilson(0.35, 20))


def test_a_few_queries_that_agree_do_not_pass_for_certainty():
    low, high = interval([0.6] * 3)
    assert low < 0.3 < 0.85 < high


@pytest.mark.parametrize("size", [5, 50])
@pytest.mark.parametrize(
    "chances", [[0.3, 0.1, 0.2, 0.4], [0.03, 0, 0.07, 0.9], [0.05, 0.9, 0, 0.05]]
)
def test_intervals_cover_the_true_mean(size, chances):
    values = [0, 0.4, 0.63, 1]
    samples = np.random.default_rng(0).choice(values, (1000, size), p=chances).tolist()
    truth = np.dot(values, chances)
    assert sum(low <= truth <= high for low, high in map(interval, samples)) >= 925


def test_borda_rewards_winning_often_and_a_missing_score_is_no_zero():
    assert standings(
        {
            "steady": {"a": 0.5, "b": 0.5, "c": 0.5},
            "spiky": {"a": 0.4, "b": 0.4, "c": 1.0},
            "tied": {"a": 0.4, "b": 0.1, "c": 1.0},
            "partial": {"a": 1.0},
        }
    ) == {
        "spiky": Standing(0.6, 1, 3, 2),
        "steady": Standing(0.5, 2, 4, 1),
        "tied": Standing(0.5, 2, 2, 3),
    }


def test_means_and_ranks_are_rtebs():
    scores = defaultdict(dict)
    with shared("data/mteb_results/rteb_ndcg_at_10.csv").open() as file:
        for row in csv.DictReader(file):
            scores[row["model"]][row["dataset"]] = float(row["ndcg_at_10"])
    board = {name: (round(each.mean, 4), each.rank) for name, each in standings(scores).items()}
    assert board["voyageai/voyage-3-large"] == (0.7812, 6)
    assert board["mteb/baseline-bm25s"] == (0.4603, 43)
