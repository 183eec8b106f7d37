"""Which side a question is on, from release to release."""

from dataclasses import replace
from functools import partial
from io import BytesIO

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from curation.access import revisions_for
from curation.actions.releases import release_of, seal_release, show_sample
from curation.releases.differences import change_log
from curation.releases.planning import Recipe, plan_release
from curation.releases.relatives import ever_public
from stumper.errors import InputError
from stumper.images import clean_image
from tests.racing import race, successes
from tests.releasing import ids_in, load, make_split, unlike


def content_of(uid, **changes):
    return unlike(int(uid[1:]), **changes)


def reworded(uid):
    return content_of(uid, text=f"Now then: {content_of(uid).text}")


def test_a_split_is_stratified_and_makes_two_releases(benchmark, organiser, seal):
    kinds = [{"category": "Math"}] * 20 + [{"category": "Physics"}] * 8
    kinds += [{"category": "Math", "choices": ("x", "y"), "answer": "A"}] * 4
    load(organiser, benchmark, **{f"q{n}": unlike(n, **kind) for n, kind in enumerate(kinds)})
    public = seal(private_percent=25)
    private = public.private_part
    assert (public.name, public.size, private.name) == ("v2", 24, "v2-private")
    assert [stratum[-1] for stratum in private.strata] == [5, 1, 2]
    assert sorted(ids_in(public) + ids_in(private)) == sorted(f"q{n}" for n in range(32))


def test_a_wholly_private_release_has_no_public_part_and_nor_has_the_next(
    benchmark, organiser, seal
):
    _, first = make_split(benchmark, organiser, 3, 100)
    load(organiser, benchmark, new=unlike(9))
    second = seal()
    assert (second.is_private, second.public_part, second.previous) == (True, None, first)
    assert second.size == 4


def test_near_duplicates_and_variants_stay_on_one_side(benchmark, organiser):
    contents = {f"q{n}": unlike(n) for n in range(12)}
    contents |= {"near": reworded("q0"), "same": unlike(1), "variant": unlike(50, variant_of="q2")}
    contents |= {"one": unlike(51, variant_of="absent"), "two": unlike(52, variant_of="absent")}
    load(organiser, benchmark, **contents)
    for pair in ({"q0", "near"}, {"q1", "same"}, {"q2", "variant"}, {"one", "two"}):
        plans = (plan_release(benchmark, Recipe(private_percent=50, seed=s)) for s in range(8))
        assert {len(pair & {each.uid for each in plan.private}) for plan in plans} == {0, 2}


def test_what_was_ever_public_never_becomes_private(benchmark, organiser, seal):
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(5)})
    seal()
    seal(remove={"q0": "Dull", "q1": "Dull", "q2": "Dull"})
    relatives = {"same": unlike(0), "near": reworded("q1"), "variant": unlike(9, variant_of="q2")}
    load(organiser, benchmark, q3=unlike(30), old_wording=unlike(3), new=unlike(40), **relatives)
    assert ids_in(seal(private_percent=100, readd={"q0": "Back"}).private_part) == ["new"]


@pytest.mark.parametrize("recipe", [{}, {"private_percent": 0}, {"seed": 7}])
def test_a_private_question_stays_so_and_takes_its_relatives_along(
    benchmark, organiser, seal, recipe
):
    _, private = make_split(benchmark, organiser, 8)
    first, second, third, _ = secret = ids_in(private)
    load(organiser, benchmark, **{first: unlike(70), "copy": content_of(first)})
    load(organiser, benchmark, near=reworded(second), variant=unlike(71, variant_of=third))
    assert set(ids_in(seal(**recipe).private_part)) == {*secret, "copy", "near", "variant"}


def test_only_the_organisers_choice_makes_a_private_question_public(benchmark, organiser, seal):
    _, private = make_split(benchmark, organiser, 8)
    chosen, *others = ids_in(private)
    assert chosen in ids_in(seal(publish=[chosen]))
    assert ids_in(seal(private_percent=100).private_part) == others
    assert seal(publish_all=True).size == 8


