from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from stumper.judging import ParsedReply, match, match_quickly, parse_reply, visible_text

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

PIECES = [
    *["Answer:", "Confidence:", "the answer is ", "<think>", "</think>", "\\boxed{", "\\text{"],
    *["\\frac", "\\sqrt", "**", "10^", " km", " m", "°C", "\ud800", "²", "٣", "İ", "ß"],
    *"{}()[]$%\\`*_-+/^=.,: \n\x000127exAB",
]
odd_text = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)
words = st.from_regex(r"[a-z0-9]{1,8}( [a-z0-9]{1,8})?", fullmatch=True)


@seeded
@given(odd_text)
def test_any_reply_gives_a_trimmed_answer_and_a_confidence_in_range(text):
    reply = parse_reply(text)
    assert reply.answer is None or reply.answer == reply.answer.strip() != ""
    assert reply.confidence is None or 0 <= reply.confidence <= 100


@seeded
@given(odd_text, words, st.integers(0, 100), st.sampled_from(["{}", "**{}**", "$\\boxed{{{}}}$."]))
def test_nothing_before_the_last_labels_changes_the_reading(before, answer, confidence, dress):
    reply = f"{visible_text(before)}\n\nAnswer: {dress.format(answer)}\nConfidence: {confidence}%"
    assert parse_reply(reply) == ParsedReply(answer, confidence)


@seeded
@given(odd_text, odd_text, st.none() | st.lists(odd_text, max_size=4))
def test_the_quick_rules_never_contradict_the_full_ones(key, answer, choices):
    assert match_quickly(key, answer, choices) in (None, match(key, answer, choices))


@seeded
@given(odd_text.filter(str.strip))
def test_a_key_matches_itself(key):
    assert match_quickly(key, key) is True


@seeded
@given(st.integers(), st.sampled_from(["{}", "{:,}", "{}.00", "{:05}", "\\boxed{{{}}}", "{}/1"]))
def test_an_integer_matches_by_value_and_its_neighbour_does_not(number, form):
    assert match_quickly(str(number), form.format(number)) is True
    assert match_quickly(str(number + 1), form.format(number)) is False


@seeded
@given(st.integers(1, 10**6), st.integers(1, 999), st.integers(1, 8), st.integers(1, 8))
def test_two_roundings_of_one_number_are_never_called_different(top, bottom, digits, others):
    value = top / bottom
    rounded = f"{value:.{digits - 1}e}"
    assert match_quickly(f"{top}/{bottom}", rounded) is not False
    assert match_quickly(f"{value:.{others - 1}e}", rounded) is not False


@seeded
@given(st.integers(1, 999), st.integers(1, 999), st.integers(0, 100))
def test_a_tolerance_settles_every_pair_of_numbers(key, answer, percent):
    within = abs(key - answer) <= Fraction(percent, 100) * key
    assert match_quickly(str(key), str(answer), tolerance=percent / 100) is within
