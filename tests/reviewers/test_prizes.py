import random
from decimal import Decimal
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from hypothesis import given
from hypothesis import strategies as st

from curation.models import Question, State
from reviewers.access.money import awards_for, totals_of
from reviewers.actions.ledger import add_entry
from reviewers.actions.prizes import award_prizes, move_to_rank, set_prize_tiers, waive_prizes
from reviewers.credits import coauthor_list
from reviewers.models import Award, LedgerEntry, PrizePlan
from reviewers.money import format_money, split, to_minor
from reviewers.ranking import ranking
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question, make_release
from tests.racing import race, successes
from tests.reviewers.paying import add_review, cells, finalise, make_accepted, shown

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
            add_review(question, make_member(benchmark, Role.REVIEWER), score, number)
        return question.pk

    return accepted


def order_in(benchmark):
    return [place.question_id for place in ranking(PrizePlan.of(benchmark))]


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
        finalise(**acting)

    _, mine = finalise(make_member(benchmark, Role.ORGANISER), benchmark)
    assert (mine.person, mine.amount) == (organiser, 300)
    with pytest.raises(InputError, match="Another organiser"):
        add_entry(actor=organiser, award=mine, kind=Kind.PAID)


def test_the_tiers_are_awarded_once_and_then_fixed(benchmark, acting, accepted):
    questions = [accepted() for _ in range(4)]
    won = [(each.question_id, each.money) for each in finalise(**acting)]
    assert won == [*zip(questions[:3], ["50.00 EUR", "3.00 EUR", "3.00 EUR"], strict=True)]
    assert totals_of(benchmark.awards.all()) == {"owed": 5600, "paid": 0}

    for action in (
        partial(award_prizes, shown=shown(benchmark)),
        partial(move_to_rank, question_id=questions[3], rank=1),
        partial(set_prize_tiers, currency="USD", tiers=[(9, 9)]),
    ):
        with pytest.raises(InputError, match="have been awarded"):
            action(**acting)


@pytest.mark.parametrize("change", ["question", "currency", "amount", "shares"])
def test_only_what_was_shown_is_awarded(benchmark, acting, accepted, reviewer, change):
    question = Question.objects.get(pk=accepted())
    seen = shown(benchmark)
    if change == "question":
        accepted()
    elif change == "shares":
        question.coauthors.create(user=reviewer, share=1)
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
    first, second = finalise(**acting)
    for person, awards in ((organiser, {first, second}), (other, {second}), (outsider, set())):
        assert set(awards_for(person, benchmark)) == awards

    for actor in (contributor, other, outsider):
        for action in (
            partial(set_prize_tiers, benchmark=benchmark, currency="USD", tiers=[]),
            partial(move_to_rank, benchmark=benchmark, question_id=question, rank=1),
            partial(award_prizes, benchmark=benchmark, shown=""),
            partial(waive_prizes, benchmark=benchmark),
            partial(add_entry, award=first, kind=Kind.PAID),
        ):
            with pytest.raises(PermissionDenied):
                action(actor=actor)


def test_a_correction_is_a_new_entry_with_a_reason(acting, accepted, organiser):
    accepted()
    [won] = finalise(**acting)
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


def test_a_harsh_reviewers_question_passes_a_lenient_ones_with_a_higher_mean(
    benchmark, contributor
):
    harsh, lenient = (make_member(benchmark, Role.REVIEWER) for _ in range(2))
    for n in range(20):
        shared = make_question(benchmark, contributor, State.REJECTED)
        add_review(shared, harsh, n % 3)
        add_review(shared, lenient, n % 3 + 3)
    flattered, slighted = (make_accepted(benchmark, contributor) for _ in range(2))
    add_review(flattered, lenient, 4)
    add_review(slighted, harsh, 3)
    first, second = ranking(PrizePlan.of(benchmark))
    assert (first.question_id, first.raw, second.raw) == (slighted.pk, 3, 4)
    assert first.corrected > second.corrected


