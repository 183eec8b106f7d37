"""The addresses of the pages for questions, screening and releases."""

from curation.urls import importing, questions, releases, screening

urlpatterns = [
    *questions.urlpatterns,
    *screening.urlpatterns,
    *importing.urlpatterns,
    *releases.urlpatterns,
]
