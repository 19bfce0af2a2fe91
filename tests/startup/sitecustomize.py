"""Every Python process that the tests start runs this first."""

import atexit
import gc
import os

gc.set_threshold(100_000)  # Importing torch is a fifth quicker with it.
atexit.register(gc.freeze)  # Python would go through all of its objects again as it ends.

if "SUMMKIT_TEST_FORK_SERVER" in os.environ:
    import fork_server

    fork_server.hand_over()
