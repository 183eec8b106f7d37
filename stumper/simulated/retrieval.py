"""Embeddings and rerank scores that follow the words that two texts share.

Each model name hashes words its own way, so models differ a little. Results never come in the
order of the request: a client has to read their indexes.
"""

import math
import re
import zlib

from stumper.simulated.exchange import Prompt, Reply
from stumper.simulated.wire import Json, Wire

DIMENSIONS = 256


def embedding(model: str, text: str) -> list[float]:
    vector = [0.0] * DIMENSIONS + [0.1]  # Never all zeros.
    for word in _words(text):
        code = zlib.adler32(model.encode()) * zlib.crc32(word.encode()) % 1_000_003
        vector[code % DIMENSIONS] += 1 if code // DIMENSIONS % 2 else -1
    return vector


def relevance(model: str, query: str, document: str) -> float:
    asked, offered = _words(query), _words(document)
    whim = zlib.crc32(ascii((model, query, document)).encode()) / 2**32
    return (len(asked & offered) + whim) / math.sqrt((len(asked) + 1) * (len(offered) + 1))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\u3040-\ud7ff]|[^\W\u3040-\ud7ff]+", text.lower()))


def _prompt(request: Json, texts: list[str]) -> Prompt:
    if not (texts and all(map(str.strip, texts))):
        raise ValueError("Empty input is refused, as OpenAI refuses it.")
    return Prompt(request.get("model", ""), "", None, hash(repr(request)))


class Embeddings:
    def read(self, request: Json) -> Prompt:
        return _prompt(request, self._texts(request))

    def write(self, request: Json, reply: Reply) -> Wire:
        model = request.get("model", "")
        data = [
            {"object": "embedding", "index": index, "embedding": embedding(model, text)}
            for index, text in enumerate(self._texts(request))
        ]
        usage = {"prompt_tokens": reply.input_tokens, "total_tokens": reply.input_tokens}
        return Wire(200, {"object": "list", "model": model, "data": data[::-1], "usage": usage})

    def _texts(self, request: Json) -> list[str]:
        return [request["input"]] if isinstance(request["input"], str) else request["input"]


class Rerank:
    """Cohere's format for a request with `documents`, and TEI's for one with `texts`."""

    def read(self, request: Json) -> Prompt:
        return _prompt(request, [request["query"], *(request.get("texts") or request["documents"])])

    def write(self, request: Json, reply: Reply) -> Wire:
        texts = request.get("texts") or request["documents"]
        scores = [relevance(request.get("model", ""), request["query"], text) for text in texts]
        order = sorted(range(len(texts)), key=scores.__getitem__, reverse=True)
        if request.get("texts"):
            return Wire(200, [{"index": index, "score": scores[index]} for index in order])
        results = [{"index": index, "relevance_score": scores[index]} for index in order]
        return Wire(200, {"results": results})
