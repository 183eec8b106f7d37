from typing import NamedTuple

from django.utils.text import slugify

from stumper.accounts.models import Benchmark, Role, User
from stumper.inference.models import ModelConfig

PEOPLE = {
    "Contributor A": (Role.CONTRIBUTOR, "Write a question, watch it screened, answer feedback."),
    "Contributor B": (Role.CONTRIBUTOR, "Another author, who sees only their own work."),
    "Reviewer": (Role.REVIEWER, "Score questions in round 1."),
    "Senior reviewer": (Role.SENIOR_REVIEWER, "Decide round 2."),
    "Auditor": (Role.REVIEWER, "Take a fresh look at accepted questions."),
    "Organiser": (Role.ORGANISER, "Approve questions, award prizes, seal releases, add models."),
    "Researcher": (Role.RESEARCHER, "Run a model, compare results, and report an error."),
}


def email_of(name: str) -> str:
    return f"{slugify(name)}@demo.invalid"


class Cast(NamedTuple):
    benchmark: Benchmark
    people: dict[str, User]
    models: dict[str, ModelConfig]

    @property
    def organiser(self) -> User:
        return self.people["Organiser"]
