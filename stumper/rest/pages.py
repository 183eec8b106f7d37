import re
from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from stumper.errors import InputError

USUAL_SIZE, LARGEST_SIZE = 100, 1000
BAD_CURSOR = "That cursor is not valid. Follow `next` from the first page."


class Pages(CursorPagination):
    ordering = "pk"
    page_size, max_page_size = USUAL_SIZE, LARGEST_SIZE
    page_size_query_param = "page_size"

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise InputError(BAD_CURSOR) from None
        position = cursor.position if cursor else None
        if position is not None and not re.fullmatch("[0-9]{1,18}", str(position)):
            raise InputError(BAD_CURSOR)
        return cursor

    def of_list(self, request: Request, rows: Sequence[Any]) -> dict[str, Any]:
        """Rows that are worked out have no ids to go by, so their cursor is a place."""
        self.base_url = request.build_absolute_uri()
        cursor, size = self.decode_cursor(request), self.get_page_size(request) or USUAL_SIZE
        start = int(cursor.position or 0) if cursor else 0
        return {
            "next": self._link(start + size) if start + size < len(rows) else None,
            "previous": self._link(max(start - size, 0)) if start else None,
            "results": rows[start : start + size],
        }

    def of_table(self, request: Request, rows: QuerySet) -> dict[str, Any]:
        found = self.paginate_queryset(rows, request)
        return {
            "next": self.get_next_link(),
            "previous": self.get_previous_link(),
            "results": found,
        }

    def _link(self, start: int) -> str:
        return self.encode_cursor(Cursor(offset=0, reverse=False, position=start))


def page_of(
    request: Request, rows: QuerySet | Sequence[Any], describe: Callable[[Any], Any]
) -> Response:
    return whole_page_of(request, rows, lambda page: map(describe, page))


def whole_page_of(request: Request, rows: Any, describe: Callable[[Any], Any]) -> Response:
    """For rows whose details are fetched for the whole page in one go."""
    cut = Pages().of_table if isinstance(rows, QuerySet) else Pages().of_list
    page = cut(request, rows)
    return Response(page | {"results": [*describe(page["results"])]})
