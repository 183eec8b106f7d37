from curation.actions.releases import seal_release
from curation.releases.differences import change_log, counts_of
from tests.releasing import ids_in, load, make_split, unlike


def test_a_question_keeps_its_side(benchmark, organiser):
    public, private = make_split(benchmark, organiser)
    assert (public.size, private.size) == (10, 10)
    load(organiser, benchmark, q1=unlike(1, answer="0"), new=unlike(99))
    second = seal_release(
        actor=organiser, benchmark=benchmark, name="v2", seed=5, remove={"q2": "Leaked"}
    )
    assert second.previous == public and second.private_part.previous == private
    assert set(ids_in(private)) - {"q2"} <= set(ids_in(second.private_part))
    log = change_log(second) + change_log(second.private_part)
    assert counts_of(log) == {"updated": 1, "removed": 1, "re-added": 0, "added": 1}
