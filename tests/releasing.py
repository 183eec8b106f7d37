"""Questions that are not near-duplicates of each other, and releases of them."""

import random
from string import ascii_lowercase

from curation.actions.importing import import_questions
from curation.actions.releases import seal_release
from curation.question_files import ImportedQuestion
from tests.factories import make_content


def unlike(number, **values):
    """A sum that the simulated provider can answer, after words of its own."""
    draw = random.Random(number)
    words = " ".join("".join(draw.choices(ascii_lowercase, k=6)) for _ in range(14))
    usual = {"text": f"{words}. What is {number} + 7?", "answer": str(number + 7)}
    return make_content(**{**usual, **values})


def load(organiser, benchmark, **contents):
    """Accept questions, or new revisions of them, by id."""
    rows = [ImportedQuestion(1, uid, "", content) for uid, content in contents.items()]
    import_questions(
        actor=organiser, benchmark=benchmark, questions=rows, accepted=True, update=True
    )


def make_split(benchmark, organiser, size=20, private_percent=50, name="v1"):
    """The public and the private part of the questions q0, q1, …, where qN is `unlike(N)`."""
    load(organiser, benchmark, **{f"q{n}": unlike(n) for n in range(size)})
    sealed = seal_release(
        actor=organiser, benchmark=benchmark, name=name, private_percent=private_percent
    )
    return (None, sealed) if sealed.is_private else (sealed, sealed.private_part)


def ids_in(release):
    return list(release.items.order_by("pk").values_list("revision__question__uid", flat=True))
