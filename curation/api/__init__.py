"""The API's routes for questions, screening and releases."""

from curation.api import call, coauthors, importing, questions, releases, screening

urlpatterns = [
    *call.urlpatterns,
    *coauthors.urlpatterns,
    *questions.urlpatterns,
    *screening.urlpatterns,
    *importing.urlpatterns,
    *releases.urlpatterns,
]
