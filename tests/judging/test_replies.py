import time

import pytest

from stumper.judging import ParsedReply, parse_reply, visible_text

LABELLED = [
    ("__Answer:__ zinc\n__Confidence:__ 70%", "zinc"),
    ("***Answer:*** zinc\n***Confidence:*** 70%", "zinc"),
    ("*Answer*: zinc\n*Confidence*: 70%", "zinc"),
    ("**Answer:** **zinc**\n**Confidence:** **70%**", "zinc"),
    ("**Answer: zinc** (a metal)\n**Confidence: 70%**", "zinc (a metal)"),
    ("**Answer: zinc\nConfidence: 70%**", "zinc"),
    ("1. Explanation: so.\n2. Answer: zinc\n3. Confidence: 70%", "zinc"),
    ("> Answer: zinc\n> Confidence: 70%", "zinc"),
    ("## **Final Answer**\n\nzinc\n\n---\n## Confidence:\n70%", "zinc"),
    ("### Answer ###\nzinc\n### Confidence ###\n70%", "zinc"),
    ("✅ **Answer:** zinc\n📊 **Confidence:** 70%", "zinc"),
    ("Answer: zinc\n---\nConfidence: 70%", "zinc"),
    ("Answer - zinc\nConfidence - 70%", "zinc"),
    ("Answer : zinc\nConfidence 70%", "zinc"),
    ("answer: zinc\nconfidence: 70%", "zinc"),
    ("explanation: so. answer: zinc, confidence: 70%", "zinc"),
    ("It rusts. **Answer:** zinc **Confidence:** 70%", "zinc"),
    ("Answer: zinc (Confidence: 70%)", "zinc"),
    ("Answer: zinc | Confidence: 70%", "zinc"),
    ("Confidence: 70%\nAnswer: zinc", "zinc"),
    ("Answer: zinc\rConfidence: 70%\r", "zinc"),
    ("\ufeffAnswer:\u200b zinc\u200b\nConfidence:\xa070\u202f%", "zinc"),
    ("```\nAnswer: zinc\nConfidence: 70%\n```", "zinc"),
    ("Answer: zinc\nExplanation: a tempting answer: tin.\nConfidence: 70%", "zinc"),
    ("Answer: zinc\nConfidence: 70%\n\nAnswer Choices: tin was one.", "zinc"),
    ("Answer: zinc\nConfidence: 70%\n\nI hope that this is the answer\n", "zinc"),
    ("Answer: tin\nConfidence: 20%\nNo.\nFINAL ANSWER: zinc\nCONFIDENCE: 70%", "zinc"),
    ("Answer: zinc\n\nIt is bluish.\nConfidence: 70%", "zinc"),
    ("Answer: no confidence vote\nConfidence (0-100%): 70", "no confidence vote"),
    ("Answer: explanation\nConfidence: 70%", "explanation"),
    ("Answer:\nConfidence interval\nConfidence: 70%", "Confidence interval"),
    ("Answer:\nreasoning\nConfidence: 70%", "reasoning"),
    ("Réponse finale : zinc\nConfiance : 70 %", "zinc"),
    ("Endgültige Antwort: Zink\nVertrauen: 70 Prozent", "Zink"),
    ("Respuesta exacta: cinc\nNivel de confianza: 70%", "cinc"),
    ("解释：略。最终答案：锌。置信度：70%", "锌"),
    ("説明：略\n答え：亜鉛\n信頼度：７０％", "亜鉛"),
    ("설명: 생략\n정답: 아연\n신뢰도: 70%", "아연"),
    ("\\textbf{Answer:} zinc\n\\textbf{Confidence:} 70\\%", "zinc"),
    ("$\\boxed{\\text{Answer: zinc}}$\nConfidence: 70%", "zinc"),
    ("Answer:\n$$\nx + 1\n\n$$\nConfidence: 70%", "x + 1"),
    ("Answer:\n```python\na = 1\n\nb = 2\n```\nConfidence: 70%", "a = 1\n\nb = 2"),
    ("Answer:\n- tin\n- zinc\nConfidence: 70%", "- tin\n- zinc"),
    ("Answer:\n- 5\nConfidence: 70%", "5"),
    ("Answer:\n- -5\n\nThat is all.\nConfidence: 70%", "-5"),
    ("Answer:\n\n1. tin\n\n2. zinc\n\nBoth rust.\nConfidence: 70%", "1. tin\n\n2. zinc"),
    ("Answer: B. zinc\n\nA. tin is softer.\nConfidence: 70%", "B. zinc"),
    ("Answer: It comes to\n\n$$\n7\n\n$$\n\nDone.\nConfidence: 70%", "It comes to\n\n7"),
    ("Answer: zinc\nConfidence in Answer: 70%", "zinc"),
    ("Answer: zinc\nAnswer Confidence: 70%", "zinc"),
    ("Answer: zinc\nExplanation of the Answer: it rusts\nConfidence: 70%", "zinc"),
    ("Answer: tin\nWait, the answer is not that.\nUpdated Answer: zinc\nConfidence: 70%", "zinc"),
    ("Explanation: so.\nBest Answer: zinc\nConfidence: 70%", "zinc"),
    ("Answer: <|begin_of_box|>zinc<|end_of_box|>\nConfidence: 70%", "zinc"),
    ("<answer>zinc</answer>\n<confidence>70</confidence>", "zinc"),
    ('{"explanation": "Answer: tin", "answer": "zinc", "confidence": 0.7}', "zinc"),
    ('```json\n{\n  "Answer": 2.50,\n  "Confidence": "70%"\n}\n```', "2.50"),
]


