"""Saying what a route answers with: a typed dictionary, a dataclass, a page of those, or a file."""

from typing import Any, Generic, TypedDict, TypeVar

Row = TypeVar("Row")


class Page(TypedDict, Generic[Row]):
    next: str | None
    previous: str | None
    results: list[Row]


class File:
    def __init__(self, *media_types: str) -> None:
        self.media_types = media_types


def shaped(shape: type, row: object, **values: Any) -> dict[str, Any]:
    """A typed dictionary's fields, from `values` or else from the row. Nothing else gets out."""
    return {
        name: values[name] if name in values else getattr(row, name)
        for name in shape.__annotations__
    }
