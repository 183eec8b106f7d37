"""What the API views of every app share."""

from stumper.rest.bodies import form_of, query_of
from stumper.rest.errors import error_response
from stumper.rest.pages import page_of, whole_page_of
from stumper.rest.routes import delete, get, no_such_route, patch, post, put, route
from stumper.rest.shapes import Count, File, Page, shaped

__all__ = [
    "Count",
    "File",
    "Page",
    "delete",
    "error_response",
    "form_of",
    "get",
    "no_such_route",
    "page_of",
    "patch",
    "post",
    "put",
    "query_of",
    "route",
    "shaped",
    "whole_page_of",
]
