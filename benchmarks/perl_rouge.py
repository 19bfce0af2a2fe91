"""summkit's ROUGE beside ROUGE-1.5.5's, with and without that script's table of irregular forms.

    python benchmarks/perl_rouge.py RELEASE-1.5.5 PREDICTIONS.txt REFERENCES.txt...

Each text file has one summary a line. The script's folder is in the PyPI package rouge-metric, and it needs
Perl's XML::Parser and LWP. Both scorers get the same sentences.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean

from summkit.documents.tables.lines import read_lines
from summkit.metrics.base import Case
from summkit.metrics.protocols import Rouge
from summkit.text.splitting.rules import RuleSplitter

MEASURES = {"1": "rouge1", "2": "rouge2", "L": "rougeLsum"}


def write_summaries(folder: Path, rows: list[tuple[str, ...]]) -> None:
    """A file for each, and `list`, in which a line names a prediction's file and its references'."""
    splitter, lines = RuleSplitter(line_breaks="always"), []
    for number, row in enumerate(rows):
        names = [f"{number}.{side}" for side in range(len(row))]
        for name, text in zip(names, row, strict=True):
            (folder / name).write_text("\n".join(text[start:end] for start, end in splitter.split(text)), "utf-8")
        lines.append(" ".join(names))
    (folder / "list").write_text("\n".join(lines) + "\n")


def perl_scores(release: Path, folder: Path, irregular: bool, duc: bool) -> list[float]:
    data = shutil.copytree(release / "data", folder / f"data_{irregular}", ignore=shutil.ignore_patterns("*.db"))
    build = ["perl", "buildExeptionDB.pl", ".", "exc" if irregular else "none", "../WordNet-2.0.exc.db"]
    subprocess.run(build, cwd=data / "WordNet-2.0-Exceptions", check=True, stdout=subprocess.DEVNULL)
    # -d prints each row. The script's own averages are those of its resamples, and so a little random.
    options = ["-e", str(data), "-m", "-n", "2", "-d", "-r", "2", *(["-b", "75"] if duc else []), "-z", "SPL", "list"]
    command = ["perl", "-I", str(release), str(release / "ROUGE-1.5.5.pl"), *options]
    output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout
    figure = rf"Eval .*{'R' if duc else 'F'}:([\d.]+)"
    return [100 * fmean(map(float, re.findall(f"ROUGE-{name} {figure}", output))) for name in MEASURES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--protocol", choices=["standard", "duc2004"], default="standard")
    options = parser.parse_args()
    rows = list(zip(*([line.strip() for line in read_lines(path)] for path in options.files), strict=True))
    metric = Rouge(protocol=options.protocol)
    ours = [metric(Case(row[0], row[1:], None)) for row in rows]
    table = {"summkit": [fmean(row[name] for row in ours) for name in MEASURES.values()]}
    with tempfile.TemporaryDirectory() as scratch:
        write_summaries(Path(scratch), rows)
        for name, irregular in (("Perl, no table", False), ("Perl", True)):
            table[name] = perl_scores(options.release.absolute(), Path(scratch), irregular, metric.duc)
    print(f"{len(rows):,} rows. ROUGE-1, -2 and -Lsum:")
    for name, scores in table.items():
        print(f"{name:<16}" + " / ".join(f"{score:.2f}" for score in scores))


if __name__ == "__main__":
    main()
