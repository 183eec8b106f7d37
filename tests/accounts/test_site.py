from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from stumper.accounts.access import roles_of
from stumper.accounts.actions import site
from stumper.accounts.actions.benchmarks import create_benchmark
from stumper.accounts.models import AuditEvent, Benchmark, User
from stumper.errors import InputError
from tests.racing import race, successes

set_up = partial(site.set_up_site, name="Owner", password="a long password", benchmark_name="Exam")


def test_the_first_visit_makes_the_administrator_and_a_second_is_refused(db):
    assert not site.is_set_up()
    benchmark = set_up(email="Owner@Example.org")
    with pytest.raises(InputError, match="set up already"):
        set_up(email="late@example.org")

    owner = User.objects.get()
    assert (owner.email, owner.is_administrator) == ("owner@example.org", True)
    assert owner.check_password("a long password")
    assert roles_of(owner, benchmark) == {"organiser"}


def test_what_commands_made_before_the_first_visit_goes_to_its_owner(db):
    acting = site.administrator()
    assert not (acting.is_active or acting.has_usable_password() or site.is_set_up())
    earlier = create_benchmark(actor=acting, name="Exam")

    assert set_up(email="owner@example.org").slug == "exam-2"
    assert roles_of(User.objects.get(email="owner@example.org"), earlier) == {"organiser"}


@pytest.mark.django_db(transaction=True)
def test_first_visits_at_once_make_one_administrator():
    results = race(*(partial(set_up, email=f"{n}@example.org") for n in range(6)))
    assert len(successes(results)) == User.objects.count() == Benchmark.objects.count() == 1


def test_the_setup_link_depends_on_the_secret_key(settings):
    before = site.setup_token()
    settings.SECRET_KEY = "another site"
    assert site.setup_token() != before


def test_only_the_administrator_creates_benchmarks(organiser):
    with pytest.raises(PermissionDenied):
        create_benchmark(actor=organiser, name="Mine")


@pytest.mark.parametrize(
    ("slug", "cause"), [("a b", "not a slug"), ("a\n", "not a slug"), ("exam", "already")]
)
def test_a_bad_or_taken_slug_is_refused(administrator, benchmark, slug, cause):
    with pytest.raises(InputError, match=cause):
        create_benchmark(actor=administrator, name="New", slug=slug)


def test_a_name_without_latin_letters_still_gets_a_slug(administrator):
    slugs = [create_benchmark(actor=administrator, name="试题").slug for _ in range(2)]
    assert slugs == ["benchmark", "benchmark-2"]


def test_the_audit_log_cannot_be_changed(administrator):
    event = create_benchmark(actor=administrator, name="Exam").events.get()
    events = AuditEvent.objects.all()
    for change in (event.save, event.delete, events.delete, partial(events.update, kind="")):
        with pytest.raises(TypeError, match="permanent"):
            change()
