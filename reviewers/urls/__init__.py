"""The addresses of the pages for reviewing, deciding and paying."""

from reviewers.urls import prizes, quality, reviewing

urlpatterns = [*reviewing.urlpatterns, *quality.urlpatterns, *prizes.urlpatterns]
