from django.urls import path

from reviewers.views import ledger, payouts, prizes

urlpatterns = [
    path("settings/prizes/", prizes.tiers, name="prize-tiers"),
    path("prizes/", prizes.prizes, name="prizes"),
    path("prizes/rank/", prizes.rank, name="prizes-rank"),
    path("prizes/waive/", prizes.waive, name="prizes-waive"),
    path("prizes/award/", prizes.award_all, name="prizes-award"),
    path("prizes/coauthors/export/", prizes.export_coauthors, name="coauthors-export"),
    path("prizes/ledger/", ledger.export_ledger, name="ledger-export"),
    path("prizes/awards/", ledger.awards, name="awards"),
    path("prizes/awards/approve/", ledger.approve, name="awards-approve"),
    path("prizes/awards/<int:pk>/", ledger.award, name="award"),
    path("prizes/rewards/", ledger.rewards, name="rewards"),
    path("prizes/rewards/reviews/", ledger.review_pay, name="review-pay"),
    path("prizes/statement/", ledger.own_statement, name="own-statement"),
    path("prizes/statements/<int:pk>/", ledger.statement, name="statement"),
    path("prizes/payouts/", payouts.payouts, name="payouts"),
    path("prizes/payouts/new/", payouts.new_batch, name="batch-new"),
    path("prizes/payouts/<int:pk>/", payouts.batch, name="batch"),
    path("prizes/payouts/<int:pk>/export/", payouts.export_batch, name="batch-export"),
    path("prizes/payouts/results/<int:pk>/", payouts.results, name="payout-results"),
]
