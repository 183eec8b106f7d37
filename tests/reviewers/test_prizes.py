import random
from decimal import Decimal
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.models import Assignment, Question, State
from reviewers.access.money import awards_for, totals_of
from reviewers.actions.ledger import add_entry
from reviewers.actions.prizes import award_prizes, move_to_rank, set_prize_tiers
from reviewers.models import Award, LedgerEntry, PrizePlan, Review
from reviewers.money import format_money, to_minor
from reviewers.ranking import fingerprint, ranking
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question, make_release
from tests.racing import race, successes

Kind = LedgerEntry.Kind


@pytest.fixture
def acting(benchmark, organiser):
    return {"actor": organiser, "benchmark": benchmark}


@pytest.fixture(autouse=True)
def _tiers(acting):
    set_prize_tiers(**acting, currency="EUR", tiers=[(1, 5000), (2, 300)])


@pytest.fixture
def accepted(benchmark, contributor):
    def accepted(round_2=5, round_1=(4,), author=contributor):
        question = make_question(benchmark, author, State.ACCEPTED)
        for number, score in [(2, round_2), *((1, score) for score in round_1)]:
            reviewer = make_member(benchmark, Role.REVIEWER)
            assignment = Assignment.objects.create(
                revision=question.current, reviewer=reviewer, round=number, status="scored"
            )
            Review.objects.create(assignment=assignment, score=score)
        return question.pk

    return accepted


def order_in(benchmark):
    return [place.question_id for place in ranking(PrizePlan.of(benchmark))]


def shown(benchmark):
    plan = PrizePlan.of(benchmark)
    return fingerprint(plan, ranking(plan))


def award(acting):
    award_prizes(**acting, shown=shown(acting["benchmark"]))
    return list(Award.objects.order_by("rank"))


def test_the_ranking_goes_by_round_2_then_round_1_over_accepted_questions_with_authors(
    benchmark, organiser, contributor, accepted
):
    low, mixed, top, high = (
        accepted(4, [5]),
        accepted(5, [5, 3]),
        accepted(6, [3]),
        accepted(5, [5]),
    )
    unsure = accepted(5, [None, 5])
    make_question(benchmark, contributor, State.AWAITING_APPROVAL)
    make_release(benchmark, organiser, 1)
    assert order_in(benchmark) == [top, high, unsure, mixed, low]


def test_each_move_puts_one_question_in_its_place_and_keeps_the_rest_in_order(
    benchmark, acting, accepted
):
    expected, dice = [accepted() for _ in range(6)], random.Random(1)
    for _ in range(25):
        moved, rank = dice.choice(expected), dice.randint(1, 8)
        move_to_rank(**acting, question_id=moved, rank=rank)
        expected.remove(moved)
        expected.insert(rank - 1, moved)
        assert order_in(benchmark) == expected


def test_a_move_does_not_send_later_questions_to_the_bottom(benchmark, acting, accepted):
    first, second, favourite = accepted(5), accepted(4), accepted(3)
    move_to_rank(**acting, question_id=favourite, rank=1)
    late = accepted(6)
    assert order_in(benchmark) == [favourite, late, first, second]

    Question.objects.filter(pk=favourite).update(state=State.RETIRED)
    assert order_in(benchmark) == [late, first, second]


def test_an_organiser_has_no_hand_in_their_own_prize(benchmark, organiser, acting, accepted):
    rival, own = accepted(6), accepted(5, author=organiser)
    for question, rank in ((own, 1), (rival, 2)):
        with pytest.raises(InputError, match=r"(?i)another organiser"):
            move_to_rank(**acting, question_id=question, rank=rank)
    with pytest.raises(InputError, match="another organiser"):
        award(acting)

    _, mine = award(acting | {"actor": make_member(benchmark, Role.ORGANISER)})
    assert (mine.person, mine.amount) == (organiser, 300)
    with pytest.raises(InputError, match="Another organiser"):
        add_entry(actor=organiser, award=mine, kind=Kind.PAID)


