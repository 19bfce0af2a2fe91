import re
import subprocess
import sys
from pathlib import Path

import pytest

import summkit
from summkit.text import Language
from summkit.text.languages.base import language_of
from tests.compatibility.storing import STORED
from tests.helpers import DOC, parse_rows, summary_of
from tests.languages.samples import CASES, COVERED, OTHERS, SAMPLES, article


def test_a_mixed_folder_is_read_document_by_document(cli):
    Path("news").mkdir()
    for code in SAMPLES:
        Path(f"news/{code}.txt").write_text(article(code), encoding="utf-8")
    Path("news/en.txt").write_text(DOC)
    rows = {Path(row["id"]).stem: row for row in parse_rows(cli("summarize", "news", "--format", "jsonl").out)}
    assert {code: row.get("language", "en") for code, row in rows.items()} == {code: code for code in [*SAMPLES, "en"]}
    assert sorted(code for code, row in rows.items() if row["warnings"]) == OTHERS
    assert "no rules of its own for Polish" in rows["pl"]["warnings"][0]
    assert {len(row["sentences"]) for row in rows.values()} == {3}


def test_words_are_real_words_without_spaces(cli):
    # 市/议会/周二/批准/了/新建/防洪/堤/的/计划 is ten, and no other sentence is under five.
    assert summary_of(cli, CASES / "zh.txt", "--words", 15)["summary"].count("。") == 1
    cut = summary_of(cli, CASES / "zh.txt", "--words", 4, "-m", "lead")
    assert (cut["summary"], cut["warnings"]) == (
        "市议会周二批准",
        ["No sentence fits in 4 words, so the best one was cut from 10."],
    )


@pytest.mark.parametrize("code", ["zh", "ja", "th", "km"])
@pytest.mark.parametrize("method", ["coverage", "lexrank", "lead"])
def test_a_length_is_a_part_of_the_text(code, method):
    text, summarizer = article(code), summkit.load(method)
    assert 0.2 < len(summarizer.summarize(text, ratio=0.5).text) / len(text) < 0.6
    assert 30 < len(summarizer.summarize(text, words=40).text) < 40 * 6


def test_chinese_beside_english_is_counted_too():
    text = " ".join([DOC] * 2 + ["The council met again on Tuesday to talk about the new flood wall."] * 6) + article(
        "zh"
    )
    summary = summkit.load().summarize(text, words=20)
    assert set(summary.language.split("+")) <= {"en", "zh"} and len(re.findall("[一-鿿]", summary.text)) <= 40


@pytest.mark.parametrize("code", SAMPLES)
def test_a_focus_finds_a_word_in_another_form(code):
    sample = SAMPLES[code]
    summary = summkit.load().summarize(article(code), sentences=1, focus=sample["focus"])
    assert summary.text == sample["sentences"][sample["about"]]


@pytest.mark.parametrize("code", COVERED)
def test_function_words_name_no_topic_and_forms_share_a_stem(code):
    language, sample = language_of(code), SAMPLES[code]
    named = [
        word for each in sample["function_words"] for word in language.tokens(each) if language.is_content_word(word)
    ]
    assert named == (["میں"] if code == "ur" else [])  # The published list has it misspelled.
    assert len({language.stem(language.tokens(form)[-1]) for form in sample["forms"] or ["a"]}) == 1


def test_vowel_signs_stay_in_their_words_and_capitals_are_the_languages():
    assert language_of("hi").tokens("बाँध टूटा।") == ["बाँध", "टूटा", "।"]
    assert language_of("tr").tokens("IRMAK İzmir'de") == ["ırmak", "izmir"]
    assert language_of("ar").tokens("الْجِسْرُ") == ["الجسر"]
    assert language_of("th").tokens("น้ำท่วม") == ["น้ำ", "ท่วม"]


@pytest.mark.parametrize("typed", ["de", "DE", "de-CH", "de_DE.UTF-8", "deu", "German"])
def test_a_language_may_be_named_as_people_do(typed):
    assert summkit.load().summarize("Ja. Nein.", language=typed).language == "de"


def test_an_unknown_language_is_refused_and_a_named_one_is_obeyed(cli):
    assert "'jp' is no language" in cli("summarize", CASES / "zh.txt", "--language", "jp", fails=True).err
    as_english = summary_of(cli, CASES / "de.txt", "--language", "en", "-m", "lead", "--sentences", 1)
    assert as_english["summary"].endswith("am 3.") and "language" not in as_english


