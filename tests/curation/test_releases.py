import json
from dataclasses import replace
from datetime import date
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from curation.actions.amendments import retire_question
from curation.actions.releases import seal_release
from curation.exports import as_json_lines, release_records
from curation.models import State
from stumper.accounts.models import Role
from stumper.errors import InputError
from stumper.images import clean_image
from tests.factories import make_benchmark, make_content, make_member, make_question
from tests.pictures import png
from tests.racing import race, successes
from tests.releasing import load


def release_lines(release):
    return as_json_lines(release_records(release))


def texts_in(release):
    return [json.loads(line)["question"] for line in release_lines(release)]


def test_a_release_holds_the_accepted_questions_and_no_others(benchmark, organiser, contributor):
    for state in State:
        make_question(benchmark, contributor, state, text=state)
    release = seal_release(actor=organiser, benchmark=benchmark, name="v1")
    assert (release.size, texts_in(release)) == (1, ["accepted"])


def test_only_an_organiser_seals_and_never_an_empty_release(
    benchmark, organiser, researcher, outsider
):
    for actor in (researcher, outsider):
        with pytest.raises(PermissionDenied):
            seal_release(actor=actor, benchmark=benchmark, name="v1")
    with pytest.raises(InputError, match="nothing to release"):
        seal_release(actor=organiser, benchmark=benchmark, name="v1")


def test_nothing_that_happens_later_changes_a_release(benchmark, organiser):
    load(organiser, benchmark, a=make_content(text="A"), b=make_content(text="B"))
    first = seal_release(actor=organiser, benchmark=benchmark, name="v1")
    exported = list(release_lines(first))

    load(organiser, benchmark, b=make_content(text="B2"), c=make_content(text="C"))
    retired = benchmark.questions.get(uid="a")
    retire_question(actor=organiser, question=retired, reason="Leaked.")
    for change in (first.save, first.delete, first.items.all().delete):
        with pytest.raises(TypeError, match="permanent"):
            change()

    assert list(release_lines(first)) == exported
    assert texts_in(seal_release(actor=organiser, benchmark=benchmark, name="v2")) == ["B2", "C"]


def test_the_hash_follows_the_order_and_all_that_bears_on_a_score_and_nothing_else(db):
    def hash_of(**contents):
        benchmark = make_benchmark(f"Copy {make_content().answer}")
        organiser = make_member(benchmark, Role.ORGANISER)
        load(organiser, benchmark, **contents)
        return seal_release(actor=organiser, benchmark=benchmark, name="v1").content_hash

    a, b = make_content(), make_content()
    changes = (
        *({"text": "Other"}, {"answer": "0"}, {"alternatives": ("0",)}, {"tolerance": 0.1}),
        *({"choices": ("x", "y")}, {"image": clean_image(png())}),
        {"image": clean_image(png("blue"))},
        *({"image_description": "Red"}, {"language": "en"}, {"tags": {"year": "2024"}}),
        *({"about_date": date(2024, 3, 1)}, {"variant_of": "a"}),
    )
    hashes = [hash_of(a=a, b=b), hash_of(b=b, a=a), hash_of(a=a, c=b), hash_of(a=a)]
    hashes += [hash_of(a=a, b=replace(b, **change)) for change in changes]
    assert len(set(hashes)) == len(hashes)
    assert hash_of(a=a, b=replace(b, rationale="Other", subject="Other")) == hashes[0]


@pytest.mark.django_db(transaction=True)
def test_a_name_is_sealed_once_however_many_ask(benchmark, organiser):
    load(organiser, benchmark, a=make_content())
    seal = partial(seal_release, actor=organiser, benchmark=benchmark, name="v1")
    assert successes(race(*[seal] * 4)) == list(benchmark.releases.all())
    assert benchmark.releases.count() == 1
