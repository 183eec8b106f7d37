"""Which stored question is a variant of which."""

from collections.abc import Collection

from curation.access import questions_for
from curation.models import Question
from curation.question_files.variants import StoredOriginals, circular, with_ancestors
from stumper.accounts.models import Benchmark, User
from stumper.batching import batches
from stumper.errors import InputError


def originals_in(benchmark: Benchmark | None) -> StoredOriginals:
    """None stands for a benchmark that is yet to be made."""
    questions = benchmark.questions.all() if benchmark else Question.objects.none()
    links = questions.values_list("uid", "current__variant_of")

    def look_up(uids: Collection[str]) -> dict[str, str]:
        return dict(link for batch in batches(uids) for link in links.filter(uid__in=batch))

    return look_up


def check_original(user: User, benchmark: Benchmark, uid: str, original: str) -> None:
    if not original:
        return
    if not questions_for(user, benchmark).filter(uid=original).exists():
        raise InputError(f"Variant of: none of your questions has the id “{original}”.")
    if uid in circular(with_ancestors({uid: original}, originals_in(benchmark))):
        raise InputError(f"Variant of: “{original}” is this question, or a variant of it.")
