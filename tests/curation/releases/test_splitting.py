from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from curation.duplicates.groups import Groups, Wording, near_pairs
from curation.releases.splitting import choose
from curation.releases.statistics import MIN_SLICE, _without_small
from tests.releasing import unlike

shares = st.floats(0, 1)


@given(st.lists(st.integers(1, 60), min_size=1, max_size=12), shares, st.integers(0, 99))
def test_each_stratum_and_the_whole_get_their_share_to_within_one(sizes, share, seed):
    groups = {f"{s}-{n}": [(str(s),)] for s, size in enumerate(sizes) for n in range(size)}
    taken = Counter(name.partition("-")[0] for name in choose(groups, share, seed))
    assert abs(taken.total() - share * sum(sizes)) <= 1
    assert all(abs(taken[str(s)] - share * size) <= 1 for s, size in enumerate(sizes))


def test_the_seed_decides_and_the_order_of_the_questions_does_not():
    groups = {str(n): [("a",)] * (1 + n % 3) for n in range(60)}
    assert choose(groups, 0.3, 1) == choose(dict(reversed(groups.items())), 0.3, 1)
    assert choose(groups, 0.3, 1) != choose(groups, 0.3, 2)
    assert (choose(groups, 0, 1), choose(groups, 1, 1)) == (set(), set(groups))


def test_every_question_has_the_same_chance_whatever_its_group():
    groups = {str(n): [("a",)] * (1 + n % 2) for n in range(40)}
    times = Counter(name for seed in range(400) for name in choose(groups, 0.25, seed))
    assert all(65 < times[name] < 135 for name in groups)


def grouped(wordings):
    groups = Groups()
    for pair in near_pairs(wordings):
        groups.join(*pair)
    return [groups.root(at) for at in range(len(wordings))]


def test_near_duplicates_are_grouped_and_a_shared_preamble_groups_nothing():
    preamble = "Work through this problem step by step, and state each assumption that you make. "
    texts = [preamble * 2 + unlike(n).text for n in range(300)]
    words = texts[1].split()
    copies = [texts[0].upper().replace("7", "9"), " ".join([*words[:-9], "other", *words[-7:]])]
    choices = "\n".join(unlike(n).text for n in range(900, 905))
    wordings = [Wording(text, text) for text in texts + copies]
    roots = grouped([*wordings, Wording(texts[2], f"{texts[2]}\n{choices}")])
    assert roots[300:] == roots[:3]
    assert len(set(roots)) == 300


def test_a_common_stem_with_other_choices_is_another_question():
    stem = "Which of the following is true?"
    assert len(set(grouped([Wording(stem, f"{stem}\n{unlike(n).text}") for n in range(30)]))) == 30


@given(st.lists(st.integers(1, 30), min_size=1, max_size=6))
def test_no_small_slice_is_shown_or_left_to_be_worked_out(sizes):
    shown = _without_small({str(n): size for n, size in enumerate(sorted(sizes, reverse=True))})
    assert all(size >= MIN_SLICE for size in shown.values())
    assert sum(shown.values()) in (0, sum(sizes))
    assert min(sizes) < MIN_SLICE or len(shown) == len(sizes)
