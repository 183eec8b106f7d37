"""Fill the empty site that the environment names: python -m benchmarks.site.seeding QUESTIONS"""

import sys

from django.db import transaction

from stumper.cli.site import open_site

QUESTIONS_A_PERSON = 70


def seed(questions: int) -> None:
    from benchmarks.site import sequel
    from benchmarks.site.cast import Cast
    from benchmarks.site.questions import add_questions
    from curation.search import index_revisions
    from stumper.notices.models import Notice

    with transaction.atomic():
        cast = Cast(max(questions // QUESTIONS_A_PERSON, 40))
        add_questions(cast, questions)
    for step in (sequel.add_releases_and_runs, sequel.add_doubts, sequel.add_money):
        with transaction.atomic():
            step(cast)
    index_revisions()  # As the worker would have done by now.
    Notice.objects.exclude(mail_due_at=None).update(mail_due_at=None)


if __name__ == "__main__":
    open_site()
    seed(int(sys.argv[1]))
