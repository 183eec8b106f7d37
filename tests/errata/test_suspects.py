from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.actions.amendments import content_of, correct_question
from curation.models import ErrorReport
from grading.actions.runs import judge_again
from grading.suspects import actions, signals
from reviewers.errata.actions import report_error, rule_on_report
from tests.grading.lab import CUT_OFF, RIGHT, WRONG, Lab, finished

OTHER = "Answer: 9"


@pytest.fixture
def lab(provider, benchmark, organiser, researcher):
    return Lab(provider, benchmark, organiser, researcher)


def raised():
    actions.check_finished_runs()
    reports = ErrorReport.objects.order_by("revision")
    return list(reports.values_list("revision__text", "claims__proposed_key"))


def test_models_that_agree_against_the_key_raise_a_report_as_their_runs_finish(lab):
    lab.run([RIGHT, WRONG, WRONG, WRONG, WRONG], "a")
    assert raised() == []
    lab.run([RIGHT, "Answer: 8.0", OTHER, RIGHT, CUT_OFF], "b")
    assert [text for text, _ in raised()] == ["Question 1"]


def test_the_drafts_that_a_command_evaluates_are_checked_too(lab):
    for name in "ab":
        lab.run([WRONG, WRONG], name)
    for n, state in enumerate(("draft", "retired")):
        lab.benchmark.questions.filter(current__text=f"Question {n}").update(state=state)
    assert raised() == [("Question 0", "8")]


def test_one_model_is_one_witness_however_it_is_run(lab):
    run = lab.run([WRONG], "maker/Model", repeats=3)
    finished(judge_again(actor=lab.organiser, run=run, judge=lab.judge("no")))
    lab.run([WRONG], "model")
    assert raised() == []
    lab.run([WRONG], "another")
    assert raised() == [("Question 0", "8")]


def test_what_was_rejected_is_not_raised_again_until_the_question_changes(lab):
    for name in "ab":
        lab.run([WRONG], name)
    raised()
    report = ErrorReport.objects.get()
    rule_on_report(actor=lab.organiser, report=report, upholds=False, text="A common slip.")
    lab.run([WRONG], "c")
    assert len(raised()) == 1

    def corrected(**changes):
        question = report.revision.question
        now = question.current
        change = {"content": content_of(now, **changes), "based_on": now.number, "reason": "So."}
        correct_question(actor=lab.organiser, question=question, **change)
        return actions.check_runs(actor=lab.organiser, benchmark=lab.benchmark).raised

    assert corrected(rationale="Clearer.") == 0
    assert corrected(answer="8") == 0  # Marks under the old key say nothing of the new one.


def test_the_runs_join_a_readers_report_and_take_no_bounty(lab):
    for name in "ab":
        lab.run([WRONG], name)
    raised()
    claim = {"kind": "wrong_key", "evidence": "I added.", "proposed_key": "8"}
    report = report_error(actor=lab.researcher, revision=lab.release.items.get().revision, **claim)
    rule_on_report(actor=lab.organiser, report=report, upholds=True, text="Yes.", right_key="8")
    assert (ErrorReport.objects.get(), report.finder) == (report, lab.researcher)


def test_suspects_beyond_the_limit_follow_as_the_queue_drains(lab, monkeypatch):
    monkeypatch.setattr(actions, "MOST_OPEN", 2)
    for name in "ab":
        lab.run([WRONG] * 3, name)
    assert len(raised()) == len(raised()) == 2
    rule_on_report(
        actor=lab.organiser, report=ErrorReport.objects.first(), upholds=False, text="No."
    )
    assert len(raised()) == 3


def exam(seed, slopes, models=10):
    draw = np.random.default_rng(seed)
    logits = np.outer(slopes, np.linspace(2, -2, models)) + draw.normal(size=(len(slopes), 1))
    marks = (draw.logistic(size=logits.shape) < logits).astype(np.int8)
    return np.where(draw.random(marks.shape) < 0.1, signals.UNSCORED, marks).astype(np.int8)


def inverted_rows(marks):
    return [each.row for each in signals.inverted(marks, signals.abilities(marks))]


@pytest.mark.parametrize("slopes", [[1] * 1000, [0] * 1000, [1, 0] * 500, [1] * 20])
def test_chance_and_guessing_raise_under_one_question_in_400(slopes):
    assert (
        sum(len(inverted_rows(exam(seed, slopes))) for seed in range(10)) < 10 * len(slopes) / 400
    )


def test_questions_that_favour_weak_models_are_found():
    found = inverted_rows(exam(0, [-2] * 50 + [1] * 950))
    hits = sum(row < 50 for row in found)
    assert hits >= 35 and hits >= 0.9 * len(found)


def test_one_reversed_question_stands_out_on_a_small_orderly_benchmark():
    orderly = [[1] * right + [0] * (6 - right) for right in range(7)] * 10
    assert inverted_rows(np.array([[0, 0, 0, 1, 1, 1], *orderly], np.int8)) == [0]


def test_a_model_is_not_called_strong_for_having_had_easy_questions():
    easy, hard = [[1, 1, 1]] * 80 + [[1, 1, 0]] * 9, [[1, 0, -1]] * 9 + [[0, 0, -1]] * 80
    best, middle, worst = signals.abilities(np.array(easy + hard, np.int8))
    assert best > middle > worst


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(-1, 1), st.floats(-4, 4)), min_size=1, max_size=6))
def test_a_pattern_is_as_likely_as_counting_every_other_shows(models):
    marks, ability = map(np.array, zip(*models, strict=True))
    every = combinations(ability[marks >= 0], (marks == 1).sum())
    expected = np.exp(ability[marks == 1].sum()) / sum(np.exp(sum(each)) for each in every)
    assert signals._likelihood(marks[None], ability)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("answers", "found"), [("BB", 0), ("BBC", 0), ("BBB", 1)])
def test_among_choices_three_models_must_agree(answers, found):
    said = signals.Said(dict(enumerate(answers)), ["red", "blue", "green"])
    assert len(signals.suspects(np.zeros((1, len(answers)), np.int8), lambda row: said)) == found
