"""Building any encoder that transformers has from its stored config, and giving it its weights."""

import inspect
from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch_weights, first_line, restore_config


def empty_encoder(name: str, stored: Mapping[str, Any]) -> Any:
    """Build the network of a checkpoint's config, with random weights. Of an encoder-decoder, that is the encoder."""
    import transformers

    config = restore_config(stored, undeclared=True)
    try:
        kind = transformers.MODEL_MAPPING[type(config)]
        return _encoder_of(transformers.AutoModel.from_config(config, trust_remote_code=False, **_no_pooler(kind)))
    except Exception as error:  # Each family fails in its own way.
        raise SummkitError(f"'{name}' can't be built as an encoder: {first_line(error)}") from error


def load_weights(network: Any, name: str) -> None:
    """Give the network the checkpoint's weights, and make sure that it then computes what the checkpoint does."""
    import transformers
    from transformers.utils import logging

    level = logging.get_verbosity()
    logging.set_verbosity_error()  # It would list the weights of the checkpoint's head, which no encoder needs.
    try:
        whole, report = fetch_weights(
            transformers.AutoModel, name, dtype=torch.float32, output_loading_info=True, **_no_pooler(type(network))
        )
    finally:
        logging.set_verbosity(level)
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))):
        raise SummkitError(f"'{name}' lacks {len(missing)} of its encoder's weights, such as {missing[0]}.")
    original, ids, was_training = _encoder_of(whole), torch.arange(4, 20)[None], network.training
    try:
        network.load_state_dict(original.state_dict())
        with torch.no_grad():
            states = [
                each.eval()(input_ids=ids, attention_mask=torch.ones_like(ids))[0] for each in (network, original)
            ]
        torch.testing.assert_close(*states, rtol=1e-3, atol=1e-3)
        torch.testing.assert_close(states[0].shape, (*ids.shape, network.config.hidden_size))
    except Exception as error:  # As above.
        raise SummkitError(f"'{name}' can't be used as an encoder of text: {first_line(error)}") from error
    network.train(was_training)


def layers_of(network: Any, name: str) -> nn.ModuleList:
    """Return the encoder's stack of layers, the lowest first."""
    count = getattr(network.config, "num_hidden_layers", None)
    for module in network.modules():
        if isinstance(module, nn.ModuleList) and len(module) == count:
            return module
    raise SummkitError(f"'{name}' has no separate layers, so set model.sentence_encoder.trained_layers to null.")


def choose_attention(network: Any) -> None:
    """Use plain attention on a CPU in bf16, where torch's fused kernel takes twice as long, and else the usual kind."""
    plain = network.device.type == "cpu" and torch.is_autocast_enabled("cpu")
    if plain != getattr(network, "attends_plainly", False):
        network.set_attn_implementation("eager" if plain else network.get_correct_attn_implementation(None))
        network.attends_plainly = plain


def _encoder_of(network: Any) -> Any:
    return network.get_encoder() if network.config.is_encoder_decoder else network


def _no_pooler(kind: Any) -> dict[str, bool]:
    takes_option = isinstance(kind, type) and "add_pooling_layer" in inspect.signature(kind).parameters
    return {"add_pooling_layer": False} if takes_option else {}
