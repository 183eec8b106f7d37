"""A variant must lead to a question that exists, and never back to itself."""

from collections.abc import Callable, Collection, Iterator, Mapping

from curation.question_files.faults import Fault

# For each of these ids that the benchmark has: the id of its original, or "".
StoredOriginals = Callable[[Collection[str]], Mapping[str, str]]


def with_ancestors(originals: Mapping[str, str], stored: StoredOriginals) -> dict[str, str]:
    """These links, and the stored ones that they lead to."""
    known, found = dict(originals), originals
    while wanted := set(found.values()) - known.keys() - {""}:
        known |= (found := stored(wanted))
    return known


def circular(originals: Mapping[str, str]) -> set[str]:
    """The ids that are variants of themselves, directly or through others."""
    reached_from: dict[str, str] = {}
    found = set()
    for start in originals:
        uid = start
        while uid in originals and uid not in reached_from:
            reached_from[uid], uid = start, originals[uid]
        while reached_from.get(uid) == start and uid not in found:
            found.add(uid)
            uid = originals[uid]
    return found


def variant_faults(
    variants: list[tuple[int, str, str, bool]], ids: Collection[str], stored: StoredOriginals
) -> Iterator[Fault]:
    """`variants` has each one's row, id and original, and whether the original may be absent."""
    links = dict.fromkeys(ids, "") | {
        uid or f"\0{row}": original for row, uid, original, _ in variants
    }
    known = with_ancestors(links, stored)
    in_circles = circular(known)
    for row, uid, original, may_dangle in variants:
        said = f'It is a variant of "{original}"'
        if uid in in_circles:
            yield Fault(row, f"{said}, which leads back to it. An original has no variant_of.")
        elif original not in known and not may_dangle:
            yield Fault(row, f"{said}, but no question in the file or the benchmark has that id.")
