"""An instruction-tuned checkpoint that runs in this process."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any

import jinja2
import torch
from pydantic import Field

from summkit.abstractive.chat.base import TOKEN_LIMIT, Chat
from summkit.abstractive.chat.replies import THINK_END, THINK_START, Completion
from summkit.config import Count
from summkit.runtime.devices.collating import padded_batches
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.devices.linear import replace_linear_layers
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch_auto_tokenizer, fetch_weights
from summkit.runtime.locks import networks
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.summary import Usage
from summkit.summarizer.writing.planning import Draft, Job
from summkit.summarizer.writing.writer import Advance

_PLACEHOLDER = "\ue000message\ue000"
_REASONING_TOKENS = 4096
# The families whose code never looks into a linear layer, so that a faster one can stand in.
_PLAIN_FAMILIES = ("llama", "mistral", "qwen2", "qwen3")


@Summarizer.register("chat_checkpoint")
class LocalChat(Chat):
    """A Hugging Face checkpoint with a chat template. It decodes greedily."""

    honours = frozenset({"focus", "sources"})
    window = 16

    def __init__(
        self,
        name: str,
        settings: Mapping[str, Any],
        hardware: Hardware,
        *,
        max_source_tokens: Annotated[int, Field(ge=8)] = 4096,  # Many can read far more, but slowly.
        batch_tokens: Count = 8192,
        **common: Any,
    ) -> None:
        import transformers

        super().__init__(name, str(hardware.device), **common)
        self.hardware = hardware
        self.batch_tokens = batch_tokens
        family = settings["model_type"]
        refusal = f"'{name}' is a model of type {family!r}: not an encoder-decoder, and not a chat model"
        if transformers.CONFIG_MAPPING[family] not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            raise SummkitError(f"{refusal}.")
        try:
            self.tokenizer = fetch_auto_tokenizer(name)
        except SummkitError as error:
            raise SummkitError(f"{refusal} that can be loaded. {error}") from error
        if not self.tokenizer.chat_template:
            raise SummkitError(f"{refusal}, as it has no chat template. Look for its instruction-tuned version.")
        own = settings.get("text_config") or settings
        self.positions: int = own.get("max_position_embeddings") or own.get("n_positions") or 2 * max_source_tokens
        self._room = min(max_source_tokens, self.positions)
        self._before, self._after = self._template_ids(self.system)
        added = self.tokenizer.added_tokens_decoder.items()
        self._unshown = {id for id, token in added if token.special and token.content not in (THINK_START, THINK_END)}
        self._reasons = self._opens_thoughts = self.tokenizer.decode(self._after).rstrip().endswith(THINK_START)
        if hardware.int8 and family not in _PLAIN_FAMILIES:
            raise SummkitError(f"Of chat models, the precision int8 is only for {', '.join(_PLAIN_FAMILIES)} ones.")
        dtype = "bfloat16" if hardware.bf16 else "float32"
        self.network = fetch_weights(transformers.AutoModelForCausalLM, name, dtype=dtype).to(hardware.device).eval()
        if family in _PLAIN_FAMILIES:
            replace_linear_layers(self.network, hardware)

    def _template_ids(self, system: str) -> list[list[int]]:
        """Return the template's tokens before and after the user's message. Only they may be special ones."""
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        messages = [{"role": "system", "content": system}] if system else []
        try:
            text = self.tokenizer.apply_chat_template([*messages, {"role": "user", "content": _PLACEHOLDER}], **options)
        except jinja2.TemplateError:  # Some, such as Gemma's, have no system's turn.
            messages = [{"role": "user", "content": f"{system}\n\n{_PLACEHOLDER}"}]
            text = self.tokenizer.apply_chat_template(messages, **options)
        before, _, after = text.partition(_PLACEHOLDER)
        return [self.tokenizer.encode(part, add_special_tokens=False) for part in (before, after)]

    def _ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)

    def _count(self, text: str) -> int:
        return len(self._ids(f" {text}"))

    def _reply_tokens(self, job: Job, length: Length) -> int:
        return self._with_reasoning(super()._reply_tokens(job, length))

    def _with_reasoning(self, tokens: int) -> int:
        return self.max_tokens or min(tokens + _REASONING_TOKENS * self._reasons, self.positions // 2)

    def ask(self, system: str, messages: Iterable[str], max_tokens: int) -> Iterator[Completion | None]:
        before, after = self._template_ids(system)
        for ids in map(self._ids, messages):
            prompt, tokens, reply = [*before, *ids, *after], 0, None
            while tokens < self._with_reasoning(max_tokens):  # A first reply may show that the model reasons.
                tokens = self._with_reasoning(max_tokens)
                fits = len(ids) <= self._room and len(prompt) + tokens <= self.positions
                reply = self._replies([prompt], [tokens])[0] if fits else None
            yield reply

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        reasoned = self._reasons
        questions = [self._question(job, length, self._room_for(job, length)) for job in jobs]
        prompts = [[*self._before, *self._ids(each.message), *self._after] for each in questions]
        drafts: dict[int, Draft] = {}
        sizes = [len(ids) + each.max_tokens for ids, each in zip(prompts, questions, strict=True)]
        for group in padded_batches(sizes, self.batch_tokens):
            replies = self._replies([prompts[n] for n in group], [questions[n].max_tokens for n in group])
            for n, reply in zip(group, replies, strict=True):
                drafts[n] = self._draft(questions[n], reply.text, TOKEN_LIMIT if reply.is_cut else None, reply.usage)
            if self._reasons and not (reasoned or self.max_tokens):  # Only now has it shown that it needs more tokens.
                return self.write_drafts(jobs, length, advance)
            advance(len(group))
        return [drafts[index] for index in range(len(jobs))]

    def _room_for(self, job: Job, length: Length) -> int:
        told = len(self._before) + len(self._after) + self._count(self._instructions(job, length))
        left = self.positions - told - self._reply_tokens(job, length) - 32  # For the tags, and to spare.
        if left < 8:
            raise SummkitError(
                f"{self.name} has {self.positions:,} positions, and the prompt and the reply leave none for the "
                "document. Shorten model.system or model.prompt, or lower model.max_tokens."
            )
        return min(self._room, left)

    @networks
    @torch.inference_mode()
    def _replies(self, prompts: Sequence[list[int]], limits: Sequence[int]) -> list[Completion]:
        longest, most = max(map(len, prompts)), max(limits)
        if longest + most > self.positions and len(prompts) > 1:
            return [self._replies([ids], [limit])[0] for ids, limit in zip(prompts, limits, strict=True)]
        config = copy.deepcopy(self.network.generation_config)
        stated = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
        ends = [each for each in dict.fromkeys([*stated, self.tokenizer.eos_token_id]) if each is not None]
        config.do_sample, config.temperature, config.top_p, config.top_k = False, None, None, None
        config.eos_token_id, config.pad_token_id, config.max_new_tokens, config.max_length = ends, ends[0], most, None
        device = self.hardware.device
        ids = torch.tensor([[ends[0]] * (longest - len(each)) + each for each in prompts], device=device)
        mask = torch.tensor([[0] * (longest - len(each)) + [1] * len(each) for each in prompts], device=device)
        written = self.network.generate(input_ids=ids, attention_mask=mask, generation_config=config)[:, longest:]
        replies = []
        for prompt, limit, row in zip(prompts, limits, written.tolist(), strict=True):
            reply = row[:limit]
            end = next((place for place, token in enumerate(reply) if token in ends), None)
            usage = Usage(len(prompt), len(reply) if end is None else end + 1)
            text = self.tokenizer.decode([token for token in reply[:end] if token not in self._unshown])
            if end is None and (self._opens_thoughts or THINK_START in text):
                text, self._reasons = THINK_START * self._opens_thoughts + text, True
            replies.append(Completion(text, "length" if end is None else "stop", usage))
        return replies
