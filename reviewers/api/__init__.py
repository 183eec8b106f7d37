from reviewers.api import reviewing

urlpatterns = [*reviewing.urlpatterns]
