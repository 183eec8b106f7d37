import pytest

from curation.models import Coauthor, State
from curation.models.assignments import Conflict, ReviewPolicy
from reviewers.conflicts import eligible_reviewers, in_conflict_with
from stumper.accounts.models import Role
from tests.factories import make_member, make_question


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
