"""What a standing worker does from time to time, beside its calls."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from curation.actions.uploads import discard_old_uploads
from curation.search import index_some_revisions
from grading.preparing import Preparer
from grading.rescoring.following import follow_corrections_in_background
from grading.retrieval.supervisor import Supervisor
from reviewers.actions.auditors import chase_audits
from reviewers.actions.chasing import chase_reviews
from reviewers.errata.referring import chase_reports
from stumper.notices.mail import send_mail_in_background
from stumper.operations.heartbeats import HEARTBEAT_SECONDS, leave_heartbeat


@dataclass
class Chore:
    do: Callable[[], object]
    seconds: float
    due_at: float = 0

    def take_turn(self) -> bool:
        """Whether it is due. If so, it is next due a period from now."""
        now = time.monotonic()
        if is_due := now >= self.due_at:
            self.due_at = now + self.seconds
        return is_due


PREPARER = Preparer()
CHORES = (
    Chore(send_mail_in_background, 2),
    Chore(Supervisor().attend_to_retrieval_runs, 2),
    Chore(follow_corrections_in_background, 2),
    Chore(index_some_revisions, 2),
    Chore(leave_heartbeat, HEARTBEAT_SECONDS),
    Chore(chase_reviews, 60),
    Chore(PREPARER.prepare_figures, 5),
    Chore(PREPARER.check_finished_runs, 60),
    Chore(chase_reports, 60),
    Chore(chase_audits, 600),
    Chore(discard_old_uploads, 600),
)
