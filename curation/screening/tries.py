"""What a question has been through before, under this id or another."""

import re
import unicodedata

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.models import Revision, Screening
from curation.screening.agreement import are_same
from stumper.inference.actions.jobs import jobs_asking_like
from stumper.inference.models import Attempt, Job
from stumper.inference.outcomes import FINAL_REASONS, Reason
from stumper.inference.problems import digest
from stumper.judging import match_quickly

# Words and symbols, without spacing, sentence punctuation, quotation marks or Markdown's marks.
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[^\w\s.,;:?*`$\"“”。？]")
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Chinese and Japanese have no spaces.
COPY_SIMILARITY = 0.8  # The share of their words that two texts have in common.
CAPTION_WORDS = 25
RECENT_TRIES = 500
COMPARED_CHARACTERS = 5000


def _plain(text: str) -> str:
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return " ".join(TOKEN.findall(unicodedata.normalize("NFC", visible).casefold()))


def _words(text: str) -> set[str]:
    return set(WORD.findall(text[:COMPARED_CHARACTERS].casefold()))


def wording_of(revision: Revision) -> str:
    return digest(revision.image, *map(_plain, (revision.text, *revision.choices)))


def originals_of(screening: Screening) -> set[int]:
    """Other questions that this one copies: anyone's word for word, or its author's closely."""
    revision, question = screening.revision, screening.revision.question
    tries = Screening.objects.filter(is_report=False)
    same = tries.filter(wording=screening.wording).values_list("benchmark", "revision__question")
    found = {pk for benchmark, pk in same if benchmark == screening.benchmark_id}
    if question.author_id:
        own = tries.filter(requested_by=question.author_id, benchmark=screening.benchmark_id)
        columns = ("revision__question", "revision__text", "revision__image")
        words = _words(revision.text)
        for pk, text, image in set(own.order_by("-pk").values_list(*columns)[:RECENT_TRIES]):
            # "Name this compound" with another picture is another question.
            if image == revision.image or len(words) > CAPTION_WORDS:
                theirs = _words(text)
                if 2 * len(words & theirs) > COPY_SIMILARITY * (len(words) + len(theirs)):
                    found.add(pk)
    inherited = Screening.copied_from.through.objects.filter(
        screening__revision__question__in=found | {question.pk}
    )
    return (found | set(inherited.values_list("question", flat=True))) - {question.pk}


def tries_before(screening: Screening) -> QuerySet[Screening]:
    questions = [screening.revision.question_id, *screening.copied_from.values_list(flat=True)]
    return Screening.objects.filter(
        revision__question__in=questions, is_report=False, pk__lt=screening.pk
    ).order_by("pk")


def replies_to_keep(screening: Screening, job: Job) -> dict[int, int]:
    """By repeat, the model's replies to this wording, from before a trivial edit.

    Case and spacing can matter: Co is not CO. Then the key changes too, so a reply is kept only if
    the key is as it was, or if the reply gives the new key.
    """
    now = screening.revision
    alike = Screening.objects.filter(wording=screening.wording).values_list("revision", flat=True)
    earlier = (
        Attempt.objects.filter(problem__in=set(alike))
        .filter(Exists(jobs_asking_like(job).filter(pk=OuterRef("job"))))
        .exclude(Q(reply=None) | Q(reason__in=[*FINAL_REASONS, Reason.NO_ANSWER]))
        .order_by("-pk")
    )
    for_same_key, right = {}, {}
    columns = ("repeat", "reply", "answer", "problem__answer")
    for repeat, reply, answer, key in earlier.values_list(*columns):
        if are_same(key, now.answer):
            for_same_key[repeat] = reply
        if match_quickly(
            now.answer,
            answer,
            now.choices,
            alternatives=now.alternatives,
            tolerance=now.tolerance,
            question=now.text,
        ):
            right[repeat] = reply
    return for_same_key | right
