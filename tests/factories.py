"""Rows for tests. Questions are made by the product's own actions, and then put in a state."""

from itertools import count

from django.utils.text import slugify

from curation.actions.importing import import_questions
from curation.actions.questions import create_question
from curation.actions.releases import release_of
from curation.content import Content
from curation.models import Question
from curation.question_files import ImportedQuestion
from stumper.accounts.models import Benchmark, Membership, User
from stumper.inference.models import Approval, Endpoint, ModelConfig
from stumper.worker import SiteWorker

_numbers = count(1)


def make_user(name="Person", **values):
    number = next(_numbers)
    return User.objects.create(name=f"{name} {number}", email=f"{number}@example.org", **values)


def make_benchmark(name):
    return Benchmark.objects.create(name=name, slug=slugify(name))


def make_member(benchmark, *roles):
    user = make_user(roles[0].label)
    for role in roles:
        Membership.objects.create(benchmark=benchmark, user=user, role=role)
    return user


def make_content(**values):
    """By default a sum, which the simulated provider can answer."""
    number = next(_numbers)
    usual = {"text": f"What is {number} + 11?", "answer": str(number + 11), "rationale": "Add."}
    return Content(**{**usual, "subject": "Arithmetic", "category": "Math", **values})


def make_question(benchmark, author, state=None, **content):
    question = create_question(actor=author, benchmark=benchmark, content=make_content(**content))
    if state:
        Question.objects.filter(pk=question.pk).update(state=state)
        question.refresh_from_db()
    return question


def make_model(provider, approved_for=None, model_id="sim", endpoint=None, **values):
    endpoint = endpoint or Endpoint.objects.create(name="Simulated", base_url=provider.url)
    model = ModelConfig.objects.create(endpoint=endpoint, model_id=model_id, **values)
    if approved_for:
        Approval.objects.create(benchmark=approved_for, model=model)
    return model


def make_release(benchmark, organiser, contents):
    """`contents` is a list of Content, or a number of sums."""
    if isinstance(contents, int):
        contents = [
            make_content(text=f"What is {n} + 7?", answer=str(n + 7)) for n in range(contents)
        ]
    questions = [
        ImportedQuestion(row=row, uid=f"q{next(_numbers)}", author_name="", content=content)
        for row, content in enumerate(contents, 1)
    ]
    report = import_questions(
        actor=organiser, benchmark=benchmark, questions=questions, accepted=True
    )
    return release_of(actor=organiser, benchmark=benchmark, revision_ids=report.revision_ids)


def work():
    """Run the site's worker until nothing is owed."""
    SiteWorker().run(until_idle=True)