@pytest.mark.parametrize(("reply", "answer"), LABELLED)
def test_labels_are_found_however_they_are_dressed(reply, answer):
    assert parse_reply(reply) == ParsedReply(answer, 70)


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: 4\nAlternative Answer: 5",
        "Answer: 4\n\n**Why This Answer:** it is even",
        "Part 1 Answer: 3\nPart 2 Answer: 4",
        "(a) Answer: 3\n(b) Answer: 4",
        "Answer (a): 3\nAnswer (b): 4",
        "Answer: B\n\nWait, that ignores drag. It gives \\boxed{C}.",
        "Answer: 5\n\nActually, I miscounted. The answer is 7.",
    ],
)
def test_a_reply_whose_last_label_may_not_be_its_answer_goes_whole_to_the_judge(reply):
    assert parse_reply(f"{reply}\nConfidence: 70%") == ParsedReply(None, 70)


@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("**$\\boxed{\\textbf{7}}$**.", "7"),
        ("$$ 7. $$", "7"),
        ("*Homo erectus*", "Homo erectus"),
        ("_Homo erectus_", "Homo erectus"),
        ("**B.** kidney", "B. kidney"),
        ("$x = 1$ and $y = 2$", "x = 1 and y = 2"),
        ("$5 \\text{ m}$", "5 m"),
        ("$3\\,\\mu\\text{m}$", "3\\,\\mu m"),
        ("$v_\\text{max}$", "v_{max}"),
        ("$\\$40$", "\\$40"),
        ("`a*b*c.`", "a*b*c."),
        ("7<|im_end|>", "7"),
    ],
)
def test_dress_is_taken_off_the_answer(written, answer):
    assert parse_reply(f"Answer: {written}").answer == answer


@pytest.mark.parametrize(
    "answer",
    [
        *["2**3**4", "A*", "a*b*", "*args", "**kwargs", "__init__", "x_1 + x_2", "C#", "5!", "-"],
        *["$5 and $10", "$5-$10", "0.333...", ".5", "12:30", "[0, 1)", "{1, 2}", "<T>", "|x|"],
        *["f'(x)", "\\left\\{x\\right.", "a < b > c", "10²", "¬p", "1. e4 e5", "#P", "> 5"],
    ],
)
def test_symbols_that_belong_to_the_answer_stay(answer):
    assert parse_reply(f"Answer: {answer}\nConfidence: 9%").answer == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("So \\boxed {4}.", "4"),
        ("So \\fbox{4}.", "4"),
        ("First \\boxed{4}, then \\boxed{\\frac{5}{", "4"),
        ("\\boxed{\\left\\{ 1 \\right.}", "\\left\\{ 1 \\right."),
        ("So \\boxed{4}.\nAnswer:", "4"),
        ("Put it in \\boxed{}.", None),
        ("The roots are $\\boxed{2}$, $\\boxed{3}$ and $\\boxed{5}$.", "2, 3 and 5"),
        ("\\[ x = \\boxed{2} \\quad \\text{or} \\quad x = \\boxed{3} \\]", "2 or 3"),
        ("First \\boxed{2}, but in fact \\boxed{3}.", "3"),
        ("\\boxed{3}, \\boxed{3}", "3"),
        ("<answer>4</answer>", "4"),
        ("It floats, so the answer is (C).", "C"),
        ("The correct answer is **C**.", "C"),
        ("The answer is: (C)", "C"),
        ("The answer is (C).\n\nConfidence: 80%", "C"),
        ("The answer is (A). No, the answer is (C).", "C"),
        ("The answer is (C) or (D).", "(C) or (D)"),
        ("The answer is (A).\n\nBut it is denser, so it sinks. The answer is (C).", "C"),
        ("The answer is (C).\n\nThe answer is (C).", "C"),
        ("Hm.\nThe answer is (A).\n\nThe answer is C\n", "The answer is (A). The answer is C"),
        ("The answer is (C).\nBut then drag matters, so", None),
        ("The answer is A matter of taste.", None),
        ("The answer is not (C).", None),
        ("I doubt that the answer is (C).", None),
        ("I don't think the answer is (C).", None),
        ("So \\boxed{4}, and the answer is (C).", "4"),
    ],
)
def test_without_a_label_a_box_or_a_closing_choice_is_read(reply, answer):
    assert parse_reply(reply).answer == answer


