"""What a run's figures depend on, in words."""

import json
from collections.abc import Mapping, Sequence

from grading.models import Run
from stumper.inference.models import ModelConfig


def settings_of(run: Run) -> str:
    """Those that differ from the provider's defaults, and what the provider made us change."""
    if run.is_imported:
        return ""
    model, usual = run.job.model, ModelConfig().definition
    changed = [
        f"{name} {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in model.definition.items()
        if value != usual[name] and name not in ("model_id", "instructions")
    ]
    return ", ".join([*changed, *model.quirks])


def conditions_of(run: Run) -> dict[str, str]:
    model, unset = run.job.model, "Unknown" if run.is_imported else "The provider’s defaults"
    described = ", with descriptions in place of images" if run.job.describes_images else ""
    tools = run.job.tool_settings
    return {
        "Model": str(model),
        "Model id": model.model_id,
        "Settings": settings_of(run) or unset,
        "Protocol": run.job.protocol.label,
        **(tools.in_words if tools else {}),
        "Prompt": run.prompt,
        "Marking": f"{run.marking} (prompt {run.judge_prompt})" if run.job.judge else run.marking,
        "Release": run.release.name,
        "Release hash": run.release.content_hash,
        "Questions": "Those without an image" if run.is_text_only else f"All{described}",
        "Attempts at each": str(run.repeats),
    }


def side_by_side(columns: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
    """In the order of the fullest column, with a dash where one lacks a name."""
    names = (name for column in sorted(columns, key=len, reverse=True) for name in column)
    return {name: [column.get(name, "–") for column in columns] for name in dict.fromkeys(names)}
