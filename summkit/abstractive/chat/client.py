"""Talking to an OpenAI-style server: the one that the user named, and no other."""

import os
import re
import threading
from typing import Any
from urllib.parse import urlsplit

from summkit.abstractive.chat.replies import Completion
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.packages import naming_missing_packages
from summkit.summarizer.summary import Usage

KEY_VARIABLE = "OPENAI_API_KEY"

_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum context|(?:prompt|input|request) (?:is )?too (?:long|large)"
    r"|too many (?:input )?tokens|max_model_len|`inputs` tokens|input token count"
    r"|max_(?:completion_)?tokens\W+(?:is too large|must be (?:less|at most|<=)|\d+ > \d+|exceeds)",
    re.IGNORECASE,
)
_ABOVE_RATE = "Request too large"
"""OpenAI's 429 for one request that has more tokens than are allowed in a minute."""
_HARMLESS = {"role": "user", "content": "Reply with one word: yes."}
_ADVICE = {
    401: f"Put its key in the environment variable {KEY_VARIABLE}.",
    403: f"Check that the key in {KEY_VARIABLE} may use this model.",
    404: "Check the model's name, and the URL: it usually ends in /v1.",
    429: "Wait, or lower model.concurrency.",
}


class ContextOverflowError(SummkitError):
    """The server can't read that much."""


class Client:
    """The library retries 408, 409, 429, 5xx, timeouts and lost connections, and waits as long as it is told to."""

    def __init__(self, model: str, endpoint: str, concurrency: int, timeout: float, retries: int) -> None:
        with naming_missing_packages("A model on a server"):
            import openai
        self.model = model
        self.endpoint = _checked(endpoint)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SummkitError(f"{KEY_VARIABLE} has characters that no key has. Copy it again.")
        host = urlsplit(self.endpoint).hostname or ""
        is_local = host in ("localhost", "::1", "0.0.0.0") or host.startswith("127.")
        self._client = openai.OpenAI(
            base_url=self.endpoint,
            api_key=self._key or "none",  # The library wants one, and a local server doesn't.
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not is_local,  # A proxy would only take the text elsewhere.
                event_hooks={"response": [_never_retry_too_large]},
            ),
        )
        self._turns = threading.BoundedSemaphore(concurrency)
        self._refused: set[str] = set()  # The parameters that it has refused, as OpenAI's reasoning models do.

    def ask(self, messages: list[Any], max_tokens: int, temperature: float | None) -> Completion:
        import openai

        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options: dict[str, Any] = {limit: max_tokens}
        if temperature is not None and "temperature" not in self._refused:
            options["temperature"] = temperature
        try:
            with self._turns:
                completion = self._client.chat.completions.create(model=self.model, messages=messages, **options)
        except openai.APIStatusError as error:
            refusal = error  # It may quote the key, so it is handled below, where no traceback can show it.
        except openai.APITimeoutError:
            raise self._failure(f"did not answer in {self._client.timeout} seconds. Raise model.timeout.") from None
        except openai.APIConnectionError as error:
            raise self._failure(f"can't be reached: {self._shown(error.__cause__ or error)}") from None
        except (openai.OpenAIError, ValueError):
            return self._read(None)
        else:
            return self._read(completion)
        if str(refusal.code).startswith("unsupported_") and refusal.param in options.keys() - {"max_completion_tokens"}:
            self._refused.add(str(refusal.param))
            return self.ask(messages, max_tokens, temperature)
        return self._after_refusal(refusal, messages, max_tokens, temperature)

    def _after_refusal(self, error: Any, messages: list[Any], max_tokens: int, temperature: float | None) -> Completion:
        """Raise the cause, unless only this document was refused."""
        status, body = error.status_code, error.body
        said = body.get("message", body) if isinstance(body, dict) else body
        said = self._shown(said or error.response.reason_phrase)
        if status == 413 or (_ABOVE_RATE in str(body) if status == 429 else _TOO_LONG.search(str(body))):
            raise self._failure(f"can't read even a short passage: {said}", ContextOverflowError)
        if status not in (400, 422) or _HARMLESS in messages:
            advice = "summkit follows no redirect, so name the final URL." if status < 400 else _ADVICE.get(status, "")
            raise self._failure(f"answered {status}: {said}\n{advice}".strip())
        # If this fails too, the fault is in the settings, and the job stops.
        return Completion("", None, self.ask([*messages[:-1], _HARMLESS], max_tokens, temperature).usage, said)

    def _read(self, completion: Any) -> Completion:
        if not isinstance(getattr(completion, "choices", None), list):
            said = getattr(completion, "error", None)
            raise self._failure(f"gave no chat completion. {self._shown(said) if said else _ADVICE[404]}") from None
        counts: list[Any] = [getattr(completion.usage, name, None) for name in vars(Usage())]
        usage = Usage(*counts) if all(isinstance(each, int) for each in counts) else None
        choice = next(iter(completion.choices), None)
        text = getattr(getattr(choice, "message", None), "content", None) or ""
        if isinstance(text, list):
            text = "".join(part.get("text") or "" for part in text if isinstance(part, dict))
        text = self._without_key(str(text)).encode(errors="replace").decode()
        reason = getattr(choice, "finish_reason", None)
        return Completion(text, reason, usage, "its content filter stopped the reply." * (reason == "content_filter"))

    def _failure(self, what: str, kind: type[SummkitError] = SummkitError) -> SummkitError:
        return kind(f"The server at {self.endpoint} {what}")

    def _shown(self, said: object) -> str:
        return " ".join(self._without_key(str(said)).split())[:300]

    def _without_key(self, text: str) -> str:
        """Hide the key, unless it is as short as the "x" that local servers are given, which stands in any text."""
        return text.replace(self._key, "[the key]") if len(self._key) >= 8 else text


def _never_retry_too_large(response: Any) -> None:
    """Tell the library not to retry a request that no wait would help."""
    if response.status_code == 429 and _ABOVE_RATE.encode() in response.read():
        response.headers["x-should-retry"] = "false"


def _checked(endpoint: str) -> str:
    """Return the base URL. No message quotes it, since it may hold a secret."""
    wanted = f"{option('endpoint')} takes a URL such as http://localhost:8080/v1"
    try:
        parts = urlsplit(endpoint.strip())
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not endpoint.strip().isprintable():
        raise SummkitError(f"{wanted}, which starts with http:// or https://.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SummkitError(f"{wanted}, with no password and no query. A key goes in {KEY_VARIABLE}.")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")
