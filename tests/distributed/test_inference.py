"""Handing documents to the workers, without a Ray."""

from queue import Queue

import cloudpickle
import pytest

from summkit.documents.example import Example
from summkit.runtime.errors import SummkitError
from summkit.training.distributed.inference import _drain, _Feed


@pytest.mark.parametrize("taken", [1, 3])
def test_a_retry_fails_and_never_goes_on_past_the_lost_chunks(taken):
    feed = _Feed((Example(id=str(number), document="A pump failed.") for number in range(130)), Queue(), ahead=4)
    feed.run()
    first = _drain(None, feed.queue)
    chunks = [cloudpickle.loads(next(first)["chunk"][0]) for _ in range(taken)]
    assert [each.id for each in chunks[0]] == list(map(str, range(64)))
    with pytest.raises(SummkitError, match="died"):
        next(_drain(None, feed.queue))
