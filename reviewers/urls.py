from django.urls import path

from reviewers.views import prizes, question, reviewing

urlpatterns = [
    path("questions/<int:pk>/", question.question, name="question"),
    path("reviews/", reviewing.queue, name="review-queue"),
    path("reviews/next/<int:round_number>/", reviewing.take_next, name="review-next"),
    path("reviews/<int:pk>/", reviewing.review, name="review"),
    path("reviews/<int:pk>/decline/", reviewing.decline, name="review-decline"),
    path("settings/review/", reviewing.policy, name="review-policy"),
    path("settings/prizes/", prizes.tiers, name="prize-tiers"),
    path("prizes/", prizes.prizes, name="prizes"),
    path("prizes/rank/", prizes.rank, name="prizes-rank"),
    path("prizes/award/", prizes.award_all, name="prizes-award"),
    path("prizes/ledger/", prizes.export_ledger, name="ledger-export"),
    path("prizes/<int:pk>/", prizes.award, name="award"),
]
