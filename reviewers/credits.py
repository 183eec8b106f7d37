"""The list of co-authors for a benchmark's paper."""

from collections import Counter
from collections.abc import Iterator

from curation.models import Coauthor, State
from stumper.accounts.models import Benchmark
from stumper.tables import csv_lines

FIELDS = ("name", "affiliation", "email")


def coauthor_list(benchmark: Benchmark) -> Iterator[str]:
    """Everyone who wrote a question that was accepted, even if it has been retired since."""
    questions = benchmark.questions.filter(state__in=(State.ACCEPTED, State.RETIRED))
    authors = questions.filter(author__isnull=False)
    coauthors = Coauthor.objects.filter(question__in=questions)
    imported = questions.filter(author=None).exclude(imported_author="")
    counts = Counter(
        [
            *authors.values_list(*(f"author__{field}" for field in FIELDS), "state"),
            *coauthors.values_list(*(f"user__{field}" for field in FIELDS), "question__state"),
            *((name, "", "", at) for name, at in imported.values_list("imported_author", "state")),
        ]
    )
    people = sorted({key[:3] for key in counts}, key=lambda who: (who[0].casefold(), who))
    rows = ((*who, counts[*who, State.ACCEPTED], counts[*who, State.RETIRED]) for who in people)
    return csv_lines((*FIELDS, "accepted", "retired"), rows)
