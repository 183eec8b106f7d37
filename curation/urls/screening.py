from django.urls import path

from curation.views import screening

urlpatterns = [
    path("models/", screening.models, name="benchmark-models"),
    path("questions/<int:pk>/screening/", screening.screening, name="question-screening"),
]
