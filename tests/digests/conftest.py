from tests.chat.conftest import server
from tests.faithfulness.conftest import judged

__all__ = ["judged", "server"]
