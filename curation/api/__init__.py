"""The API's routes for questions, screening and releases."""

from curation.api import call, importing, questions, releases, screening

urlpatterns = [
    *call.urlpatterns,
    *questions.urlpatterns,
    *screening.urlpatterns,
    *importing.urlpatterns,
    *releases.urlpatterns,
]
