"""How many of a file's words summkit reads, measured against an independent reader.

    python -m benchmarks.fidelity FOLDER_OR_FILE ... [--cache FOLDER] [--only .pdf ...] [--examples N]

A PDF's reference is poppler's `pdftotext`. An Office or OpenDocument file's is what LibreOffice prints, so it has
footers, list numbers and tracked deletions too. A web page's or an EPUB's is all its text in LibreOffice, menus too.
"kept" is the share of the reference's words that summkit has, and "extra" the share of summkit's words that the
reference lacks. Each occurrence of a word counts, and their order does not.

It exits with 1 if a file keeps under 95%, or is refused though its reference has words.
LibreOffice may follow a file's links, so run this without a network if the files are not your own.
"""

import argparse
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import regex

import summkit
from summkit.runtime import console

LEAST_KEPT = 0.95
_OFFICE = (".docx", ".docm", ".dotx", ".dotm", ".odt", ".ott", ".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm")
_PAGES = (".html", ".htm", ".xhtml")
_BATCH, _SECONDS_A_BATCH = 20, 240
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# In a script without spaces, each letter is a word. The second group is a line's end that may divide a word.
_WORD = regex.compile(rf"(?V1)([\p{{L}}&&{_UNSPACED}]|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|\d+)([-‐]? ?\n(?=\w))?")
_NO_PART_OF_A_WORD = regex.compile(r"[\p{Cf}\p{Variation_Selector}ـ]|(?<=\p{L})[-‐](?=\p{L})")
_BACKWARDS_LAM_ALEF = regex.compile(r"(?<=.)([اأإآ])(ل)")  # poppler reverses the letters of this ligature.
_MOST_PIECES = 8  # A narrow cell breaks a word several times.


def words_of(text: str) -> list[tuple[str, str]]:
    """Return each word with the line end after it, without case, ligatures and inner hyphens."""
    return _WORD.findall(_NO_PART_OF_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold()))


def compare(reference: str, ours: str) -> tuple[int, Counter[str], Counter[str]]:
    """Return the number of shared words, those that we miss, and those that only we have.

    Only the reference's line ends may divide a word. One that summkit splits, or glues to the next, is missing.
    """
    theirs, extra = words_of(reference), Counter(word for word, _ in words_of(ours))
    shared, missing, start = 0, Counter[str](), 0
    while start < len(theirs):
        joined = [theirs[start][0]]
        while theirs[start + len(joined) - 1][1] and start + len(joined) < len(theirs) and len(joined) < _MOST_PIECES:
            joined.append(joined[-1] + theirs[start + len(joined)][0])
        joined = [each if extra[each] else _BACKWARDS_LAM_ALEF.sub(r"\2\1", each) for each in joined]
        word = next((each for each in reversed(joined) if extra[each]), joined[0])
        if extra[word]:
            shared, extra[word] = shared + 1, extra[word] - 1
        else:
            missing[theirs[start][0]] += 1
        start += joined.index(word) + 1
    return shared, missing, +extra


def pdf_text(path: Path) -> str | None:
    done = subprocess.run(["pdftotext", "-enc", "UTF-8", path.absolute(), "-"], capture_output=True)
    return None if done.returncode else done.stdout.decode(errors="replace")


def libreoffice_texts(contents: list[bytes], suffix: str, scratch: Path) -> list[str | None]:
    """Read files of one kind in one process. Its own text export has no frames, notes or slides, hence the PDF."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    files = [folder / f"{number}{suffix}" for number in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content)
    page = suffix in _PAGES
    how = ["txt:Text (encoded):UTF8", "--infilter=HTML (StarWriter)"] if page else ["pdf"]
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", *how, "--outdir", str(folder), *map(str, files)]
    office = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        office.wait(_SECONDS_A_BATCH)
    except subprocess.TimeoutExpired:
        pass
    finally:
        with suppress(ProcessLookupError):
            os.killpg(office.pid, signal.SIGKILL)
    texts: list[str | None] = []
    for file, content in zip(files, contents, strict=True):
        if (made := file.with_suffix(".txt" if page else ".pdf")).exists():
            texts.append(made.read_text("utf-8-sig", "replace") if page else pdf_text(made))
        else:  # Another file may have ended the batch.
            texts.append(libreoffice_texts([content], suffix, scratch)[0] if len(files) > 1 else None)
    return texts


def book_text(path: Path, scratch: Path) -> str | None:
    """LibreOffice opens no EPUB, but it opens the pages in one."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as book:
        pages = [book.read(name) for name in book.namelist() if name.lower().endswith(_PAGES)]
    # These are UTF-8 without saying so in HTML's way.
    texts = libreoffice_texts([b"\xef\xbb\xbf" + page for page in pages], ".html", scratch) if pages else [None]
    return None if None in texts else "\n\n".join(filter(None, texts))