@pytest.mark.parametrize(
    ("written", "confidence"),
    [
        *[(".9", 90), ("0,9", 90), ("0.07", 7), ("1", 1), ("1.0", 100), ("0", 0), ("12,5 %", 12.5)],
        *[("4 out of 5", 80), ("90/100", 90), ("\\frac{3}{4}", 75), ("11/10", None), ("1/0", None)],
        *[("60% to 70%", 65), ("60–70 %", 65), ("0.6-0.7", 65), ("between 60 and 70%", 65)],
        *[("about 90 percent", 90), (">99%", 99), ("\\(\\approx 90\\%\\)", 90), ("`90%`", 90)],
        *[("90% - 2 steps are unchecked", 90), ("10% - 20 cases are open", 10), ("High - 90%", 90)],
        *[("high, though 2 steps are unchecked", None), ("low (see step 2)", None), ("N/A", None)],
        *[("-5%", None), ("100.5%", None), ("1,000%", None), ("1e9", None), ("{0% to 100%}", None)],
        *[("", None), ("high\n\nThere are 3 more cases.", None), ("High (0.9)", 90), ("５%", 5)],
    ],
)
def test_confidence_is_a_percentage_or_missing(written, confidence):
    assert parse_reply(f"Answer: 4\nConfidence: {written}") == ParsedReply("4", confidence)


def test_a_confidence_interval_is_no_confidence():
    reply = "With 95% confidence: 3 to 5.\nConfidence interval: 90%\nAnswer: 4"
    assert parse_reply(reply) == ParsedReply("4", None)


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<think>", "</think>"),
        ("<THINKING>", "</thinking>"),
        ('<reasoning effort="high">', "</reasoning>"),
        ("<seed:think>", "</seed:think>"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
    ],
)
def test_think_blocks_never_count(opening, closing):
    thought = "Answer: 1\nConfidence: 5%\n\\boxed{1}"
    for reply in (
        f"{opening}{thought}{closing}Answer: 2",
        f"{thought}{closing}Answer: 2",
        f"Answer: 2\n{opening}{thought}{closing}",
        f"Answer: 2\n{opening}{thought}",
        f"{opening}{opening}{closing}{thought}{closing}Answer: 2",
    ):
        assert visible_text(reply) == "Answer: 2"
        assert parse_reply(reply) == ParsedReply("2", None)


def test_a_tag_that_is_only_mentioned_hides_nothing():
    reply = "It opens with `<think>` and ends with `</think>`.\nAnswer: 2"
    assert visible_text(reply) == reply


@pytest.mark.parametrize(
    "piece",
    [
        *["<think>", "<think></think>", "</think>", "<", "\\boxed{", "{}", "}", "Answer:", "\n"],
        *["Answer\n", "answer ", "答案：", " ", "*", "$", "\\(", "9", "Confidence: 1", "<answer> "],
        *["\\boxed{1}, ", "\\boxed{1}", "a is\n\n", "\n- a\n", "a Answer: ", "\nWait", " \n"],
    ],
)
def test_a_long_odd_reply_is_read_in_time(piece):
    started = time.process_time()
    parse_reply("Answer: \\boxed{" + piece * (1_000_000 // len(piece)) + "x")
    assert time.process_time() - started < 1
