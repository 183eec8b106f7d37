import numpy as np
import pytest

from benchmarks.score_correction import top_found
from curation.actions.questions import revise_question
from reviewers.correction import round_1_scores
from reviewers.leniency import _Reviews, _within_subjects, estimate_leans
from stumper.accounts.models import Role
from tests.factories import make_benchmark, make_content, make_member, make_question
from tests.reviewers.scoring import give_score

SMALL = {"questions": 3000, "reviewers": 50, "top": 130}


def test_the_correction_finds_more_of_the_best_questions():
    for seed in range(4):
        raw, corrected = top_found(seed, lean_spread=0.6, **SMALL)
        assert corrected > raw


def test_the_correction_does_no_harm_when_reviewers_have_no_lean():
    raw, corrected = np.sum([top_found(seed, lean_spread=0, **SMALL) for seed in range(4)], axis=0)
    assert corrected >= raw


@pytest.mark.parametrize("reviewers_a_subject", [1, 2])
def test_a_strong_subject_is_not_taken_for_lenient_reviewers(reviewers_a_subject):
    random = np.random.default_rng(0)
    subject = np.repeat(np.arange(4), 400)
    reviewer = subject * 10 + random.integers(reviewers_a_subject, size=len(subject))
    scores = subject + random.integers(3, size=len(subject))
    leans = estimate_leans(scores, reviewer, np.arange(len(subject)), subject)
    assert max(map(abs, leans.values())) < 0.05


def test_a_lean_with_less_behind_it_is_shrunk_more():
    random = np.random.default_rng(0)
    true = np.array([1, 1, -0.5, 0.5, -0.5, -0.5, 0, 0, 0, 0])
    reviewer = np.repeat(np.arange(10), [200, 2, *[200] * 8])
    noise = np.tile([-1, 1], len(reviewer) // 2)
    order = random.permutation(len(reviewer))
    leans = estimate_leans(3 + true[reviewer] + noise, reviewer, order, np.zeros_like(order))
    assert leans[0] - leans[9] == pytest.approx(1, abs=0.05)
    assert 0.1 < leans[1] < 0.5


def test_the_sums_agree_with_the_textbook_matrices():
    random = np.random.default_rng(0)
    question = random.permutation(np.repeat(np.arange(30), random.integers(1, 5, size=30)))
    reviewer, score = random.integers(5, size=len(question)), random.random(len(question))
    z, x, q = np.eye(5)[reviewer], np.eye(3)[question % 3], np.eye(30)[question]
    w = np.linalg.inv(np.eye(len(question)) + 1.7 * q @ q.T)
    p = w - w @ x @ np.linalg.inv(x.T @ w @ x) @ x.T @ w

    found = _within_subjects(_Reviews(score, reviewer, question, question % 3), 1.7)
    for ours, theirs in zip(found, (z.T @ p @ z, z.T @ p @ score, score @ p @ score), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_any_small_table_gives_leans_that_stay_on_the_scale():
    random = np.random.default_rng(0)
    for _ in range(500):
        size, highest = random.integers(10), random.integers(1, 7)
        question, reviewer = random.integers(4, size=(2, size))
        leans = estimate_leans(
            random.integers(highest, size=size), reviewer, question, question % 2
        )
        assert set(leans) == set(reviewer)
        assert all(abs(lean) < 10 for lean in leans.values())


def test_scores_are_corrected_for_who_gave_them(benchmark, contributor):
    harsh, kind = (make_member(benchmark, Role.REVIEWER) for _ in range(2))
    for level in [1, 2, 3] * 4:
        both = make_question(benchmark, contributor)
        give_score(both, harsh, level)
        give_score(both, kind, level + 2)
    unlucky, lucky = (make_question(benchmark, contributor) for _ in range(2))
    give_score(unlucky, harsh, 3)
    give_score(lucky, kind, 4)

    scores = round_1_scores(benchmark)
    assert scores[both.pk] == pytest.approx((4, 4))
    assert scores[unlucky.pk] == pytest.approx((3, 4), abs=0.05)
    assert scores[lucky.pk] == pytest.approx((4, 3), abs=0.05)


def test_only_round_1_scores_on_the_current_revision_count(
    benchmark, contributor, reviewer, senior_reviewer, organiser
):
    scored, revised = (make_question(benchmark, contributor) for _ in range(2))
    give_score(scored, reviewer, 0)
    give_score(scored, organiser, None)
    give_score(scored, senior_reviewer, 6, round_number=2)
    give_score(revised, reviewer, 2)
    revise_question(actor=contributor, question=revised, content=make_content(), based_on=1)

    assert round_1_scores(benchmark) == {scored.pk: (0, 0)}
    assert round_1_scores(make_benchmark("Empty")) == {}
