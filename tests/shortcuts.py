"""Work that is the same in hundreds of tests, and that none of them is about, is done once or not at all."""

import json
import sys
from functools import cache

from summkit.config.experiment_files import bundled_experiments


def take_shortcuts(patch):
    """Libraries that no collected test has imported are left alone, so that a light test stays light."""
    _evaluate_bundled_experiments_once(patch)
    if (torch := sys.modules.get("torch")) and not (torch.cuda.device_count() or torch.backends.mps.is_available()):
        # Training seeds every step. For each kind of device that is absent, torch would format and keep the stack.
        patch.setattr(torch, "manual_seed", lambda seed: torch.default_generator.manual_seed(int(seed)))


def _evaluate_bundled_experiments_once(patch):
    """Jsonnet takes a tenth of a second to start, so one call evaluates them all."""
    try:
        import _jsonnet
    except ImportError:  # The GPU tests run without it.
        return
    evaluate, bundled = _jsonnet.evaluate_snippet, [str(path) for path in bundled_experiments().values()]

    @cache
    def evaluated():
        fields = (f"{path}: import {path}" for path in map(json.dumps, bundled))
        return json.loads(evaluate("bundled", f"{{{', '.join(fields)}}}"))

    def remembering(name, text, **options):
        return json.dumps(evaluated()[name]) if name in bundled else evaluate(name, text, **options)

    patch.setattr(_jsonnet, "evaluate_snippet", remembering)
