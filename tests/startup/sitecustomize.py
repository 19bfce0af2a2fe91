"""Every Python process that the tests start runs this first. Importing torch is a fifth quicker with it."""

import gc

gc.set_threshold(100_000)
