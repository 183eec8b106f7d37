from hypothesis import given
from hypothesis import strategies as st

from curation.duplicates.similarity import similarity, terms_of
from curation.duplicates.sketches import closest, sketch


def test_similarity_is_the_share_of_words_and_pairs_in_common():
    # Shared: add, #, "add #". Not shared: 2 and 3.
    assert similarity(terms_of("Add 2."), terms_of("ＡＤＤ 3!")) == 6 / 8


@given(st.text(), st.text(), st.text())
def test_similarity_is_symmetric_and_whole_for_a_copy(first, second, stock):
    a, b, boilerplate = map(terms_of, (first, second, stock))
    assert 0 <= similarity(a, b, boilerplate) == similarity(b, a, boilerplate) <= 1
    assert similarity(a, a, boilerplate) == bool(a)


@given(st.lists(st.text(), min_size=1, max_size=4))
def test_a_sketch_does_not_depend_on_its_neighbours(texts):
    assert sketch(texts).tolist() == [sketch([text])[0].tolist() for text in texts]


def test_stored_sketches_stay_valid():
    """A change to the sketch needs a migration that deletes the stored blocks."""
    assert sketch(["Who commanded the Ottoman fleet at Lepanto?"]).sum() == 1023380


def test_a_rare_phrase_outweighs_a_common_one():
    common, rare = "Work carefully and show each of your steps. ", "Name the moons of Uranus."
    among = sketch([*[common] * 500, rare])
    assert closest(sketch([common + rare]), among, 1).tolist() == [500]
