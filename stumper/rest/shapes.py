"""Saying what a route answers with: a typed dictionary, a dataclass, a form's values or a file."""

from collections.abc import Collection, Mapping
from typing import Any, Generic, TypedDict, TypeVar

Row = TypeVar("Row")


class Page(TypedDict, Generic[Row]):
    next: str | None
    previous: str | None
    results: list[Row]


class Count(TypedDict):
    count: int


class File:
    def __init__(self, *media_types: str, names: Collection[str] = ()) -> None:
        self.media_types = media_types
        self.names = names  # What the path's `name` may be.

    @classmethod
    def of(cls, formats: Mapping[str, Any]) -> "File":
        return cls(*dict.fromkeys(each.media_type for each in formats.values()), names=formats)


def shaped(shape: type, row: object, **values: Any) -> dict[str, Any]:
    """A typed dictionary's fields, from `values` or else from the row. Nothing else gets out."""
    return {
        name: values[name] if name in values else getattr(row, name)
        for name in shape.__annotations__
    }
