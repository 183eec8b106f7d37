from typing import Any

from django import template

from curation.access import questions_for
from curation.models import Revision

register = template.Library()


@register.inclusion_tag("curation/_near_duplicates.html", takes_context=True)
def near_duplicates(context: template.RequestContext, revision: Revision) -> dict[str, Any]:
    # Every command loads the template tags, and few of them need NumPy.
    from curation.duplicates import near_duplicates_beside

    user, benchmark = context["user"], revision.question.benchmark
    matches = near_duplicates_beside(user, revision)
    readable = questions_for(user, benchmark).in_bulk([match.question.pk for match in matches])
    pairs = [
        {
            "per_cent": int(100 * similarity),
            "text": question.current.text,
            "lettered_choices": question.current.lettered_choices,
            "has_image": bool(question.current.image),
            "question": readable.get(question.pk),
        }
        for question, similarity in matches
    ]
    return {"revision": revision, "pairs": pairs, "slug": benchmark.slug}
