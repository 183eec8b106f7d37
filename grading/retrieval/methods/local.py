"""sentence-transformers models on this machine. PyTorch is loaded only if a text is not cached."""

import json
import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from grading.retrieval.methods.cache import Computed, Computing, key_of
from grading.retrieval.methods.data import RetrievalError, from_extra
from grading.retrieval.methods.dense import Role, unit_length
from grading.retrieval.methods.rerank import Pair
from stumper.batching import batches
from stumper.errors import InputError

EXTRA = "local-models"
HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
# On a CPU, larger batches only add padding and cache misses.
CPU_BATCH, GPU_BATCH = 8, 64
BATCHES_IN_A_PART = 8
SEARCHING = "Represent this sentence for searching relevant passages: "
# Models whose makers ask for prefixes that their own files do not declare.
PREFIXES = {
    r"(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?": ("query: ", "passage: "),
    r"bge-(small|base|large)-en(-v1\.5)?": (SEARCHING, ""),
    r"nomic-embed-text(-v[12].*)?": ("search_query: ", "search_document: "),
}


def usual_prefixes(name: str) -> tuple[str, str]:
    """For queries and for documents."""
    last = name.rstrip("/").rpartition("/")[2].partition(":")[0].lower()
    return next((both for model, both in PREFIXES.items() if re.fullmatch(model, last)), ("", ""))


def fingerprint(folder: Path) -> str:
    """A folder whose files have changed, as after more training, is another model."""
    found = [(path, path.stat()) for path in sorted(folder.resolve().rglob("*")) if path.is_file()]
    return key_of(*(f"{path} {stat.st_size} {stat.st_mtime_ns}" for path, stat in found)).hex()


class _LocalModel:
    kind: str  # Its class in sentence-transformers.
    usual_owner: str

    def __init__(self, name: str, *, allow_folder: bool = False) -> None:
        self.is_folder = Path(name).is_dir() if name else False
        if not (allow_folder if self.is_folder else HUB_NAME.fullmatch(name)):
            raise InputError(f'"{name}" is not a model\'s name, such as intfloat/e5-small-v2.')
        self.name = name if self.is_folder or "/" in name else f"{self.usual_owner}/{name}"

    def identity(self) -> Sequence[object]:
        if self.is_folder:
            return [self.kind, fingerprint(Path(self.name))]
        if not self._files():
            _ = self.model  # The revision is known once the model is downloaded.
        return [self.kind, self.name, self._revision()]

    def _files(self) -> Path | None:
        if self.is_folder:
            return Path(self.name)
        hub = from_extra("huggingface_hub", EXTRA)
        for file in ("config.json", "modules.json"):
            try:
                path = hub.try_to_load_from_cache(self.name, file)
            except ValueError as error:
                raise InputError(str(error)) from None
            if isinstance(path, str):
                return Path(path).parent
        return None

    def _revision(self) -> str | None:
        files = None if self.is_folder else self._files()
        return files.name if files else None

    @cached_property
    def model(self) -> Any:
        # By default PyTorch's threads spin while they wait, and then crawl on a busy machine.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        build = getattr(from_extra("sentence_transformers", EXTRA), self.kind)
        from_extra("transformers.utils.logging", EXTRA).disable_progress_bar()
        try:
            model = build(self.name, revision=self._revision(), trust_remote_code=False)
        except Exception as error:  # The hub, transformers and PyTorch share no base class.
            cause = str(error).strip().partition("\n")[0]
            if "trust_remote_code" in str(error):
                cause = "It needs code of its own, which is never run. Serve it at an endpoint."
            raise RetrievalError(f"The model {self.name} cannot be loaded. {cause}") from None
        self._prepare(model)
        return model

    def _prepare(self, model: Any) -> None:
        """Refuse a model of the wrong kind. Then call it, since the first call is part loading."""
        raise NotImplementedError

    def _declared(self, file: str, setting: str) -> str:
        files = self._files()
        if not (files and (files / file).exists()):
            return ""
        return str(json.loads((files / file).read_bytes()).get(setting, ""))

    def _in_parts(self, order: Sequence[int], inputs: Sequence[Any], run: Callable) -> Computing:
        size = CPU_BATCH if self.model.device.type == "cpu" else GPU_BATCH
        for positions in batches(order, size * BATCHES_IN_A_PART):
            started = perf_counter()
            try:
                values = run([inputs[at] for at in positions], batch_size=size)
            except RuntimeError as error:
                raise RetrievalError(f"The model {self.name} failed: {error}") from None
            rows = np.asarray(values, np.float32).reshape(len(positions), -1)
            yield Computed(positions, rows, perf_counter() - started)


class LocalEmbedder(_LocalModel):
    kind, usual_owner = "SentenceTransformer", "sentence-transformers"

    def embed(self, texts: list[str], role: Role, prefix: str) -> Computing:
        encode = getattr(self.model, f"encode_{role}")

        def run(some: list[str], batch_size: int) -> Any:
            # With no prompt of ours, the model's own applies.
            vectors = encode(
                some, prompt=prefix or None, batch_size=batch_size, show_progress_bar=False
            )
            return unit_length(vectors) if self.model.similarity_fn_name == "cosine" else vectors

        longest_first = sorted(range(len(texts)), key=lambda at: -len(texts[at]))
        yield from self._in_parts(longest_first, texts, run)

    def _prepare(self, model: Any) -> None:
        if "ForSequenceClassification" in self._declared("config.json", "architectures"):
            raise InputError(f"{self.name} is a cross-encoder. Use it as a reranker.")
        if model.similarity_fn_name not in ("cosine", "dot"):
            raise InputError(f"{self.name} compares neither by cosine nor by dot product.")
        model.encode(["ready"], show_progress_bar=False)


class LocalReranker(_LocalModel):
    kind, usual_owner = "CrossEncoder", "cross-encoder"

    def score(self, pairs: list[Pair]) -> Computing:
        # A sigmoid would round the best scores to a tie.
        run = partial(self.model.predict, activation_fn=lambda raw: raw, show_progress_bar=False)
        inputs = [(pair.query, pair.document) for pair in pairs]
        # One query at a time, as it would be in use.
        for _, positions in groupby(range(len(pairs)), lambda at: pairs[at].query_id):
            longest_first = sorted(positions, key=lambda at: -len(pairs[at].document))
            yield from self._in_parts(longest_first, inputs, run)

    def _prepare(self, model: Any) -> None:
        # Any other model would be given a scoring layer with random weights.
        is_trained = (
            re.search(
                "ForSequenceClassification|ForCausalLM",
                self._declared("config.json", "architectures"),
            )
            or self._declared("config_sentence_transformers.json", "model_type") == self.kind
        )
        if not is_trained or model.num_labels != 1:
            raise InputError(f"{self.name} is not a cross-encoder that gives one score.")
        model.predict([("ready", "ready")], show_progress_bar=False)
