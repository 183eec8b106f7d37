import pytest

from curation.actions.releases import seal_release
from grading.private.running import run_privately
from tests.grading.lab import RIGHT, WRONG, finished
from tests.releasing import ids_in, load, unlike


class Exam:
    """Releases of the lab's questions: qN reads "Question N" after words of its own."""

    def __init__(self, lab):
        self.lab = lab

    def write(self, numbers, wording="", **values):
        contents = {
            f"q{n}": unlike(
                n, text=f"{unlike(n).text[:90]}{wording} Question {n}", **{"answer": "7", **values}
            )
            for n in numbers
        }
        load(self.lab.organiser, self.lab.benchmark, **contents)

    def seal(self, name, percent=0, **recipe):
        lab = self.lab
        sealed = seal_release(
            actor=lab.organiser,
            benchmark=lab.benchmark,
            name=name,
            private_percent=percent,
            **recipe,
        )
        lab.release = self.public = sealed
        self.private = sealed if sealed.is_private else getattr(sealed, "private_part", None)
        self.secret = [int(uid[1:]) for uid in ids_in(self.private)] if self.private else []
        return sealed

    def model(self, name="model", right=lambda n: n % 2, **values):
        return self.lab.answering(
            [RIGHT if right(n) else WRONG for n in range(400)], name, **values
        )

    def run_privately(self, model):
        return finished(run_privately(actor=self.lab.researcher, release=self.private, model=model))


@pytest.fixture
def exam(lab):
    return Exam(lab)


@pytest.fixture
def split(exam):
    """Twelve public questions and twelve private."""
    exam.write(range(24))
    exam.seal("v1", 50)
    return exam
