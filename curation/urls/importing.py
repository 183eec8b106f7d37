from django.urls import path

from curation.views import importing

urlpatterns = [
    path("questions/import/", importing.import_file, name="questions-import"),
    path("questions/import/<uuid:pk>/", importing.preview, name="import-preview"),
]
