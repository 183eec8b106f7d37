import time

import pytest

from stumper.judging import match, match_quickly, parse_reply

METALS = ["tin", "A pale alloy", "zinc", "$\\frac{1}{2}$", "E. coli", "Vitamin A"]

PLAINLY_RIGHT = [
    *[("1,250", "1250"), ("1250", "$1,250.00"), ("007", "7"), ("7", "+7"), ("0", "-0.0")],
    *[("1000000", "1\\,000\\,000"), ("10000", "10,\\!000"), ("12", "１２"), ("0.5", ".5")],
    *[("-3/4", "\\frac{-3}{4}"), ("1/2", "\\tfrac12"), ("2.5", "2 1/2"), ("1/2", "½")],
    *[("1200", "1.2E+3"), ("0.012", "1.2 x 10^-2"), ("300", "3 \\cdot 10^2"), ("5", "x = 5")],
    *[("1e-5", "10^{-5}"), ("1000000", "10^6"), ("5", "The answer is $5$.")],
    *[("12%", "12.0 per cent"), ("15^{\\circ}", "15°"), ("50.7 $\\mathrm{atm}$", "50.70 atm")],
    *[("3 $\\mathrm{J} \\mathrm{~K}^{-1}$", "3 J/K"), ("2.25 $10^{-9}$", "2.25e-9")],
    *[("True", "true"), ("True", "Yes"), ("False", "no"), ("(a)", "A"), ("B", "(B)")],
    *[("[1, 2, 3]", "[1.0,2,3]"), ("\\{1, 2\\}", "{2, 1}"), ("\\left(1, 2\\right]", "(1,2]")],
    *[("Gödel", "Go\u0308del"), ("Isle of Man", "the isle of man"), ("PARIS", "Paris")],
    *[("x + 1", "x+1"), ("d'Alembert", "d’Alembert"), ("*", "*"), ("Paris", '"Paris"')],
    *[("3", "Three"), ("O(n^2)", "O(n²)"), ("\\infty", "∞"), ("x^{2}", "x^2")],
    ("42", "The final answer is $42$. I hope it is correct."),
]
PLAINLY_WRONG = [
    *[("100", "101"), ("1000", "999"), ("1990", "1991"), ("406.0", "407"), ("12", "-12")],
    *[
        ("1/2", "1"),
        ("2", "4/3"),
        ("1/3", "333/1000"),
        ("0.5", "0.6"),
        ("2.5", "25"),
        ("0", "1e-30"),
    ],
    *[("1e-20", "2e-20"), ("1" + "0" * 40, "1" + "0" * 39 + "1"), ("$18", "19"), ("5", "x = 6")],
    *[("35%", "36%"), ("35%", "50"), ("5 m", "7 m"), ("True", "False"), ("yes", "No")],
    *[("(a)", "(b)"), ("B", "C"), ("tin", " \n"), ("1000", "1024"), ("5000", "4900")],
    *[("three", "four"), ("12", "eleven"), ("90°", "-90°"), ("1500", "1.5")],
]
RIGHT = [
    *[("2 h", "120 minutes"), ("1 L", "1000 cm^3"), ("3 μm", "3000 nm"), ("1 kΩ", "1000 ohm")],
    *[("0 °C", "273.15 K"), ("100 $^{\\circ} \\mathrm{C}$", "212 °F"), ("90°", "90 degrees")],
    *[("36 km/h", "10 m s⁻¹"), ("1 J/(mol K)", "1 J mol^-1 K^-1"), ("1 atm", "101.325 kPa")],
    *[("2\\sqrt{2}", "\\sqrt{8}"), ("\\frac{1}{\\sqrt 2}", "sqrt(2)/2"), ("1024", "2**10")],
    *[("2^2023", "2 \\cdot 2^{2022}"), ("120", "5!"), ("10", "\\binom{5}{2}"), ("π/2", "0.5\\pi")],
    *[("x^2 - 1", "(x-1)(x+1)"), ("y = 2x + 2", "2(x+1)"), ("\\frac{n(n+1)}{2}", "(n^2+n)/2")],
    *[("[0, \\sqrt{4})", "[0, 2)"), ("\\sqrt[3]{8}", "2"), ("2\\ln 2", "\\ln 4")],
    *[("1+\\sqrt{2}", "\\sqrt{3+2\\sqrt{2}}"), ("\\frac{1}{x}+\\frac{1}{y}", "\\frac{x+y}{xy}")],
]
WRONG = [
    *[("5 m", "5 km"), ("3 mV", "3 MV"), ("2 h", "200 s"), ("20 °C", "90 °F")],
    *[
        ("\\sqrt{2}", "\\sqrt{3}"),
        ("2²", "22"),
        ("\\sqrt{2}", "1.2e6"),
        ("\\pi", "3.5"),
        ("2^{2023}", "2^{2023} - 1"),
        ("7", "7\\sqrt{3}"),
    ],
    *[("\\frac{1}{3^{70}}", "\\frac{1}{3^{71}}"), ("-\\sqrt{2}", "\\sqrt{2}")],
]
FOR_THE_JUDGE = [
    # Perhaps rounded.
    *[("3.14", "3.1416"), ("3.14159", "3.1"), ("2/3", "0.666"), ("0.67", "0.66"), ("3", "3.2")],
    *[
        ("\\pi", "3.14"),
        ("\\sqrt{2}", "1.4142135623730951"),
        ("3e8", "299792458"),
        ("0.00", "0.001"),
    ],
    *[("2600", "2570"), ("170 Torr", "173 Torr"), ("25 °C", "298 K"), ("\\pi/3", "0.33\\pi")],
    *[("10^{6}", "1.2e6"), ("299792458", "300000000"), ("2^{10}", "1.0e3")],
    # Perhaps another convention.
    *[("35%", "0.35"), ("35", "35%"), ("1.25", "1,250"), ("3.14", "3,14"), ("100,200", "200,100")],
    *[("5", "5 km"), ("5000000", "5 million"), ("$5", "€5"), ("\\pi/6", "30"), ("\\sin 30", "1/2")],
    *[("40 °C", "40 K"), ("1 Hz", "1 rad/s"), ("1 kB", "1024 B"), ("1 ton", "1000 kg")],
    *[("\\log 100", "2"), ("1/2x", "x/2"), ("5!!", "15"), ("0.1(6)", "1/6"), ("0.333...", "1/3")],
    *[("[1, 2]", "[2, 1]"), ("(1, 2)", "[1, 2]"), ("3,10", "3,1"), ("x = 5", "y = 5")],
    *[("\\sin^2 x", "-\\cos^2 x"), ("2x", "2y"), ("2 am", "2 pm"), ("(1,000, 2)", "(1, 0, 2)")],
    *[("1500", "1.500"), ("1.234", "1,234"), ("1,234", "1.234")],
    *[("270°", "-90°"), ("3\\pi/2", "-\\pi/2"), ("-\\infty", "∞")],
    # Only looks like mathematics.
    *[("2.75", "2\n3/4"), ("1100", "1\n100"), ("x^{2}3", "x^23")],
    *[
        ("1914-1918", "-4"),
        ("3-1", "4-2"),
        ("1/2/2000", "1/4000"),
        ("A-B", "-B+A"),
        ("12:30", "2:5"),
    ],
    *[("AB+C", "BA+C"), ("f(2)", "2f"), ("x+y", "X+Y"), ("\\Delta", "\\delta")],
    *[
        ("1.2.3", "1.23"),
        ("10", "1 0"),
        ("5", "5 or 6"),
        ("5", "not 5"),
        ("5", "> 5"),
        ("5", "5 ± 1"),
    ],
    *[("2+2", "2+2=5"), ("x\\cdot 10^{-30}", "2x\\cdot 10^{-30}"), ("5", "5?"), ("1/0", "2/0")],
    *[("1s^2 2s^1", "2s^3"), ("2 \\times 3", "3 \\times 2"), ("r s^2", "s^2 r"), ("1.5-2.5", "-1")],
    *[
        ("a \\times b + c", "b \\times a + c"),
        ("\\frac{dy}{dx}", "0"),
        ("I^2", "-1"),
        ("E^2", "e^2"),
    ],
    # Case or punctuation carries meaning.
    *[
        ("CO", "Co"),
        ("NO", "No"),
        ("Aabb", "aabb"),
        ("5 mbar", "5 MBAR"),
        ("b", "B"),
        ("SHH", "Shh"),
    ],
    *[("A minor", "minor"), ("C#", "C"), ("resume", "résumé"), ("now here", "nowhere"), ("", "4")],
    *[("4", None), ("tin", "zinc")],
]


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [(*pair, True) for pair in PLAINLY_RIGHT] + [(*pair, False) for pair in PLAINLY_WRONG],
)
def test_plain_pairs_are_settled_quickly(key, answer, verdict):
    assert match_quickly(key, answer) is verdict
    assert match(key, answer) is verdict


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [(*pair, True) for pair in RIGHT] + [(*pair, False) for pair in WRONG],
)
def test_units_and_formulas_are_settled(key, answer, verdict):
    assert match_quickly(key, answer) in (verdict, None)
    assert patiently(key, answer) is verdict


