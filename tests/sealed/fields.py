"""Every field that can hold text, classed as private or harmless."""

from django.apps import apps
from django.db import models

# The walk's site has a secret in each of these.
PRIVATE = {
    "account.EmailAddress": "email",
    "accounts.ApiToken": "name token_hash",
    "accounts.AuditEvent": "detail",
    "accounts.Invitation": "token_hash",
    "accounts.Suspension": "reason",
    "accounts.User": "password email name affiliation subjects",
    "curation.Amendment": "reason",
    "curation.Assignment": "draft",
    "curation.Autosave": "values",
    "curation.Claim": "evidence proposed_key",
    "curation.CoauthorInvitation": "email",
    "curation.Conflict": "party",
    "curation.Correction": "values reason",
    "curation.Credentials": "degree confirmed_subjects confirmed_affiliation",
    "curation.Dispute": "reason response",
    "curation.ErrorReport": "answer ruling right_key",
    "curation.PoolScreening": "notice",
    "curation.Question": "uid imported_author",
    "curation.ReleaseNote": "reason",
    "curation.Revision": "rationale rationale_image subject tags variant_of",
    "curation.Screening": "flags",
    "curation.SearchEntry": "words",
    "curation.Upload": "name",
    "grading.Publication": "title table",
    "inference.Attempt": "answer error",
    "inference.Call": "text reasoning error",
    "inference.Endpoint": "alert",
    "inference.Job": "notice",
    "inference.Problem": "text choices image image_description answer alternatives",
    "inference.PythonCall": "code output",
    "inference.Trace": "abandoned",
    "inference.Turn": "text reasoning requests echo",
    "inference.Verdict": "answer explanation",
    "mfa.Authenticator": "data",
    "retrieval.Dataset": "warnings",
    "retrieval.QueryResult": "query_id text documents",
    "retrieval.Run": "error notes",
    "reviewers.AuditCase": "objection rebuttal final_word",
    "reviewers.Comment": "text",
    "reviewers.Decision": "message",
    "reviewers.LedgerEntry": "transaction_id note",
    "reviewers.Payment": "recipient",
    "reviewers.PayoutAccount": "recipient",
    "reviewers.ResultsFile": "name rows",
    "reviewers.Reversal": "message",
    "reviewers.Review": "feedback note",
    "reviewers.Solution": "answer",
    "sessions.Session": "session_key",
    "socialaccount.SocialAccount": "uid extra_data",
}

# Settings and names that are meant for members, hashes, counts, and the product's own words.
HARMLESS = {
    "accounts.AuditEvent": "kind subject",
    "accounts.Benchmark": "description guidelines name slug",
    "accounts.Suspension": "memberships",
    "auth.Group": "name",
    "auth.Permission": "codename name",
    "contenttypes.ContentType": "app_label model",
    "curation.Acceptance": "terms",
    "curation.CallPolicy": "terms",
    "curation.ModelPolicy": "tools",
    "curation.PoolScreening": "policy",
    "curation.Release": "content_hash description name strata",
    "curation.Revision": "category content_hash language",
    "curation.RunCheck": "fingerprint",
    "curation.Screening": "policy summary wording",
    "curation.SketchBlock": "ids rows",
    "curation.Upload": "file",
    "grading.Pin": "verdicts",
    "grading.Rescoring": "obstacle",
    "grading.Run": "conditions_hash judge_prompt",
    "grading.TrainingData": "data_sets model_name",
    "inference.Call": "settings",
    "inference.Endpoint": "base_url key_variable name",
    "inference.Job": "instructions tools",
    "inference.ModelConfig": "extra instructions model_id name quirks reasoning_effort",
    "inference.Problem": "key_hash prompt_hash",
    "inference.Turn": "settings",
    "inference.Verdict": "case_hash key_hash",
    "notices.Notice": "path text",
    "operations.Heartbeat": "machine missing_keys",
    "retrieval.Dataset": "content_hash description groups language name samples statistics",
    "retrieval.Ranker": "base_url document_prefix model_id name query_prefix revision",
    "retrieval.Run": "figures language ranking_hash step",
    "reviewers.Award": "currency reason",
    "reviewers.Batch": "currency",
    "reviewers.Payment": "reference",
    "reviewers.PrizePlan": "currency order tiers waived_by",
    "reviewers.ResultsFile": "findings",
    "sessions.Session": "session_data",
    "socialaccount.SocialAccount": "provider",
}
# allauth's tables that these settings leave empty.
UNUSED = ("account.EmailConfirmation", "socialaccount.SocialApp", "socialaccount.SocialToken")

TEXTUAL = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def named(classes):
    return {f"{model}.{name}" for model, names in classes.items() for name in names.split()}


def text_fields():
    """A field with choices holds only the product's words."""
    return {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.local_fields
        if isinstance(field, (*TEXTUAL, models.FileField))
        and not field.choices
        and model._meta.label not in UNUSED
    }


def unplanted_fields(site):
    for label in sorted(named(PRIVATE)):
        model, _, name = label.rpartition(".")
        values = list(apps.get_model(model).objects.values_list(name, flat=True))
        if not site.secrets.found_in(repr(values).encode()):
            yield label
