"""The demo's simulated models. They do no reasoning: each reply is drawn from a script."""

import random
from collections.abc import Sequence

from stumper.demo.questions import DemoQuestion

# The share of the demo's questions that each gets right. The panel solves only the easy ones.
SKILLS = {"sim-small": 0.0, "sim-large": 0.0, "sim-next": 0.55, "sim-rival": 0.35, "sim-judge": 0.2}
PANEL, JUDGE = ("sim-small", "sim-large"), "sim-judge"


class Script:
    def __init__(self, questions: Sequence[DemoQuestion], easy: Sequence[DemoQuestion]) -> None:
        self.questions, self.easy = questions, easy

    def __call__(self, model: str, prompt: str) -> str | None:
        chance = random.Random(f"{model} {prompt}")
        question = next((q for q in self.questions if prompt.startswith(q.content.text)), None)
        if question is None and prompt.startswith("What is") and " + " in prompt:
            return None  # The provider can add.
        if question is None:
            why, confidence = "This simulated model knows only the demo's questions.", 20
            answer = "A" if "\nAnswer Choices:\n" in prompt else str(chance.randrange(100, 999))
        elif question in self.easy or chance.random() < SKILLS.get(model, 0):
            answer, why = question.content.answer, question.content.rationale
            confidence = chance.randrange(60, 100)
        else:
            # The panel's models differ, but for a few questions that show the suspect-key flag.
            differs = model == PANEL[1] and self.questions.index(question) % 8
            answer, why = question.mistakes[-1 if differs else 0]
            confidence = chance.randrange(35, 96)
        return f"Explanation: {why}\nAnswer: {answer}\nConfidence: {confidence}%"
