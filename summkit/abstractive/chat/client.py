"""Talking to an OpenAI-style server: the one that the user named, and no other."""

import os
import re
import threading
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from summkit.runtime.errors import SummkitError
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
_SHOWN_CHARACTERS = 300
_ADVICE = {
    401: f"Put its key in the environment variable {KEY_VARIABLE}.",
    403: f"Check that the key in {KEY_VARIABLE} may use this model.",
    404: "Check the model's name, and the URL: it usually ends in /v1.",
    429: "Wait, or lower model.concurrency.",
}


class ContextOverflowError(SummkitError):
    """The server can't read that much."""


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str | None
    usage: Usage | None
    refusal: str = ""
    """Why the server would not answer this message, though it answers others."""

    @property
    def is_cut(self) -> bool:
        return self.finish_reason in ("length", "content_filter")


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
        self._client = openai.OpenAI(
            base_url=self.endpoint,
            api_key=self._key or "none",  # The library wants one, and a local server doesn't.
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not _is_local(self.endpoint),
                event_hooks={"response": [_never_retry_too_large]},
            ),
        )
        self._turns = threading.BoundedSemaphore(concurrency)
        self._refused: set[str] = set()
        """The parameters that this model has refused, as OpenAI's reasoning models do."""

    def ask(self, messages: list[Any], max_tokens: int, temperature: float | None) -> Reply:
        import openai

        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options: dict[str, Any] = {limit: max_tokens}
        if temperature is not None and "temperature" not in self._refused:
            options["temperature"] = temperature
        try:
            with self._turns:
                completion = self._client.chat.completions.create(model=self.model, messages=messages, **options)
        except openai.APIStatusError as error:
            if str(error.code).startswith("unsupported_") and error.param in options.keys() - {"max_completion_tokens"}:
                self._refused.add(str(error.param))
                return self.ask(messages, max_tokens, temperature)
            failure = self._refusal(error)
            if (
                error.status_code not in (400, 422)
                or isinstance(failure, ContextOverflowError)
                or _HARMLESS in messages
            ):
                raise failure from None  # The library's own error may quote the key.
            said = self._said(error)
        except openai.APITimeoutError:
            raise self._failure(f"did not answer in {self._client.timeout} seconds. Raise model.timeout.") from None
        except openai.APIConnectionError as error:
            raise self._failure(f"can't be reached: {self._shown(error.__cause__ or error)}") from None
        except (openai.OpenAIError, ValueError):
            return self._reply(None)
        else:
            return self._reply(completion)
        # If this fails too, the fault is in the settings, and the job stops.
        usage = self.ask([*messages[:-1], _HARMLESS], max_tokens, temperature).usage
        return Reply("", None, usage, said)

    def _reply(self, completion: Any) -> Reply:
        if not isinstance(getattr(completion, "choices", None), list):
            said = getattr(completion, "error", None)
            raise self._failure(f"gave no chat completion. {self._shown(said) if said else _ADVICE[404]}")
        counts: list[Any] = [getattr(completion.usage, name, None) for name in vars(Usage())]
        usage = Usage(*counts) if all(isinstance(each, int) for each in counts) else None
        choice = next(iter(completion.choices), None)
        text = getattr(getattr(choice, "message", None), "content", None) or ""
        if isinstance(text, list):
            text = "".join(part.get("text") or "" for part in text if isinstance(part, dict))
        text = self._without_key(str(text)).encode(errors="replace").decode()
        reason = getattr(choice, "finish_reason", None)
        return Reply(text, reason, usage, "its content filter stopped the reply." * (reason == "content_filter"))

    def _refusal(self, error: Any) -> SummkitError:
        status, shown = error.status_code, self._said(error)
        if status == 413 or (_ABOVE_RATE in str(error.body) if status == 429 else _TOO_LONG.search(str(error.body))):
            return ContextOverflowError(f"The server at {self.endpoint} can't read even a short passage: {shown}")
        advice = "summkit follows no redirect, so name the final URL." if status < 400 else _ADVICE.get(status, "")
        return self._failure(f"answered {status}: {shown}\n{advice}".strip())

    def _said(self, error: Any) -> str:
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        return self._shown(said or error.response.reason_phrase)

    def _failure(self, what: str) -> SummkitError:
        return SummkitError(f"The server at {self.endpoint} {what}")

    def _shown(self, said: object) -> str:
        return " ".join(self._without_key(str(said)).split())[:_SHOWN_CHARACTERS]

    def _without_key(self, text: str) -> str:
        """Local servers are given keys such as "x", which are no secret and stand in any text."""
        return text.replace(self._key, "[the key]") if len(self._key) >= 8 else text


def _never_retry_too_large(response: Any) -> None:
    """No wait helps such a request. The library obeys this header."""
    if response.status_code == 429 and _ABOVE_RATE.encode() in response.read():
        response.headers["x-should-retry"] = "false"


def _is_local(endpoint: str) -> bool:
    """Then a proxy in the environment would only take the text elsewhere."""
    host = urlsplit(endpoint).hostname or ""
    return host in ("localhost", "::1", "0.0.0.0") or host.startswith("127.")


def _checked(endpoint: str) -> str:
    """What is wrong with it is said without it, since it may hold a secret."""
    example = "such as http://localhost:8080/v1"
    try:
        parts = urlsplit(endpoint.strip())
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not endpoint.strip().isprintable():
        raise SummkitError(f"--endpoint takes a URL that starts with http:// or https://, {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise SummkitError(
            f"--endpoint takes a URL with no password and no query, {example}. A key goes in {KEY_VARIABLE}."
        )
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")
