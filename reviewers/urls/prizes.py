from django.urls import path

from reviewers.views import prizes

urlpatterns = [
    path("settings/prizes/", prizes.tiers, name="prize-tiers"),
    path("prizes/", prizes.prizes, name="prizes"),
    path("prizes/rank/", prizes.rank, name="prizes-rank"),
    path("prizes/award/", prizes.award_all, name="prizes-award"),
    path("prizes/ledger/", prizes.export_ledger, name="ledger-export"),
    path("prizes/<int:pk>/", prizes.award, name="award"),
]