def test_a_move_can_be_undone(benchmark, acting, accepted):
    best, other = accepted(6), accepted(5)
    move_to_rank(**acting, question_id=other, rank=1)
    move_to_rank(**acting, question_id=other, rank=None)
    assert order_in(benchmark) == [best, other]


@given(st.integers(0, 10**12), st.lists(st.integers(0, 100), max_size=8))
def test_shares_add_up_to_the_cent_and_each_is_within_one_of_exact(amount, cuts):
    edges = [0, *sorted(cuts), 100]
    shares = {n: edges[n + 1] - edges[n] for n in range(len(edges) - 1)}
    parts = split(amount, shares)
    assert sum(parts.values()) == amount
    assert all(abs(100 * parts[n] - amount * shares[n]) < 100 for n in shares)


@pytest.mark.parametrize(
    ("prize", "shares", "amounts"),
    [
        (101, [50], [51, 50]),
        (10, [37, 37], [2, 4, 4]),
        (10, [35, 35], [3, 4, 3]),
        (7, [100], [0, 7]),
    ],
)
def test_odd_cents_go_to_the_largest_remainder_and_then_in_the_authors_order(
    benchmark, acting, prize, shares, amounts
):
    set_prize_tiers(**acting, currency="USD", tiers=[(1, prize)])
    author, *others = people = [make_member(benchmark, Role.CONTRIBUTOR) for _ in amounts]
    question = make_accepted(benchmark, author, zip(others, shares, strict=True))
    finalise(**acting)
    won = {award.person: award.amount for award in question.awards.all()}
    assert won == {who: amount for who, amount in zip(people, amounts, strict=True) if amount}


def test_a_sole_organiser_can_award_by_giving_up_their_own_prizes(
    benchmark, acting, organiser, contributor
):
    make_accepted(benchmark, organiser)
    joint = make_accepted(benchmark, contributor, [(organiser, 40)])
    rival = make_accepted(benchmark, contributor)
    with pytest.raises(InputError, match="your own question"):
        move_to_rank(**acting, question_id=joint.pk, rank=1)
    with pytest.raises(InputError, match="another organiser"):
        finalise(**acting)

    waive_prizes(**acting)
    won = [(each.question, each.person, each.amount) for each in finalise(**acting)]
    assert won == [(joint, contributor, 3000), (rival, contributor, 300)]


def test_a_coauthor_cannot_climb_while_no_prize_is_at_stake(
    benchmark, acting, organiser, contributor
):
    set_prize_tiers(**acting, currency="EUR", tiers=[])
    rival = make_accepted(benchmark, contributor)
    make_accepted(benchmark, contributor, [(organiser, 10)])
    with pytest.raises(InputError, match="raise your own"):
        move_to_rank(**acting, question_id=rival.pk, rank=2)


def test_the_preset_is_hles(outsider):
    plan = PrizePlan.of(outsider.memberships.first().benchmark)
    assert [plan.prize_at(rank) / 100 for rank in (50, 51, 550, 551)] == [5000, 500, 500, 0]
    assert plan.pool == plan.tiers_total == 500_000_00


def test_the_coauthor_list_has_each_writer_of_an_accepted_question_once(benchmark):
    zoe, abe, drafter = (make_member(benchmark, Role.CONTRIBUTOR) for _ in range(3))
    for person, name, affiliation in ((zoe, "Zoë", "=Lab, North"), (abe, "abe", "")):
        person.name, person.affiliation = name, affiliation
        person.save()
    make_accepted(benchmark, zoe, [(abe, 0)])
    make_accepted(benchmark, abe)
    make_question(benchmark, zoe, State.RETIRED)
    make_question(benchmark, drafter, State.REJECTED)
    assert cells(coauthor_list(benchmark)) == [
        ["name", "affiliation", "email", "accepted", "retired"],
        ["abe", "", abe.email, "2", "0"],
        ["Zoë", "'=Lab, North", zoe.email, "1", "1"],
    ]
