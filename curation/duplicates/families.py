"""Which near-duplicates give each other away. Pure functions.

Words alone would make one family of a thousand pictures under one caption, or of a set of sums.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from curation.duplicates.groups import Groups, Wording, near_pairs
from curation.duplicates.similarity import is_number, terms_of

MANY = 10  # Wording that more questions share is a template, not one question's secret.
UNWIELDY = 1 / 5  # Of all questions. A template with a smaller share goes to one side whole.


class Item(NamedTuple):
    wording: Wording
    image: str
    key: str  # The right choice in words, if there are choices.


class Kinship(NamedTuple):
    families: list[list[int]]  # Positions. A question on its own is in none.
    templated: list[int]  # Those that only their numbers set apart from other families.


def kinship_of(items: Sequence[Item]) -> Kinship:
    alike = Groups()
    for pair in near_pairs([item.wording for item in items]):
        alike.join(*pair)
    found = Kinship([], [])
    for group in _sets_in(alike, range(len(items))):
        for members in _by_image(items, group):
            if len(members) > UNWIELDY * len(items) and (parts := _by_numbers(items, members)):
                found.templated.extend(members)
                found.families.extend(part for part in parts if len(part) > 1)
            else:
                found.families.append(members)
    return found


def _by_image(items: Sequence[Item], group: list[int]) -> Iterator[list[int]]:
    """Another image with the same key may be the same picture, saved again."""
    images = {items[at].image for at in group}
    if len(images) > MANY:
        return _sharing(group, lambda at: [items[at].image])
    if "" in images:  # Its words may give any of the pictures away.
        return iter([group])
    return _sharing(group, lambda at: [("image", items[at].image), ("key", items[at].key)])


def _by_numbers(items: Sequence[Item], group: list[int]) -> list[list[int]]:
    """Those with the same numbers, if the group is a few wordings with many sets of numbers."""
    parts: dict[Hashable, list[int]] = defaultdict(list)
    wordings = set()
    for at in group:
        terms = terms_of(items[at].wording.stem)
        numbers = frozenset(filter(is_number, terms))
        parts[numbers].append(at)
        wordings.add(terms - numbers)
        if len(wordings) * MANY >= len(group):
            return []
    return list(parts.values()) if len(parts) > MANY else []


def _sharing(group: list[int], marks: Callable[[int], Iterable[Hashable]]) -> Iterator[list[int]]:
    joined = Groups()
    for at in group:
        for mark in marks(at):
            joined.join(at, mark)
    return _sets_in(joined, group)


def _sets_in(groups: Groups, positions: Iterable[int]) -> Iterator[list[int]]:
    """Of more than one."""
    found = defaultdict(list)
    for at in positions:
        found[groups.root(at)].append(at)
    return (members for members in found.values() if len(members) > 1)
