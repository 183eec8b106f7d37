from typing import Any

from django.urls import URLPattern

from curation.models import Question
from curation.screening.results import screening_of


def describe_screening(question: Question) -> dict[str, Any] | None:
    found = screening_of(question.current)
    if not (screening := found["screening"]):
        return None
    attempts = [
        {
            "model": str(attempt.job.model),
            **{
                name: getattr(attempt, name)
                for name in ("status", "answer", "confidence", "reason")
            },
        }
        for attempt in found["attempts"]
    ]
    return {
        "outcome": screening.outcome or None,
        "summary": screening.summary,
        "attempts": attempts,
    }


urlpatterns: list[URLPattern] = []
