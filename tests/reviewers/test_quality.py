import random
from datetime import timedelta
from itertools import permutations

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from curation.models import Assignment
from reviewers.actions.promotions import promote_reviewer
from reviewers.agreement import ordinal_alpha
from reviewers.quality import review_quality
from stumper.accounts.access import roles_of
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.reviewers.scoring import give_score


def test_alpha_matches_krippendorffs_worked_example():
    """Computing Krippendorff's Alpha-Reliability (2011): four observers and twelve units."""
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(each) for each in unit if each != "."] for unit in zip(*observers, strict=True)]
    assert ordinal_alpha(units) == pytest.approx(0.815, abs=0.0005)


def alpha_pair_by_pair(units):
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]

    def distance(a, b):
        between = sum(min(a, b) <= value <= max(a, b) for value in values)
        return (between - (values.count(a) + values.count(b)) / 2) ** 2

    observed = sum(distance(*p) / (len(unit) - 1) for unit in units for p in permutations(unit, 2))
    expected = sum(distance(*pair) for pair in permutations(values, 2)) / (len(values) - 1)
    return 1 - observed / expected


def test_alpha_matches_its_definition():
    draw = random.Random(0)
    for _ in range(20):
        units = [draw.choices([0, 1, 3, 4, 5], k=draw.randint(1, 4)) for _ in range(15)]
        assert ordinal_alpha(units) == pytest.approx(alpha_pair_by_pair(units))


@pytest.mark.parametrize("units", [[], [[1], [2]], [[3, 3], [3, 3], [5]]])
def test_alpha_is_unknown_without_differing_pairs(units):
    assert ordinal_alpha(units) is None


def assign(question, reviewer, days_ago, **values):
    at = timezone.now() - timedelta(days=days_ago)
    return Assignment.objects.create(
        **{"revision": question.current, "reviewer": reviewer, "round": 1, **values}, assigned_at=at
    )


def test_load_time_and_agreement_are_counted_for_each_reviewer(
    benchmark, contributor, reviewer, senior_reviewer, outsider
):
    questions = [make_question(benchmark, contributor) for _ in range(7)]
    for question, score, hours in zip(questions, (5, 1, None), (1, 2, 30), strict=False):
        give_score(question, reviewer, score, at=timezone.now() + timedelta(hours=hours))
    assign(questions[3], reviewer, 1)
    assign(questions[4], reviewer, 15)
    assign(questions[5], reviewer, 15, status="declined")
    assign(questions[6], reviewer, 15, round=3)
    give_score(questions[0], outsider, 2)
    give_score(questions[0], senior_reviewer, 6, round_number=2)
    give_score(questions[1], outsider, 1)
    give_score(questions[1], senior_reviewer, 1, round_number=2)

    quality = review_quality(benchmark)
    mine = quality.records[0]
    assert (mine.user, len(mine.waits), mine.mean_score) == (reviewer, 3, 3)
    assert (mine.open, mine.overdue, mine.declined) == (2, 1, 1)
    assert mine.median_wait == pytest.approx(7200, abs=600)
    assert mine.support == [0.5, 1]
    assert quality.alpha == mine.alpha == pytest.approx(alpha_pair_by_pair([[5, 2], [1, 1]]))
    assert (quality.paired, quality.overall["reviews"]) == (2, 7)


def test_sound_reviewers_are_offered_for_promotion_and_a_click_promotes(
    client, benchmark, contributor, organiser, senior_reviewer
):
    sound, careless, late, new = (make_member(benchmark, Role.REVIEWER) for _ in range(4))
    for reviewer, scores, upheld in (
        (sound, 10, 8),
        (careless, 10, 7),
        (late, 10, 10),
        (new, 9, 9),
    ):
        for number in range(scores):
            question = make_question(benchmark, contributor)
            give_score(question, reviewer, 4)
            give_score(question, senior_reviewer, 5 if number < upheld else 0, round_number=2)
    assign(make_question(benchmark, contributor), late, 15)

    client.force_login(organiser)
    page = client.get(reverse("review-quality", args=[benchmark.slug]))
    assert [record.user for record in page.context["quality"].to_promote] == [sound]
    for _ in range(2):
        page = client.post(
            reverse("reviewer-promote", args=[benchmark.slug, sound.pk]), follow=True
        )
    assert roles_of(sound, benchmark) == {Role.REVIEWER, Role.SENIOR_REVIEWER}
    assert sound.notices.count() == 1
    assert not page.context["quality"].to_promote


def test_only_organisers_promote_and_only_reviewers(benchmark, organiser, reviewer, outsider):
    with pytest.raises(PermissionDenied):
        promote_reviewer(actor=outsider, benchmark=benchmark, user=reviewer)
    with pytest.raises(InputError, match="not a reviewer"):
        promote_reviewer(actor=organiser, benchmark=benchmark, user=outsider)
