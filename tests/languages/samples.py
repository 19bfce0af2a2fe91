"""Model-written news in nineteen languages, by a writer who had not seen the rules. No native speaker has read it."""

import json
from pathlib import Path

CASES = Path(__file__).with_name("cases")
SAMPLES = json.loads(Path(__file__).with_name("samples.json").read_text(encoding="utf-8"))
OTHERS = ["el", "he", "km", "pl"]
COVERED = sorted(SAMPLES.keys() - OTHERS)


def article(code):
    return ("" if code in ("zh", "ja") else " ").join(SAMPLES[code]["sentences"])
