from django.urls import path

from curation.views import releases

urlpatterns = [
    path("releases/", releases.releases, name="releases"),
    path("releases/new/", releases.new_release, name="release-new"),
    path("releases/<int:pk>/", releases.release, name="release"),
    path("releases/<int:pk>/changes/", releases.changes, name="release-changes"),
    path("releases/<int:pk>/samples/", releases.new_sample, name="release-sample"),
    path("releases/<int:pk>/export/", releases.export_release, name="release-export"),
]
