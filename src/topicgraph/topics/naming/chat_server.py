"""A language model behind an OpenAI-compatible address.

Not through the ``openai`` package, which posts a prompt again after a timeout, follows redirects,
and tells the server about this machine.
"""

import json
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from topicgraph.errors import TopicGraphError
from topicgraph.text.strings import one_line
from topicgraph.text.tokens.markup import strip_markup

# Not OPENAI_API_KEY, which would then go to whatever address is given.
KEY_VARIABLE = "TOPICGRAPH_API_KEY"
MAX_REPLY_BYTES = 2**20


@dataclass(frozen=True)
class ChatServer:
    """A namer that posts each prompt to ``address``, such as ``http://localhost:11434/v1``."""

    address: str
    model: str
    timeout: float = 60

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.address)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or "@" in parts.netloc:
            raise TopicGraphError(
                "A language model's address must look like http://localhost:11434/v1. "
                f"A key goes in the environment variable {KEY_VARIABLE}."
            )
        if not (_key().isascii() and _key().isprintable()):
            raise TopicGraphError(f"{KEY_VARIABLE} has a character that no key has. Set it again.")

    def __str__(self) -> str:
        return f"{self.model} at {urlsplit(self.address).netloc}"

    def __call__(self, prompt: str) -> str:
        """The reply. Raises ``OSError``, with the server's own words, if there is none."""
        # No temperature and no limit on tokens: some reasoning models refuse them.
        request = {"model": self.model, "messages": [{"role": "user", "content": prompt}]}
        status, body = self._post(request)
        if status != 200:
            raise OSError(f"HTTP {status}: {_complaint(body)}")
        try:
            return json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError):
            raise OSError(f"the answer is no chat completion: {_complaint(body)}") from None

    def _post(self, request: dict[str, Any]) -> tuple[int, str]:
        from urllib3.exceptions import HTTPError

        from topicgraph.topics.naming.connections import RETRIES, connection_to

        parts = urlsplit(self.address)
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        headers = {"User-Agent": "topicgraph"}
        if key := _key():
            headers["Authorization"] = f"Bearer {key}"
        try:
            with connection_to(self.address) as pool:
                response = pool.request(
                    "POST",
                    parts._replace(path=path).geturl(),
                    json=request,
                    headers=headers,
                    timeout=self.timeout,
                    retries=RETRIES,
                    redirect=False,  # The texts and the key go to the given address alone.
                    preload_content=False,
                )
                with response:
                    body = response.read(MAX_REPLY_BYTES).decode(errors="replace")
        except HTTPError as error:
            cause = getattr(error, "reason", None) or error
            raise OSError(f"no answer: {cause.__cause__ or cause}") from None
        if target := response.get_redirect_location():
            body = f"the server has moved to {target}"
        return response.status, body if body.strip() else response.reason or ""


def _complaint(body: str) -> str:
    """What a server says is wrong. Some repeat the key, which no message may show."""
    try:
        said = json.loads(body)
    except ValueError:
        said = strip_markup(body)
    if isinstance(said, list) and said:
        said = said[0]
    for name in ("error", "detail", "message"):
        if isinstance(said, dict) and said.get(name):
            said = said[name]
    return one_line(str(said).replace(_key(), "[key]") if _key() else str(said), 200)


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()
