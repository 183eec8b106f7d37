from curation.api import importing, questions, releases, screening

urlpatterns = [
    *questions.urlpatterns,
    *screening.urlpatterns,
    *importing.urlpatterns,
    *releases.urlpatterns,
]
