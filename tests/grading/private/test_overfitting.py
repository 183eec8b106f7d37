import csv
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.metrics.overfitting import gaps, zero_shot_share
from tests.shared import shared


def flagged(*arguments):
    return [model for model, gap in enumerate(gaps(*arguments)) if gap.stands_out]


def test_a_harder_private_set_flags_nobody_but_a_planted_model_stands_out():
    public = [10, 20, 30, 40, 50, 90]
    private, errors = [score / 2 for score in public], [2] * 6
    assert flagged(public, private, errors) == []
    public[1] = 70
    assert flagged(public, private, errors) == [1]
    assert gaps(public, private)[1].places_lost == 3


def test_chance_and_too_few_models_earn_no_flag():
    assert flagged([50, 50, 50, 60], [50] * 4, [5] * 4) == []
    assert flagged([50, 50, 50, 90], [50] * 4, [5] * 4) == [3]
    assert [gap.usual for gap in gaps([50, 50, 90], [50] * 3)] == [None] * 3


@pytest.mark.parametrize(("models", "most_false", "fewest_found"), [(4, 4, 45), (8, 1, 90)])
def test_false_flags_are_rare_and_25_learnt_points_are_found(models, most_false, fewest_found):
    draw, false, found = np.random.default_rng(0), 0, 0
    for _ in range(100):
        ability = draw.uniform(0.05, 0.5, models)
        public = draw.binomial(2000, ability) / 2000
        private = draw.binomial(500, ability * draw.choice([0.6, 1, 1.3])) / 500
        errors = list(np.sqrt(public * (1 - public) / 2000 + private * (1 - private) / 500))
        false += len(flagged(public, private, errors))
        public[0] += 0.25
        found += 0 in flagged(public, private, errors)
    assert false / models <= most_false and found >= fewest_found


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), max_size=9))
def test_the_order_of_models_and_the_scale_do_not_matter(pairs):
    public, private = [p for p, _ in pairs], [p for _, p in pairs]
    turned = gaps([p / 128 for p in public[::-1]], [p / 128 for p in private[::-1]])[::-1]
    assert [g.stands_out for g in turned] == [g.stands_out for g in gaps(public, private)]


def test_published_retrieval_scores_flag_a_model_only_once_it_is_inflated():
    scores = defaultdict(lambda: defaultdict(list))
    with shared("data/mteb_results/rteb_ndcg_at_10.csv").open() as file:
        for row in csv.DictReader(file):
            scores[row["access"]][row["model"]].append(float(row["ndcg_at_10"]))
    models = sorted(scores["open"])
    public, private = ([np.mean(scores[side][m]) for m in models] for side in ("open", "private"))
    assert flagged(public, private) == []
    public[planted := models.index("openai/text-embedding-3-large")] += 0.25
    assert flagged(public, private) == [planted]


def test_the_zero_shot_share_is_unknown_until_something_is_declared():
    names = ["MS MARCO", "FiQA", "Apps", "CURE"]
    shares = [zero_shot_share(names, each) for each in (None, [], ["ms  marco", "C4"])]
    assert shares == [None, 100, 75]


def test_means_that_differ_only_by_rounding_share_a_place():
    tied = [(0.1 + 0.2) / 2, (0.15 + 0.15) / 2]
    assert tied[0] != tied[1]
    assert [(gap.open_rank, gap.private_rank) for gap in gaps(tied, tied[::-1])] == [(1, 1)] * 2
