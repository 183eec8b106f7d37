"""The demo's simulated models. They do no reasoning: each reply is drawn from a script."""

import random
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from stumper.demo import dated
from stumper.demo.questions import DemoQuestion
from stumper.simulated.sums import QUESTION as SUM


class Model(NamedTuple):
    skill: float  # The share of the written questions that it gets right.
    recall: float  # The same of the dated ones, up to its cut-off. After that it is a third.
    price: float
    released_on: date
    training_cutoff: date


MODELS = {
    "sim-small": Model(0.0, 0.0, 0.5, date(2022, 11, 1), date(2021, 12, 31)),
    "sim-large": Model(0.0, 0.7, 3, date(2023, 6, 1), date(2022, 12, 31)),
    "sim-next": Model(0.55, 0.95, 5, date(2024, 9, 1), date(2023, 12, 31)),
    "sim-rival": Model(0.35, 0.9, 2, date(2024, 2, 1), date(2022, 12, 31)),
    "sim-judge": Model(0.2, 0.5, 1, date(2023, 3, 1), date(2022, 6, 30)),
}
PANEL, JUDGE = ("sim-small", "sim-large"), "sim-judge"


class Script:
    def __init__(self, questions: Sequence[DemoQuestion], easy: Sequence[DemoQuestion]) -> None:
        self.questions, self.easy = questions, easy

    def answer(self, model: str, prompt: str) -> str | None:
        if SUM.match(prompt):  # The provider can add by itself.
            return None
        why, answer, confidence = self._draw(model, prompt)
        return f"Explanation: {why}\nAnswer: {answer}\nConfidence: {confidence}%"

    def turn(self, model: str, prompt: str, outputs: Sequence[str]) -> tuple[str, str] | None:
        """With the Python tool it counts days in code, and at times forgets the import at first."""
        if SUM.match(prompt):  # The provider can add by itself.
            return None
        if not (question := _dated_question(prompt)):
            why, answer, _ = self._draw(model, prompt)
            return f"{why}\n\nThe answer is $\\boxed{{{answer.strip('$')}}}$.", ""
        if not outputs:
            is_careless = question.day.month == 7
            return "Python can count this.", question.code.split("\n", is_careless)[-1]
        if "NameError" in outputs[-1]:
            return "I forgot the import.", question.code
        return f"The answer is $\\boxed{{{outputs[-1].strip()}}}$.", ""

    def _draw(self, model: str, prompt: str) -> tuple[str, str, int]:
        """An explanation, an answer and a confidence."""
        chance, traits = random.Random(f"{model} {prompt}"), MODELS.get(model, MODELS[PANEL[0]])
        if counting := _dated_question(prompt):
            recall = traits.recall / (1 if counting.day <= traits.training_cutoff else 3)
            slip = 0 if chance.random() < recall else chance.choice((-1, 1, 2, 31))
            why = "I add up the years, their leap days and the months."
            return why, str(counting.answer + slip), chance.randrange(50, 100)
        question = next((q for q in self.questions if prompt.startswith(q.content.text)), None)
        if question is None:
            answer = "A" if "\nAnswer Choices:\n" in prompt else str(chance.randrange(100, 999))
            return "This simulated model knows only the demo's questions.", answer, 20
        if question in self.easy or chance.random() < traits.skill:
            return question.content.rationale, question.content.answer, chance.randrange(60, 100)
        # Models differ, but for a few questions that make their keys look suspect.
        differs = model in (PANEL[1], "sim-next") and self.questions.index(question) % 8
        answer, why = question.mistakes[-1 if differs else 0]
        return why, answer, chance.randrange(35, 96)


def _dated_question(prompt: str) -> dated.DatedQuestion | None:
    return next((each for each in dated.QUESTIONS if prompt.startswith(each.text)), None)
