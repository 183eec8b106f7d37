"""The API for reviewing, deciding and paying."""

from reviewers.api import audits, credentials, ledger, organising, payouts, prizes, reviewing

urlpatterns = [
    pattern
    for module in (reviewing, credentials, organising, audits, prizes, ledger, payouts)
    for pattern in module.urlpatterns
]