def test_the_tiers_are_awarded_once_and_then_fixed(benchmark, acting, accepted):
    questions = [accepted() for _ in range(4)]
    won = [(each.question_id, each.money) for each in award(acting)]
    assert won == [*zip(questions[:3], ["50.00 EUR", "3.00 EUR", "3.00 EUR"], strict=True)]
    assert totals_of(benchmark.awards.all()) == {"owed": 5600, "paid": 0}

    for action in (
        partial(award_prizes, shown=shown(benchmark)),
        partial(move_to_rank, question_id=questions[3], rank=1),
        partial(set_prize_tiers, currency="USD", tiers=[(9, 9)]),
    ):
        with pytest.raises(InputError, match="have been awarded"):
            action(**acting)


@pytest.mark.parametrize("change", ["question", "currency", "amount"])
def test_only_what_was_shown_is_awarded(benchmark, acting, accepted, change):
    accepted()
    seen = shown(benchmark)
    if change == "question":
        accepted()
    else:
        currency, amount = ("JPY", 5000) if change == "currency" else ("EUR", 9000)
        set_prize_tiers(**acting, currency=currency, tiers=[(1, amount)])
    with pytest.raises(InputError, match="changed after you looked"):
        award_prizes(**acting, shown=seen)


@pytest.mark.parametrize(
    ("currency", "tiers", "cause"),
    [
        ("USD", [(1, 5), (1, 9)], "largest prize down"),
        ("USD", [(1, -5)], "above zero"),
        ("USD", [(0, 5)], "at least one place"),
        ("XXX", [(1, 5)], "currency"),
    ],
)
def test_bad_tiers_are_refused(acting, currency, tiers, cause):
    with pytest.raises(InputError, match=cause):
        set_prize_tiers(**acting, currency=currency, tiers=tiers)


def test_money_is_handled_by_organisers_and_seen_by_its_winner(
    benchmark, acting, accepted, organiser, contributor, outsider
):
    other = make_member(benchmark, *(set(Role) - {Role.ORGANISER}))
    question, _ = accepted(6), accepted(author=other)
    first, second = award(acting)
    for person, awards in ((organiser, {first, second}), (other, {second}), (outsider, set())):
        assert set(awards_for(person, benchmark)) == awards

    for actor in (contributor, other, outsider):
        for action in (
            partial(set_prize_tiers, benchmark=benchmark, currency="USD", tiers=[]),
            partial(move_to_rank, benchmark=benchmark, question_id=question, rank=1),
            partial(award_prizes, benchmark=benchmark, shown=""),
            partial(add_entry, award=first, kind=Kind.PAID),
        ):
            with pytest.raises(PermissionDenied):
                action(actor=actor)


def test_a_correction_is_a_new_entry_with_a_reason(acting, accepted, organiser):
    accepted()
    [won] = award(acting)
    with pytest.raises(InputError, match="needs a note"):
        add_entry(actor=organiser, award=won, kind=Kind.REVOKED)
    for change in (won.save, won.entries.get().delete, partial(won.entries.update, owed=0)):
        with pytest.raises(TypeError, match="permanent"):
            change()


@pytest.mark.django_db(transaction=True)
def test_a_rush_of_clicks_awards_once_and_pays_once(benchmark, acting, accepted, organiser):
    accepted()
    assert successes(race(*[partial(award_prizes, **acting, shown=shown(benchmark))] * 6)) == [1]

    enter = partial(add_entry, actor=organiser, award=Award.objects.get(), note="Why.")
    assert len(successes(race(*[partial(enter, kind=Kind.PAID)] * 6))) == 1
    assert totals_of(benchmark.awards.all()) == {"owed": 0, "paid": 5000}

    assert len(successes(race(*[partial(enter, kind=Kind.PAYMENT_REVERSED)] * 6))) == 1
    [entry] = successes(race(*(partial(enter, kind=k) for k in [Kind.PAID, Kind.REVOKED] * 3)))
    assert totals_of(benchmark.awards.all()) == {"owed": 0, "paid": entry.paid}


def test_amounts_are_exact_in_each_currencys_smallest_unit():
    assert format_money(to_minor(Decimal("1234.35"), "USD"), "USD") == "1,234.35 USD"
    assert format_money(to_minor(Decimal(5000), "JPY"), "JPY") == "5,000 JPY"
    with pytest.raises(InputError, match="finer"):
        to_minor(Decimal("0.5"), "JPY")