def patiently(*pair, **options):
    """On a busy machine the first pairs are undecided while a child process starts."""
    verdicts = (match(*pair, **options) for _ in range(5))
    return next((verdict for verdict in verdicts if verdict is not None), None)


@pytest.mark.parametrize(("key", "answer"), FOR_THE_JUDGE)
def test_a_rule_never_guesses(key, answer):
    assert match(key, answer) is None


@pytest.mark.parametrize(
    ("answer", "letter"),
    [
        *[("c", "C"), ("[C]", "C"), ("{C}", "C")],
        *[("C)", "C"), ("choice (c).", "C"), ("\\textbf{(C)}", "C")],
        *[("C: Zinc", "C"), ("C – zinc", "C"), ("C (zinc)", "C"), ("zinc (C)", "C"), ("Ｃ", "C")],
        *[("**C.** zinc", "C"), ("Zinc.", "C"), ("a pale alloy", "B"), ("0.5", "D")],
        *[("E. coli", "E"), ("Vitamin A", "F"), ("The answer is (C)", "C")],
        *[("A or C", None), ("(A), (C)", None), ("A. zinc", None), ("C. tin", None), ("AC", None)],
        *[("not C", None), ("A guess", None), ("Z", None), ("3", None), ("C. No, wait: A", None)],
    ],
)
def test_an_answer_names_one_choice_or_none(answer, letter):
    for key in "ABCDEF":
        assert match_quickly(key, answer, METALS) is (key == letter if letter else None)


