"""Questions, and all that happens to them up to a release and after it."""

from curation.models import importing, search
from curation.models.assignments import Assignment
from curation.models.autosaves import Autosave
from curation.models.call import CallPolicy
from curation.models.errata import Amendment, Claim, Correction, ErrorReport
from curation.models.questions import Coauthor, Question, Revision, State
from curation.models.releases import Release, ReleaseItem
from curation.models.screening import ChoiceRule, ModelPolicy, Screening

__all__ = [
    "Amendment",
    "Assignment",
    "Autosave",
    "CallPolicy",
    "ChoiceRule",
    "Claim",
    "Coauthor",
    "Correction",
    "ErrorReport",
    "ModelPolicy",
    "Question",
    "Release",
    "ReleaseItem",
    "Revision",
    "Screening",
    "State",
    "importing",
    "search",
]
