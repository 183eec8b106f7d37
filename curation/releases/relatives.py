"""Which questions give each other away, and which have been public."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from django.db.models import Q, QuerySet

from curation.models import Revision
from curation.models.releases import ReleaseItem, Sample
from curation.releases.entries import Entry
from stumper import bulk
from stumper.accounts.models import Benchmark
from stumper.inference.models import Problem


def ever_public(benchmark: Benchmark) -> QuerySet[Revision]:
    items = ReleaseItem.objects.filter(release__benchmark=benchmark, release__is_private=False)
    samples = Sample.objects.filter(release__benchmark=benchmark)
    is_shown = Q(pk__in=items.values("revision")) | Q(pk__in=samples.values("revision"))
    revisions: QuerySet[Revision] = Revision.objects.filter(is_shown)
    return revisions


def ever_private(benchmark: Benchmark) -> QuerySet[Revision]:
    items = ReleaseItem.objects.filter(release__benchmark=benchmark, release__is_private=True)
    revisions: QuerySet[Revision] = Revision.objects.filter(pk__in=items.values("revision"))
    return revisions


def families_of(entries: Iterable[Entry]) -> list[set[str]]:
    """Ids that are joined by variants, equal wording or near-duplicates, in any revision."""
    from curation.duplicates.groups import Groups, Wording, near_pairs
    from curation.duplicates.index import wording

    groups, uids = Groups(), set()
    first_with: dict[str, Entry] = {}
    for entry in entries:
        uids.add(entry.uid)
        groups.join(entry.uid, first_with.setdefault(entry.prompt_hash, entry).uid)
        if entry.variant_of:
            groups.join(entry.uid, entry.variant_of)

    # In an order that follows from the wording alone, so that another site finds the same.
    distinct = [first_with[prompt_hash] for prompt_hash in sorted(first_with)]
    worded = {}
    for ids in bulk.batches(sorted(entry.revision_id for entry in distinct)):
        rows = Problem.objects.filter(pk__in=ids).values_list("pk", "text", "choices")
        worded.update({pk: Wording(text, wording(text, choices)) for pk, text, choices in rows})
    for first, second in near_pairs([worded[entry.revision_id] for entry in distinct]):
        groups.join(distinct[first].uid, distinct[second].uid)

    families: dict[Hashable, set[str]] = defaultdict(set)
    for uid in uids:
        families[groups.root(uid)].add(uid)
    return list(families.values())