def test_a_letter_that_is_also_the_text_of_another_choice_is_ambiguous():
    elements = ["C", "N", "O", "S"]
    assert [match(key, "C", elements) for key in "ABC"] == [None, False, None]
    assert match("C", "(C)", elements) is True


def test_any_alternative_makes_an_answer_right_and_all_must_fail_to_make_it_wrong():
    assert match("tin", "Stannum", alternatives=["stannum"]) is True
    assert match("4", "6", alternatives=["5", " "]) is False
    assert match("4", "6", alternatives=["half a dozen"]) is None
    assert match("A", "zinc", METALS, alternatives=["C"]) is True
    assert match("A", "C", METALS, alternatives=["zinc"]) is None


@pytest.mark.parametrize(
    ("key", "answer", "tolerance", "verdict"),
    [
        *[("100", "101", 0.01, True), ("100", "101.01", 0.01, False), ("-100", "-97", 0.03, True)],
        *[("3.14", "3.1416", 0, False), ("0", "0.001", 0.5, False), ("\\pi", "3.14", 0.001, True)],
        *[("1 km", "1009 m", 0.01, True), ("1 km", "1020 m", 0.01, False)],
        *[("[1, 2]", "[1.001, 2]", 0.01, True), ("1", "2", float("nan"), False)],
    ],
)
def test_a_tolerance_is_a_share_of_the_key(key, answer, tolerance, verdict):
    assert patiently(key, answer, tolerance=tolerance) is verdict


@pytest.mark.parametrize(
    "piece", ["9", "9^", "(", "{", "\\text{", "$", "**a ", "\\(", "1,", " m", "!", "\ud800", "\0"]
)
@pytest.mark.parametrize("length", [250, 1_900, 3_000_000])
def test_a_long_odd_answer_is_never_right_or_slow(piece, length):
    answer = "2" + piece * (length // len(piece)) + "3"
    started = time.monotonic()
    assert match("\\sqrt{7}", answer) is not True
    assert time.monotonic() - started < 2


@pytest.mark.parametrize("piece", ["\\[", "**a ", "½"])
def test_many_long_keys_and_choices_are_not_slow(piece):
    text = piece * (590 // len(piece))
    started = time.process_time()
    match(text, f"A. {text}.", [f"{text}!"] * 52)
    match(text, f"{text}!", alternatives=[text] * 30)
    assert time.process_time() - started < 1


@pytest.mark.parametrize(("key", "answer"), [("1200", "1203"), ("1234497", "1234500")])
def test_a_slip_in_the_last_digit_is_wrong_even_beside_a_round_figure(key, answer):
    assert match(key, answer) is False


@pytest.mark.parametrize(
    ("letters", "verdict"),
    [("AC", None), ("CA", None), ("CBA", None), ("AB", False), ("ACB", False), ("CAC", True)],
)
def test_conflicting_statements_are_settled_only_where_both_readings_agree(letters, verdict):
    reply = "\n\n".join(f"The answer is ({letter})." for letter in letters)
    answer = parse_reply(reply).answer

    assert answer == " ".join(reply.split())  # So the judge sees all that was said.
    assert match("C", answer, ["one", "two", "three"]) is verdict
    assert match("C", answer) is verdict
