from reviewers.urls import prizes, quality, reviewing

urlpatterns = [*reviewing.urlpatterns, *quality.urlpatterns, *prizes.urlpatterns]