@pytest.mark.parametrize(
    "text", ["Jess is 5 minutes late.", "Malaysian Prime Minister Mahathir Mohamad: from fame to shame.", "1 2 3", DOC]
)
def test_short_english_stays_english(text):
    summary = summkit.load().summarize(text)
    assert (summary.language, summary.warnings) == (None, [])


def test_a_model_of_format_1_keeps_its_rules_and_says_so():
    first, text = summkit.load(STORED / "1/run"), (CASES / "hi.txt").read_text(encoding="utf-8")
    summary = first.summarize(text, sentences=1)
    assert (summary.text, summary.warnings[0][-18:]) == (text.strip(), "add language='hi'.")
    assert first.summarize(text, sentences=1, language="auto").text.count("।") == 1


def test_a_plugin_brings_a_language(cli):
    Path("bars.py").write_text(
        "import re\nfrom summkit.text import Language\n\n@Language.register('qaa')\nclass Bars(Language):\n"
        "    def sentence_ends(self, passage):\n        return [each.end() for each in re.finditer('/', passage)]\n"
        "    def word_ends(self, text):\n        return [each.end() for each in re.finditer('[a-z]+', text)]\n"
    )
    Path("text.txt").write_text("ab-cd-ef/gh-ij/kl-mn-op")
    try:
        row = summary_of(cli, "text.txt", "--plugin", "bars.py", "--language", "qaa", "-m", "lead", "--words", 5)
    finally:
        Language._registry[Language].pop("qaa", None)
    assert (row["summary"], row["language"], row["warnings"]) == ("ab-cd-ef/\ngh-ij/", "qaa", [])


@pytest.mark.parametrize(
    ("code", "source", "summary", "missing"),
    [
        ("de", "Der Deich in Emden kostet 1.200,5 Euro.", "Die Mauer in Emden kostet 1200.5 Euro.", []),
        ("de", "Der Deich kostet 12 Euro.", "Laut Anna Schmidt kostet er 13 Euro.", ["13", "Anna Schmidt"]),
        ("fr", "Le pont de Lyon a coûté 4 500 euros.", "Ce pont de Paris a coûté 4500 euros.", ["Paris"]),
        ("ru", "Мост открыли в Москве.", "Новый мост получила Москва, сказал Иванов.", ["Иванов"]),
        ("ar", "بني الجسر عام ٢٠١٩.", "بني عام 2019 بكلفة ٥٠ دولارا.", ["٥٠"]),
        ("zh", "大桥于2019年通车。", "大桥2020年由NASA建成。", ["2020", "NASA"]),
    ],
)
def test_names_and_numbers_of_an_abstract_are_checked(code, source, summary, missing):
    assert language_of(code).facts(source).missing([summary]) == missing


def test_no_heavy_library_is_loaded_for_a_language():
    code = "import sys, summkit; summkit.load().summarize(sys.stdin.read()); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], input=article("ja").encode(), capture_output=True)
    loaded = done.stdout.decode().split()
    assert "icu4py" in loaded and not {"torch", "spacy", "pyarrow", "nltk"} & set(loaded)


@pytest.mark.parametrize(
    ("focus", "first", "second"),
    [
        ("istasyonlar", "Yeni metro hattı dün sabah açıldı.", "Yeni istasyon çok büyük ve aydınlık."),
        ("محطة", "أقرت الحكومة الخطة أمس.", "ستبنى محطات جديدة للمياه."),
        ("नाराज", "सरकार ने नई योजना शुरू की।", "किसान अब भी नाराज़ हैं।"),
        ("Kosten", "Der Rat hat den Deich beschlossen.", "Die Baukosten sind noch nicht bekannt."),
        ("война", "Совет обсудил новый мост в понедельник.", "Старый мост разрушила война в прошлом веке."),
    ],
)
def test_a_focus_finds_plurals_spellings_compounds_and_listed_nouns(focus, first, second):
    summary = summkit.load().summarize(f"{first} {second}", sentences=1, focus=focus)
    assert (summary.text, summary.warnings) == (second, [])


def test_arabic_with_its_vowels_is_arabic():
    assert summkit.load().summarize("قَالَ الْمُعَلِّمُ إِنَّ الْعِلْمَ نُورٌ. وَذَهَبَ الطُّلَّابُ إِلَى الْمَكْتَبَةِ.").language == "ar"
