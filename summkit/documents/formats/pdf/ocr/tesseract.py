"""Running Tesseract on one picture, and saying how to install it."""

import io
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image, ImageOps

from summkit.runtime.errors import SummkitError, is_client
from summkit.text.languages.detection import likeliest

_MOST_SECONDS = 180
# With one threshold for the whole picture, in place of Sauvola's, the shaded part of a photographed page is lost.
_SETTINGS = ("thresholding_method=2", "tessedit_create_hocr=1", "tessedit_create_txt=1", "preserve_interword_spaces=1")
_END_OF_PAGE = "\n  </div>"  # In its answer, which has the plain text after that.
_GOOD, LEGIBLE = 75, 55  # Of Tesseract's confidence, which runs to 100.
_IN_PIECES = re.compile("[\u0e00-\u0eff\u3040-\ud7a3]")
_WORD = re.compile(r"[^\W\d_]{3}|[\u0900-\u0eff\u3040-\ud7a3]")
# Tesseract's names for its data, by the codes of languages, and by the scripts that it tells apart.
_DATA_OF_LANGUAGE = dict(
    pair.split(":")
    for pair in """af:afr ar:ara be:bel bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng es:spa et:est
    eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita ja:jpn kk:kaz ko:kor
    la:lat lt:lit lv:lav mk:mkd mr:mar ms:msa ne:nep nl:nld no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi
    sr:srp sv:swe sw:swa th:tha tl:fil tr:tur uk:ukr ur:urd vi:vie""".split()
)
_DATA_OF_SCRIPT = {
    script: names.split(",")
    for script, names in re.findall(
        r"(\w+):(\S+)",
        """Arabic:ara,fas,urd Bengali:ben Cyrillic:rus,ukr,bul,srp,bel,mkd,kaz Devanagari:hin,mar,nep Greek:ell
        Han:chi_sim,chi_tra,jpn Hangul:kor Hebrew:heb Hiragana:jpn Japanese:jpn Kannada:kan Katakana:jpn Korean:kor
        Malayalam:mal Tamil:tam Telugu:tel Thai:tha""",
    )
}
_NOT_LATIN = {name for names in _DATA_OF_SCRIPT.values() for name in names}
# By package manager: the command, the program's package, and that of a language's data.
_PACKAGES = {
    "apt-get": ("sudo apt-get install", "tesseract-ocr", "tesseract-ocr-{dashed}"),
    "dnf": ("sudo dnf install", "tesseract", "tesseract-langpack-{name}"),
    "pacman": ("sudo pacman -S", "tesseract tesseract-data-eng", "tesseract-data-{name}"),
    "zypper": ("sudo zypper install", "tesseract-ocr", "tesseract-ocr-traineddata-{name}"),
    "apk": ("apk add", "tesseract-ocr tesseract-ocr-data-eng", "tesseract-ocr-data-{name}"),
    "brew": ("brew install", "tesseract", "tesseract-lang"),
}


