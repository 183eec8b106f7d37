"""Rolling releases, their change logs and diffs."""

import pytest

from curation.actions import amendments
from curation.releases.card import change_log_lines
from curation.releases.differences import Changes, change_log, diff
from stumper.errors import InputError
from tests.releasing import ids_in, load, make_split, unlike


def said(changes):
    return [(each.label, each.uid, each.reason) for each in changes]


def test_a_change_log_has_every_change_with_its_reason(benchmark, organiser, seal):
    load(organiser, benchmark, **{uid: unlike(n) for n, uid in enumerate("abcde")})
    first = seal()
    a, c = (benchmark.questions.get(uid=uid) for uid in "ac")
    fixed = amendments.content_of(a.current, answer="0")
    amendments.correct_question(
        actor=organiser, question=a, content=fixed, based_on=1, reason="Wrong key"
    )
    amendments.retire_question(actor=organiser, question=c, reason="Searchable")
    load(organiser, benchmark, b=unlike(9, answer="8"), f=unlike(6))
    second = seal(remove={"d": "Dull"}, notes={"b": "Clearer"})
    assert said(change_log(second)) == [
        ("updated (key)", "a", "Wrong key"),
        ("updated (wording)", "b", "Clearer"),
        ("removed", "c", "Searchable"),
        ("removed", "d", "Dull"),
        ("added", "f", ""),
    ]
    assert change_log(seal()) == []

    amendments.reinstate_question(actor=organiser, question=c, reason="Not so")
    last = seal(readd={"d": "Liked"})
    assert said(change_log(last)) == [("re-added", "c", "Not so"), ("re-added", "d", "Liked")]
    assert ids_in(last) == list("abcdef")
    assert said(diff(first, last)) == [said(change_log(second))[at] for at in (0, 1, 4)]
    assert [(each.kind, each.reason) for each in diff(last, first)][1:] == [
        ("updated", ""),
        ("removed", ""),
    ]
    assert "- Removed: d. Dull\n" in change_log_lines(last)


def test_a_public_log_says_nothing_of_private_questions(benchmark, organiser, seal):
    public, private = make_split(benchmark, organiser, 8)
    removed, retired, updated, _ = ids_in(private)
    question = benchmark.questions.get(uid=retired)
    amendments.retire_question(actor=organiser, question=question, reason="Secret")
    load(organiser, benchmark, **{updated: unlike(77)})
    second = seal(remove={removed: "Secret"}, notes={updated: "Secret"})
    assert diff(public, second) == []
    assert [each.reason for each in change_log(second.private_part)] == ["Secret"] * 3

    amendments.reinstate_question(actor=organiser, question=question, reason="Secret")
    assert said(diff(public, seal(publish=[retired]))) == [("added", retired, "")]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"remove": {"z": "Why"}}, "no question with the id z"),
        ({"publish": ["z"]}, "no question with the id z"),
        ({"remove": {"a": " "}}, "Give the reason for a"),
        ({"notes": {"a": "x" * 2001}}, "over 2,000"),
        ({"readd": {"a": "Why"}}, "was not removed"),
        ({"remove": {"a": "Why"}, "publish": ["a"]}, "cannot be both"),
        ({"remove": {"a": "Why"}}, "nothing to release"),
        ({"private_percent": float("nan")}, "from 0 to 100"),
    ],
)
def test_a_bad_choice_is_named_and_seals_nothing(benchmark, organiser, seal, recipe, message):
    load(organiser, benchmark, a=unlike(1))
    with pytest.raises(InputError, match=message):
        seal(**recipe)
    assert not benchmark.releases.exists()


def test_any_page_of_a_diff_is_that_slice_of_the_whole(benchmark, organiser, monkeypatch):
    monkeypatch.setattr("curation.releases.differences.PART", 3)
    public, private = make_split(benchmark, organiser, 10)
    whole = diff(public, private)
    for rows in (slice(0, 2), slice(2, 7), slice(9, 25), slice(0, 0)):
        assert Changes(public, private)[rows] == whole[rows]
    assert len(Changes(public, private)) == 10
