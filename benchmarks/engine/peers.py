"""lm-eval and Inspect, each in an environment of its own, set to the same task."""

import json
import subprocess
import venv
from pathlib import Path

from benchmarks.engine.processes import Finished, Process

ENVIRONMENTS = Path(__file__).resolve().parents[1] / ".peers"
REQUIREMENTS = {
    "lm-eval": ["lm-eval[api]==0.4.13"],
    "inspect": ["inspect-ai==0.3.299", "openai", "datasets", "pillow"],
}
ANSWER = r"Answer: (-?\d+)"
PATIENCE = 900
INSPECT_TASK = """\
from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, hf_dataset, json_dataset
from inspect_ai.scorer import pattern

@task
def sums():
    fields = FieldSpec(input="question", target="answer")
    dataset = {dataset}
    return Task(dataset=dataset, scorer=pattern({answer!r}))
"""
Outcome = tuple[Finished, float | None]  # With the accuracy, if the tool reported one.


def program(peer: str, name: str, *requirements: str) -> Path:
    """Installs the peer from PyPI on first use."""
    scripts = ENVIRONMENTS / peer / "bin"
    if not (scripts / name).exists():
        venv.create(scripts.parent, with_pip=True)
        wanted = requirements or REQUIREMENTS[peer]
        subprocess.run([scripts / "pip", "install", "--quiet", *wanted], check=True)
    return scripts / name


def lm_eval(folder: Path, file: Path, url: str, concurrency: int, *, cache: bool) -> Outcome:
    extraction = [{"function": "regex", "regex_pattern": ANSWER}, {"function": "take_first"}]
    task = {
        "task": "sums",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(file)}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "question",
        "doc_to_target": "answer",
        "generation_kwargs": {"until": []},
        "filter_list": [{"name": "answer", "filter": extraction}],
        "metric_list": [{"metric": "exact_match"}],
    }
    (folder / "sums.yaml").write_text(json.dumps(task))
    model = f"model=sim,base_url={url}/chat/completions,num_concurrent={concurrency}"
    command = [
        *(program("lm-eval", "lm_eval"), "--model", "local-chat-completions"),
        *("--model_args", model, "--apply_chat_template", "--tasks", "sums.yaml"),
        *("--output_path", "results", "--log_samples", *(["--use_cache", "cache"] * cache)),
    ]
    env = {"OPENAI_API_KEY": "none", "HF_HUB_OFFLINE": "1", "HF_HOME": str(folder / "datasets")}
    finished = Process(command, folder, env).finish(PATIENCE)
    for path in folder.glob("results/*/results_*.json"):
        results = json.loads(path.read_text())["results"]
        return finished, 100 * results["sums"]["exact_match,answer"]
    return finished, None


def inspect(folder: Path, file: Path, url: str, concurrency: int) -> Outcome:
    """`file` is JSON Lines, or a folder for Hugging Face."""
    reader = 'hf_dataset({!r}, "test", ' if file.is_dir() else "json_dataset({!r}, "
    dataset = reader.format(str(file)) + "sample_fields=fields)"
    (folder / "sums.py").write_text(INSPECT_TASK.format(dataset=dataset, answer=ANSWER))
    tool = program("inspect", "inspect")
    command = [
        *(tool, "eval", "sums.py", "--model", "openai-api/local/sim", "--display", "none"),
        *("--max-connections", concurrency, "--log-dir", "results"),
    ]
    env = {"LOCAL_BASE_URL": url, "LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(folder)}
    env |= {"XDG_CACHE_HOME": str(folder), "HF_HUB_OFFLINE": "1", "HF_HOME": str(folder / "hf")}
    finished = Process(command, folder, env).finish(PATIENCE)
    for path in folder.glob("results/*.eval"):
        dump = Process([tool, "log", "dump", "--header-only", path], folder, env).finish()
        if results := json.loads(dump.output).get("results"):
            return finished, 100 * results["scores"][0]["metrics"]["accuracy"]["value"]
    return finished, None