class ReadWord(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float


class ReadLine(NamedTuple):
    """A line, measured in pixels. `y` is its baseline's at `left`."""

    words: list[ReadWord]
    left: float
    y: float
    slope: float
    size: float


class Reading(NamedTuple):
    paragraphs: list[list[ReadLine]]
    size: tuple[int, int]
    data: str  # The language that it was read in.
    angle: int  # How far it was turned for that, clockwise.
    lacking: str = ""  # The language that it should have been read in.

    @property
    def words(self) -> list[ReadWord]:
        return [word for lines in self.paragraphs for line in lines for word in line.words]

    @property
    def has_text(self) -> bool:
        """Whether it has several sure words. The specks of a photo make only a few short ones."""
        found = ([word for line in lines for word in line.words] for lines in self.paragraphs)
        sure = [word.text for words in found if confidence(words) > LEGIBLE for word in words if word.confidence > 80]
        return sum(len(word) for word in sure if _WORD.search(word)) >= 10

    @property
    def merit(self) -> float:
        """Count the letters that are surely right, less those that are not."""
        return sum(len(word.text) * (word.confidence - LEGIBLE) for word in self.words)


def confidence(words: list[ReadWord]) -> float:
    return fmean([word.confidence for word in words], [len(word.text) for word in words]) if words else 0


class Tesseract:
    """The installed program. It has no `languages` if there is none."""

    def __init__(self) -> None:
        # Its installer for Windows leaves PATH alone.
        self.program = shutil.which("tesseract") or shutil.which(r"C:\Program Files\Tesseract-OCR\tesseract.exe")
        listed = self._run(["--list-langs"]).splitlines()[1:] if self.program else []
        self.languages = sorted(set(listed) - {"osd", "equ", "snum"}, key=lambda name: (name != "eng", name))

    def read(self, picture: Image.Image, like: Reading | None, is_print: bool) -> Reading:
        """Read a page, whichever way up it is and whatever its language. It is first taken to be `like` another.

        Unless it `is_print`, a picture in which that attempt finds no text gets no other.
        """
        data, first_angle = (like.data, like.angle) if like else (self.languages[0], 0)
        if sum(picture.histogram()[:110]) > 0.8 * picture.width * picture.height:  # Light letters on a dark ground.
            picture = ImageOps.invert(picture)
        best, lacking = self._read(picture, data, first_angle), ""
        if confidence(best.words) < _GOOD and (is_print or best.has_text):
            angles, names = self._orientation(picture)
            installed = [name for name in (data, *names) if name in names and name in self.languages]
            lacking = names[0] if names and not installed else ""
            other = installed[0] if installed else self.languages[0] if data in _NOT_LATIN else data
            for angle in angles:
                if (angle, other) != (first_angle, data) and confidence(best.words) < _GOOD:
                    best = max(best, self._read(picture, other, angle), key=lambda each: each.merit)
        code = likeliest(" ".join(word.text for word in best.words if word.confidence > LEGIBLE))
        if lacking and confidence(best.words) < _GOOD and not (code and confidence(best.words) > 65):
            return best._replace(paragraphs=[], lacking=lacking)
        if (other := _DATA_OF_LANGUAGE.get(code or "", best.data)) not in self.languages:
            return best._replace(lacking=other)
        return best if other == best.data else self._read(picture, other, best.angle)

    def _read(self, picture: Image.Image, data: str, angle: int) -> Reading:
        # English data helps with the Latin names in Cyrillic text. In other scripts it spoils more than it mends.
        names = f"{data}+eng" if data in _DATA_OF_SCRIPT["Cyrillic"] and "eng" in self.languages else data
        turned = picture.rotate(-angle, expand=True) if angle else picture
        settings = [part for each in _SETTINGS for part in ("-c", each)]
        markup, _, text = self._run(["stdin", "stdout", "-l", names, *settings], turned).partition(_END_OF_PAGE)
        try:
            page = ElementTree.fromstring(markup[markup.find("<div") :] + _END_OF_PAGE)
        except ElementTree.ParseError as error:
            raise SummkitError("Tesseract gave no answer that summkit can read.") from error
        paragraphs = page.iterfind(".//*[@class='ocr_par']")
        plain = {"".join(line.split()): line.split() for line in text.splitlines() if _IN_PIECES.search(line)}
        found = [[line for line in (_line(line, plain) for line in each) if line.words] for each in paragraphs]
        return Reading(list(filter(None, found)), turned.size, data, angle)

    def _orientation(self, picture: Image.Image) -> tuple[list[int], list[str]]:
        """Return the angles by which the page may need turning, and the languages of its script unless it is Latin."""
        try:
            answer = self._run(["stdin", "stdout", "--psm", "0"], picture)
        except SummkitError:  # The page has too few letters, or the data for this is not installed.
            answer = ""
        found = dict(re.findall(r"(.+): (\S+)", answer))
        angle, is_sure = int(found.get("Rotate", 0)), float(found.get("Orientation confidence", 0)) > 3
        angles = [(angle + step) % 360 for step in ((0,) if is_sure else (0, 180, 90, 270))]
        return angles, _DATA_OF_SCRIPT.get(found.get("Script", ""), [])

    def _run(self, arguments: list[str], picture: Image.Image | None = None) -> str:
        content = io.BytesIO()
        if picture:
            picture.save(content, "PPM")
        # Its own threads mostly wait for each other. Pages side by side use the cores better.
        environment, command = os.environ | {"OMP_THREAD_LIMIT": "1"}, [str(self.program), *arguments]
        try:
            done = subprocess.run(
                command, input=content.getbuffer(), capture_output=True, env=environment, timeout=_MOST_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise SummkitError(f"Tesseract took more than {_MOST_SECONDS} seconds.") from None
        except OSError as error:
            raise SummkitError(f"Tesseract could not be started ({error.strerror}).") from error
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split())[-200:]
            raise SummkitError(f"Tesseract failed ({cause or done.returncode}).")
        return done.stdout.decode(errors="replace")


def _line(element: ElementTree.Element, plain: dict[str, list[str]]) -> ReadLine:
    """Read a line of hOCR. One that doesn't run level is a stamp, or part of a page that lies on its side."""
    line = _properties(element)
    (left, top, _, bottom), (slope, offset) = line["bbox"], line.get("baseline", (1, 0))
    words = []
    for each in element:
        if text := "".join(each.itertext()).strip():
            word = _properties(each)
            words.append(ReadWord(text, word["bbox"][0], word["bbox"][2], word["x_wconf"][0] * (abs(slope) < 0.3)))
    if spaced := plain.get("".join(word.text for word in words)):
        words = list(_as_spaced(words, spaced))
    return ReadLine(words, left, bottom + offset, slope, max(line.get("x_size", [bottom - top])[0], 1))


def _as_spaced(pieces: list[ReadWord], words: list[str]) -> Iterator[ReadWord]:
    """Join the pieces into which hOCR cuts East Asian scripts. Only the plain text has the true spaces."""
    ends, length, parts = set(accumulate(map(len, words))), 0, []
    for piece in pieces:
        parts.append(piece)
        if (length := length + len(piece.text)) in ends:
            left, right = min(each.left for each in parts), max(each.right for each in parts)
            yield ReadWord("".join(each.text for each in parts), left, right, confidence(parts))
            parts = []


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    found = re.findall(r"(\w+)((?: -?[\d.]+)+)", element.attrib["title"])
    return {name: list(map(float, numbers.split())) for name, numbers in found}


def how_to_install(data: str = "") -> str:
    """Say how to add the program, or one language's data for it, on this system."""
    where = "whoever runs the server can run" if is_client() else "run"
    for manager, (command, program, language) in _PACKAGES.items():
        if (manager == "brew" and sys.platform == "darwin") or shutil.which(manager):
            package = language.format(name=data, dashed=data.replace("_", "-")) if data else program
            return f"To add it, {where}:\n  {command} {package}"
    if data:
        return f"It is {data}.traineddata at https://github.com/tesseract-ocr/tessdata_fast, for the folder tessdata."
    if sys.platform == "win32":
        return f"To add it, {where}:\n  winget install UB-Mannheim.TesseractOCR"
    return f"To add it, {where}:\n  conda install -c conda-forge tesseract"
