from curation.models import ErrorReport, Release, Revision


def errata_in(release: Release) -> list[tuple[Revision, ErrorReport]]:
    """For anyone who may read the release."""
    upheld = ErrorReport.objects.filter(
        benchmark=release.benchmark_id, status=ErrorReport.Status.UPHELD
    )
    items = release.items.filter(revision__question__in=upheld.values("revision__question"))
    held = {item.revision.question_id: item.revision for item in items.select_related("revision")}
    return [
        (revision, report)
        for report in upheld.select_related("revision__question__current").order_by("pk")
        if (revision := held.get(report.revision.question_id)) and report.applies_to(revision)
    ]
