"""Results as files."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple

from grading.models import Run
from stumper.accounts.audit import record
from stumper.accounts.models import User


class Format(NamedTuple):
    label: str
    ending: str
    media_type: str
    writer: str  # Imported when it is used, so that `stumper eval` does not wait for it.

    def export(self, actor: User, run: Run) -> Iterable[str] | Iterable[bytes]:
        """Keys and replies give questions away, so taking them goes into the exposure log."""
        parts = self.write(run)
        if run.release.is_private and not self.writer.startswith("summaries."):
            record(actor, "release.exported", run.release, run=run.pk)
        return parts

    def write(self, run: Run) -> Iterable[str] | Iterable[bytes]:
        module, _, function = self.writer.partition(".")
        parts: Iterable[str] = getattr(import_module(f"{__name__}.{module}"), function)(run)
        return parts


JSON, SVG, PARQUET = "application/json", "image/svg+xml", "application/vnd.apache.parquet"
FORMATS = {
    "csv": Format("CSV", ".csv", "text/csv", "records.as_csv"),
    "jsonl": Format("JSON Lines", ".jsonl", "application/jsonl", "records.as_json_lines"),
    "parquet": Format("Parquet", ".parquet", PARQUET, "records.as_parquet"),
    "judged": Format("HLE judged JSON", "-judged.json", JSON, "hle.as_judged"),
    "predictions": Format("HLE predictions JSON", "-predictions.json", JSON, "hle.as_predictions"),
    "traces": Format("Traces", "-traces.jsonl", "application/jsonl", "traces.as_json_lines"),
    "markdown": Format("Markdown table", ".md", "text/markdown", "summaries.run_as_markdown"),
    "latex": Format("LaTeX table", ".tex", "application/x-tex", "summaries.run_as_latex"),
    "reliability": Format("Reliability SVG", "-reliability.svg", SVG, "summaries.reliability"),
    "risk": Format("Risk and coverage SVG", "-risk.svg", SVG, "summaries.risk_coverage"),
}
