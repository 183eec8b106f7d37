from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.models import Coauthor, State
from curation.models.assignments import Conflict, Credentials, ReviewPolicy
from reviewers.actions.credentials import (
    confirm_credentials,
    declare_conflict,
    remove_conflict,
    state_credentials,
    statement_of,
    withdraw_confirmation,
)
from reviewers.actions.reviews import set_review_policy
from reviewers.conflicts import in_conflict_with
from stumper.accounts.actions.profile import update_profile
from stumper.accounts.models import Role
from stumper.errors import InputError
from tests.factories import make_member, make_question
from tests.reviewers.reviewing import eligible_reviewers, next_for, notices_to


@pytest.fixture
def question(benchmark, contributor):
    return make_question(benchmark, contributor, State.ROUND_1)


def place(person, affiliation):
    person.affiliation = affiliation
    person.save()


def may_review(person, question):
    """Asked from both sides, which must agree."""
    benchmark = question.benchmark
    barred = benchmark.questions.filter(in_conflict_with(person, ReviewPolicy.of(benchmark)))
    assert (person in eligible_reviewers(question)) == (question not in barred)
    return question not in barred


SAME = [
    ("University of Oxford", "  oxford   UNIVERSITY "),
    ("The Univ. of Oxford", "Oxford"),
    ("ETH Zürich", "ETH-Zuerich"),
    ("ETH Zurich", "ethzurich"),
    ("M.I.T.", "Massachusetts Institute of Technology"),
    ("Dept. of Physics, MIT, USA", "MIT (CSAIL)"),
    ("Université de Montréal", "University of Montreal"),
    ("King's College London", "Kings College, London"),
    ("Harvard; Google DeepMind", "Google Deep Mind"),
    ("Cavendish Laboratory, University of Cambridge", "Cambridge University"),
    ("清华大学", "清华 大学"),
]
DIFFERENT = [
    ("", ""),
    ("Independent researcher", "independent researcher"),
    ("N/A", "n/a"),
    ("University of Oxford", "University of Cambridge"),
    ("Department of Physics, Yale, USA", "Department of Physics, Brown, USA"),
    ("Michigan State University", "Moscow State University"),
    ("清华大学", "北京大学"),
]


def test_an_institution_is_known_however_it_is_written(question, reviewer):
    for pair in SAME + DIFFERENT:
        for one, other in (pair, pair[::-1]):
            place(question.author, one)
            place(reviewer, other)
            assert may_review(reviewer, question) == (pair in DIFFERENT), (one, other)


def test_only_reviewers_without_a_tie_to_any_author_are_eligible(
    benchmark, question, reviewer, senior_reviewer, organiser, outsider
):
    coauthor, colleague, friend, alumna = (make_member(benchmark, Role.REVIEWER) for _ in range(4))
    Coauthor.objects.create(question=question, user=coauthor, share=10)
    place(coauthor, "Yale")
    place(colleague, "Yale University")
    for person, party in ((friend, question.author.email.upper()), (alumna, "yale")):
        Conflict.objects.create(benchmark=benchmark, reviewer=person, party=party)

    assert set(eligible_reviewers(question)) == {reviewer, senior_reviewer}
    assert not any(may_review(each, question) for each in (coauthor, colleague, friend, alumna))

    ReviewPolicy.objects.update(separates_institutions=False)
    assert set(eligible_reviewers(question)) == {reviewer, senior_reviewer, colleague}
    ReviewPolicy.objects.update(needs_confirmation=True)
    assert not eligible_reviewers(question)


@pytest.mark.parametrize("is_the_author", [True, False])
def test_declaring_a_conflict_does_not_show_who_wrote_a_question(
    benchmark, question, reviewer, organiser, is_the_author
):
    next_for(reviewer)
    party = question.author.email if is_the_author else "nobody@example.org"
    assert declare_conflict(actor=reviewer, benchmark=benchmark, party=party) == 1
    assert next_for(reviewer) is None
    assert next_for(make_member(benchmark, Role.REVIEWER)).revision == question.current

    later = make_question(benchmark, question.author, State.ROUND_1)
    assert may_review(reviewer, later) != is_the_author
    with pytest.raises(PermissionDenied):
        remove_conflict(actor=reviewer, conflict=Conflict.objects.get())
    remove_conflict(actor=organiser, conflict=Conflict.objects.get())
    assert next_for(reviewer).revision == later.current


@pytest.mark.parametrize("party", ["Ann <ann@example.org>", "a@b.org, c@d.org", "--", "none"])
def test_a_conflict_that_could_never_match_is_refused(benchmark, reviewer, party):
    with pytest.raises(InputError, match="e-mail address"):
        declare_conflict(actor=reviewer, benchmark=benchmark, party=party)


def test_a_confirmation_covers_only_what_the_organiser_read(
    benchmark, question, reviewer, organiser
):
    set_review_policy(actor=organiser, benchmark=benchmark, needs_confirmation=True)
    state = partial(state_credentials, benchmark=benchmark, subjects="Algebra", affiliation="")

    def confirm(person, shown=None):
        stated = Credentials.objects.get(user=person)
        shown = shown or statement_of(stated)
        confirm_credentials(actor=organiser, credentials=stated, shown=shown)

    state(actor=reviewer, degree="MSc")
    assert (next_for(reviewer), len(notices_to(organiser))) == (None, 1)
    read = statement_of(Credentials.objects.get())
    state(actor=reviewer, degree="PhD")
    with pytest.raises(InputError, match="changed this"):
        confirm(reviewer, read)

    for change in (
        partial(state, actor=reviewer, degree="DSc"),
        partial(update_profile, actor=reviewer, name="R", affiliation="", subjects="Law"),
        partial(withdraw_confirmation, actor=organiser, credentials=Credentials.objects.get()),
    ):
        confirm(reviewer)
        assert reviewer in eligible_reviewers(question)
        change()
        assert (list(eligible_reviewers(question)), next_for(reviewer)) == ([], None)
    confirm(reviewer)
    assert next_for(reviewer).revision == question.current

    benchmark.memberships.create(user=organiser, role=Role.REVIEWER)
    state(actor=organiser, degree="PhD")
    with pytest.raises(InputError, match="Another organiser"):
        confirm(organiser)
