"""A fast simulated OpenAI-compatible provider on loopback, for the demo, tests and benchmarks.

Routes: POST /v1/chat/completions and /v1/responses (plain or streamed), /v1/embeddings and
/v1/rerank, GET /v1/models, GET /stats, POST /reset.

"What is A + B?" in the last user message gets an Explanation/Answer/Confidence reply that
depends only on (seed, model, A, B). Offered the Python tool, it has the tool add them, and boxes
what comes back. Stumper's judge call is judged against its key. Any other request with a JSON
schema, or one that asks for "GRADE: ", is judged truthfully from the sum and the last
"Answer: <integer>" in the prompt.

In /stats, "completed" counts the calls a provider would bill: every 200, even a truncated one
or one whose client has gone. "repeated" counts those whose (model, messages) was billed before.
429s are immediate; 500s and drops come after the latency, and are not billed.
"""

from stumper.simulated.options import Options
from stumper.simulated.provider import Provider
from stumper.simulated.server import simulated_provider
from stumper.simulated.wire import Wire

__all__ = ["Options", "Provider", "Wire", "simulated_provider"]