def references(paths: list[Path], cache: Path, scratch: Path) -> dict[Path, str]:
    """Return the text of each file that an independent reader opens. The cache has them by the files' contents."""
    cache.mkdir(parents=True, exist_ok=True)
    kept = {path: cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:24]}.txt" for path in paths}
    new = [path for path in paths if not (kept[path].exists() or kept[path].with_suffix(".unread").exists())]
    for suffix in (".pdf", ".epub", *_OFFICE, *_PAGES):
        same = [path for path in new if path.suffix.lower() == suffix]
        if same and not shutil.which(program := "pdftotext" if suffix == ".pdf" else "soffice"):
            sys.exit(f"{suffix} files need {program}. In Debian: apt install libreoffice poppler-utils")
        for batch in (same[start : start + _BATCH] for start in range(0, len(same), _BATCH)):
            if suffix in (".pdf", ".epub"):
                texts = [pdf_text(path) if suffix == ".pdf" else book_text(path, scratch) for path in batch]
            else:
                texts = libreoffice_texts([path.read_bytes() for path in batch], suffix, scratch)
            for path, text in zip(batch, texts, strict=True):
                kept[path].with_suffix(".unread" if text is None else ".txt").write_text(text or "", "utf-8")
    return {path: file.read_text("utf-8") for path, file in kept.items() if file.exists()}


def report(paths: list[Path], texts: dict[Path, str], examples: int) -> bool:
    """Print a line for each file and the totals, and tell whether every file keeps enough."""
    refused, unchecked, shares, totals = {}, [], [], Counter[str]()
    print(f"{'kept':>7}{'extra':>7}{'words':>8}  file")
    for path in paths:
        try:
            with console.collected_warnings() as warnings:
                ours = summkit.read(path).text
        except summkit.SummkitError as error:
            refused[path] = str(error)
            continue
        if path not in texts:
            unchecked.append(path)
            continue
        shared, missing, extra = compare(texts[path], ours)
        words = shared + missing.total()
        shares += [shared / words] if words else []
        totals.update(shared=shared, words=words)
        kept = f"{shared / words:.1%}" if words else "-"
        print(f"{kept:>7}{extra.total() / (shared + extra.total() or 1):7.1%}{words:8}  {path}")
        for label, found, whole in (("missing", missing, words), ("extra", extra, shared + extra.total())):
            if found.total() > (0.01 if label == "missing" else 1 - LEAST_KEPT) * whole and examples:
                print(f"{label:>22}: " + ", ".join(f"{word} ({n})" for word, n in found.most_common(examples)))
        for warning in warnings:
            print(f"{'warning':>22}: {warning}")
    lost = [path for path in refused if words_of(texts.get(path, ""))]
    print(f"\n{len(unchecked)} file(s) have no independent reader, or it can't open them.", *unchecked, sep="\n  ")
    print(f"{len(refused)} file(s) are refused, and the reference has words for {len(lost)} of them.")
    for path, why in refused.items():
        print(f"  ({len(words_of(texts.get(path, '')))} words) {why}")
    under = sum(share < LEAST_KEPT for share in shares)
    print(f"Of {len(shares)} file(s) with words, {under} keep under {LEAST_KEPT:.0%}.", end=" ")
    print(f"In all, {totals['shared']:,} of {totals['words']:,} words are kept.")
    return not (under or lost)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="keep the reference texts here")
    parser.add_argument("--only", nargs="+", metavar="SUFFIX", help="read only such files")
    parser.add_argument("--examples", type=int, default=8, help="how many missing words to show for a file")
    options = parser.parse_args()
    found = (file for path in options.paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    paths = [file for file in found if file.is_file() and file.name.lower().endswith(tuple(options.only or [""]))]
    if not paths:
        parser.error("there are no such files")
    with tempfile.TemporaryDirectory() as scratch:
        texts = references(paths, options.cache or Path(scratch, "texts"), Path(scratch))
    sys.exit(not report(paths, texts, options.examples))


if __name__ == "__main__":
    main()