def test_a_question_that_links_the_two_sides_is_held_back(benchmark, organiser, seal):
    public, private = make_split(benchmark, organiser, 8)
    shown, secret = ids_in(public)[0], ids_in(private)[0]
    load(organiser, benchmark, link=replace(reworded(secret), variant_of=shown))
    assert plan_release(benchmark, Recipe()).held_back == [secret, "link"]
    second = seal()
    assert (ids_in(second), ids_in(second.private_part)) == (ids_in(public), ids_in(private)[1:])
    assert change_log(second.private_part)[0].reason.startswith("Held back")
    assert ids_in(seal(remove={"link": "Too close"}).private_part) == ids_in(private)


def test_a_public_question_cannot_be_reworded_into_a_private_one(benchmark, organiser, seal):
    public, private = make_split(benchmark, organiser, 8)
    shown = ids_in(public)[0]
    load(organiser, benchmark, **{shown: content_of(ids_in(private)[0])})
    assert shown not in ids_in(seal())


def test_a_release_made_for_a_file_cannot_publish_private_questions(benchmark, organiser):
    _, private = make_split(benchmark, organiser, 6)
    ids = list(private.items.order_by("pk").values_list("revision", flat=True))
    assert release_of(actor=organiser, benchmark=benchmark, revision_ids=ids) == private
    with pytest.raises(InputError, match="would make them public"):
        release_of(actor=organiser, benchmark=benchmark, revision_ids=ids[:1])


def test_a_split_that_would_leave_nothing_private_is_refused(benchmark, organiser, seal):
    load(organiser, benchmark, **{f"q{n}": unlike(1, answer=str(n)) for n in range(5)})
    with pytest.raises(InputError, match="largest group has 5"):
        seal(private_percent=20)
    seal()
    with pytest.raises(InputError, match="has been public stays so"):
        seal(private_percent=100)


def shade(level):
    file = BytesIO()
    Image.new("L", (2, 2), level).save(file, "PNG")
    return clean_image(file.getvalue())


def private_ids(benchmark, **recipe):
    return {each.uid for each in plan_release(benchmark, Recipe(**recipe)).private}


def test_another_image_with_another_key_is_another_question(benchmark, organiser):
    pictured = {"a": (shade(1), "3"), "b": (shade(2), "4"), "saved": (shade(3), "4")}
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(1, 9)})
    load(
        organiser, benchmark, **{u: unlike(0, image=i, answer=k) for u, (i, k) in pictured.items()}
    )
    drawn = [private_ids(benchmark, private_percent=percent) for percent in range(10, 100, 10)]
    assert 1 in {len(each & {"a", "b"}) for each in drawn}
    assert {len(each & {"b", "saved"}) for each in drawn} == {0, 2}


def test_pictures_under_one_caption_are_not_split_by_their_key(benchmark, organiser):
    pictures = {f"q{n}": unlike(0, image=shade(n), answer=str(n % 2)) for n in range(60)}
    load(organiser, benchmark, **pictures)
    private = private_ids(benchmark, private_percent=25)
    assert len(private) == 15 and {int(uid[1:]) % 2 for uid in private} == {0, 1}


def test_a_set_of_sums_is_split_by_its_numbers_and_says_so(benchmark, organiser):
    sums = {f"q{n}": unlike(n, text=f"What is {n} + 100?") for n in range(38)}
    load(organiser, benchmark, **sums, turned=unlike(3, text="What is 100 + 3?"), other=unlike(99))
    plan = plan_release(benchmark, Recipe(private_percent=25))
    assert (len(plan.private), plan.obstacle) == (10, "")
    assert "39 questions follow a template" in plan.warnings[0]
    drawn = (private_ids(benchmark, private_percent=percent) for percent in range(10, 100, 10))
    assert {len(each & {"q3", "turned"}) for each in drawn} == {0, 2}


