"""How far an attempt has come, and why it may end without a score."""

from django.db import models


class Stage(models.IntegerChoices):
    ASK = 0, "Waiting for the model"
    RUN_CODE = 1, "Running the model’s code"  # From here it goes back to ASK.
    CHECK = 2, "Checking the answer"
    JUDGE = 3, "Waiting for the judge"
    DONE = 4, "Done"


UNANSWERED = (Stage.ASK, Stage.RUN_CODE)


class Reason(models.TextChoices):
    TRANSPORT = "transport", "Provider or network error"
    RATE_LIMIT = "rate_limit", "Rate limit"
    TIME_LIMIT = "time_limit", "Time limit"
    QUOTA = "quota", "Out of credit"
    KEY = "key", "API key missing or refused"
    SETTINGS = "settings", "Request refused"
    SANDBOX = "sandbox", "Sandbox unavailable"
    CUT_OFF = "cut_off", "Cut off at the token limit"
    BLOCKED = "blocked", "Question blocked by a filter"
    REFUSED = "refused", "Model refused"
    MISSING = "missing", "Missing prediction"
    NOT_ASKED = "not_asked", "Not asked yet"
    JUDGE_FAILED = "judge_failed", "Judge failed"
    UNDECIDED = "undecided", "Needs a judge or a person"
    NO_ANSWER = "no_answer", "No answer given"  # The one reason that is scored, as wrong.


# These are the model's own doing: the same request again would only be a second roll of the dice.
FINAL_REASONS = (Reason.CUT_OFF, Reason.BLOCKED, Reason.REFUSED)


class Source(models.IntegerChoices):
    RULE = 1, "Rule"
    JUDGE = 2, "Judge model"
    PERSON = 3, "Person"
