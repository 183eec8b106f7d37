"""Which questions give each other away, and which have been public."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Q, QuerySet

from curation.models import Revision
from curation.models.releases import ReleaseItem, Sample
from curation.releases.entries import Entry
from stumper.accounts.models import Benchmark
from stumper.batching import batches
from stumper.inference.models import Problem
from stumper.inference.problems import digest
from stumper.keeping import kept

if TYPE_CHECKING:
    from curation.duplicates.families import Kinship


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


class Families(NamedTuple):
    ids: list[set[str]]
    templated: set[str]  # They share their words with other families, and differ in their numbers.


def families_of(entries: Iterable[Entry]) -> Families:
    """Ids that are joined by variants, equal wording or near-duplicates, in any revision."""
    from curation.duplicates.groups import Groups  # NumPy is slow to load.

    groups, uids = Groups(), set()
    first_with: dict[tuple[str, str], Entry] = {}
    asking: dict[str, str] = {}
    for entry in entries:
        uids.add(entry.uid)
        first_with.setdefault((entry.prompt_hash, entry.key_hash), entry)
        groups.join(entry.uid, asking.setdefault(entry.prompt_hash, entry.uid))
        if entry.variant_of:
            groups.join(entry.uid, entry.variant_of)

    # In an order that follows from the content alone, so that another site finds the same.
    contents = sorted(first_with)
    distinct = [first_with[content] for content in contents]
    # So sealing does not repeat the preview's work, nor one preview another's.
    kinship = kept(("kinship", digest(*chain(*contents))), lambda: _kinship_of(distinct))
    for first, *others in kinship.families:
        for other in others:
            groups.join(distinct[other].uid, distinct[first].uid)

    families: dict[Hashable, set[str]] = defaultdict(set)
    for uid in uids:
        families[groups.root(uid)].add(uid)
    return Families(list(families.values()), {distinct[at].uid for at in kinship.templated})


def _kinship_of(entries: list[Entry]) -> "Kinship":
    from curation.duplicates.families import Item, kinship_of
    from curation.duplicates.groups import Wording
    from curation.duplicates.index import wording

    items = {}
    for ids in batches(sorted(entry.revision_id for entry in entries)):
        rows = Problem.objects.filter(pk__in=ids)
        for pk, text, choices, image, key in rows.values_list(
            "pk", "text", "choices", "image", "answer"
        ):
            in_words = choices[ascii_uppercase.index(key)] if choices else key
            items[pk] = Item(Wording(text, wording(text, choices)), image, in_words.casefold())
    return kinship_of([items[entry.revision_id] for entry in entries])
