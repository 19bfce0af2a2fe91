"""The names of devices and precisions. Checking one loads no torch."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from summkit.runtime.errors import SummkitError

Precision = Literal["auto", "fp32", "bf16"]
"""The precisions at which a model can be trained."""
AnyPrecision = Literal[Precision, "int8"]


def _checked_device(name: str) -> str:
    device = name.lower().replace("gpu", "cuda")
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise ValueError(f"'{name}' is not a device: choose auto, cpu, cuda or cuda:N")
    return device


Device = Annotated[str, AfterValidator(_checked_device)]


def device_name(name: str) -> str:
    """Check a device that a user typed, and return its usual spelling."""
    try:
        return _checked_device(name)
    except ValueError as error:
        raise SummkitError(f"{error}.") from None


def check_precision(precision: str) -> None:
    if precision not in get_args(AnyPrecision):
        raise SummkitError(f"'{precision}' is not a precision: choose {', '.join(get_args(AnyPrecision))}.")
