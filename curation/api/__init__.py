from curation.api import importing, people, questions, releases, screening

urlpatterns = [
    *people.urlpatterns,
    *questions.urlpatterns,
    *screening.urlpatterns,
    *importing.urlpatterns,
    *releases.urlpatterns,
]