def test_each_of_many_templates_stays_on_one_side(benchmark, organiser):
    def instance(n):
        return unlike(n, text=unlike(n % 6).text.replace("+ 7", f"+ {n}"))

    load(organiser, benchmark, **{f"q{n}": instance(n) for n in range(72)})
    private = private_ids(benchmark, private_percent=50)
    assert (len(private), len({int(uid[1:]) % 6 for uid in private})) == (36, 3)


def test_a_lopsided_split_is_refused(benchmark, organiser, seal):
    load(organiser, benchmark, **{f"v{n}": unlike(n, variant_of="x") for n in range(10, 46)})
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(4)})
    with pytest.raises(InputError, match="10% of the new questions would be private, not 40%"):
        seal(private_percent=40)
    assert seal(private_percent=10).private_part.size == 4


def test_sealing_does_not_repeat_the_previews_search(benchmark, organiser, seal, monkeypatch):
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(4)})
    previewed = private_ids(benchmark, private_percent=50)
    monkeypatch.delattr("curation.duplicates.families.near_pairs")
    assert set(ids_in(seal(private_percent=50).private_part)) == previewed


def test_a_sample_is_readable_and_public_for_ever(benchmark, organiser, researcher, seal):
    public, private = make_split(benchmark, organiser, 6)
    uid, *others = ids_in(private)
    for _ in range(2):
        show_sample(actor=organiser, release=private, uid=uid)
    readable = revisions_for(researcher, benchmark).values_list("question__uid", flat=True)
    assert set(readable) == {uid, *ids_in(public)}
    assert ids_in(seal(private_percent=100).private_part) == others


def test_a_sample_may_not_give_a_private_relative_away(benchmark, organiser, seal):
    load(organiser, benchmark, q1=unlike(1), near=reworded("q1"))
    private = seal(private_percent=100)
    with pytest.raises(InputError, match=r"give away .*\(near\)"):
        show_sample(actor=organiser, release=private, uid="q1")
    assert not ever_public(benchmark).exists()


def test_what_is_sealed_is_what_was_previewed_or_nothing(benchmark, organiser, seal):
    load(organiser, benchmark, a=unlike(1))
    shown = plan_release(benchmark, Recipe()).fingerprint
    load(organiser, benchmark, b=unlike(2))
    with pytest.raises(InputError, match="since the preview"):
        seal(fingerprint=shown)
    assert seal(fingerprint=shown, remove={"b": "Later"}).size == 1


@pytest.mark.django_db(transaction=True)
def test_two_splits_at_once_cannot_disagree(benchmark, organiser):
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(10)})
    seal = partial(seal_release, actor=organiser, benchmark=benchmark, private_percent=50)
    sealed = successes(race(*(partial(seal, name=f"v{n}", seed=n) for n in range(3))))
    assert len({tuple(ids_in(each)) for each in sealed}) == 1


edits = st.dictionaries(
    st.sampled_from("abcdef"),
    st.tuples(st.integers(0, 7), st.sampled_from(["", "", "", "a", "b"])),
    min_size=1,
)


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(edits, st.sampled_from([None, 0, 50, 100])), min_size=2, max_size=4))
def test_no_history_of_edits_puts_an_id_or_a_text_on_both_sides(benchmark, organiser, seal, steps):
    with transaction.atomic():
        for edit, percent in steps:
            contents = {uid: unlike(n, variant_of=other) for uid, (n, other) in edit.items()}
            load(organiser, benchmark, **contents)
            if not plan_release(benchmark, Recipe(private_percent=percent)).obstacle:
                seal(private_percent=percent)
        for column in ("items__revision__question", "items__revision__text"):
            sides = set(benchmark.releases.values_list(column, "is_private"))
            assert len(sides) == len(dict(sides))
        transaction.set_rollback(True)
