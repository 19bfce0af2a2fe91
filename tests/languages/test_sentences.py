import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from summkit.text import Candidates, Request
from summkit.text.splitting.rules import RuleSplitter
from tests.helpers import DOC, summary_of
from tests.languages.samples import CASES, COVERED, SAMPLES, article


def sentences(text, language="auto"):
    return Candidates.split(text, RuleSplitter(), request=Request(language=language)).sentences


@pytest.mark.parametrize(("code", "count"), [("de", 4), ("hi", 5), ("th", 4), ("zh", 5)])
def test_the_cases_have_their_sentences(cli, code, count):
    everything = summary_of(cli, CASES / f"{code}.txt", "--sentences", 10)
    assert (everything["language"], len(everything["sentences"]), everything["warnings"]) == (code, count, [])
    one = summary_of(cli, CASES / f"{code}.txt", "--sentences", 1)
    assert one["summary"] in everything["summary"].splitlines()


def test_german_breaks_after_a_quotation_and_not_after_an_ordinal():
    found = sentences((CASES / "de.txt").read_text(encoding="utf-8"))
    assert [each.split()[-1] for each in found] == ["beschlossen.", "schützen.", "Herbst.«", "Bürgermeisterin."]


# "mevr." and "пос." are on no library's list, and Thai has no mark to go by.
MISSED = {"nl": 1, "ru": 1, "th": 2, "pl": 2, "he": 2}


@pytest.mark.parametrize("code", SAMPLES)
def test_a_sample_is_cut_where_its_writer_meant(code):
    found = sentences(article(code))
    assert sum(each not in found for each in SAMPLES[code]["sentences"]) == MISSED.get(code, 0)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("de", "Im 19. Jahrhundert war es so.| Der 1. FC Köln gewann.| Es war 1990.| Dann kam J. S. Bach."),
        ("de", "Das Werk wurde geschlossen.| 2019 kam ein Käufer.| Siehe www.Example.De und Node.js hier."),
        ("fr", "M. Dupont a dit : « C'est fini. Je pars. »| Selon l'art. 3, J.-P. Roux reste.| Il attend."),
        ("fr", 'Il est parti samedi.|Une vidéo le montre.| "Je l\'ai vu".|Dylan en a été quitte.'),
        ("pt", "O Sr. Silva mora na Av. Brasil.| A Dra. Ana saiu."),
        ("tr", "Prof. Dr. Ali 3. kez geldi.| II. Dünya Savaşı bitti.| Sonra gitti."),
        ("ru", "В 2020 г. А. С. Иванов жил на ул. Ленина.| Потом он уехал."),
        ("ar", "قال د. أحمد إن الجسر، الذي بني، مغلق.| هل هو آمن؟| نعم هو آمن."),
        ("ur", "پل بند ہے۔| اس نے کہا، ’’کام جاری ہے۔‘‘| کیا یہ ٹھیک ہے؟"),
        ("hi", "डॉ. शर्मा ने कहा कि पुल बंद है।| काम जारी है।"),
        ("hi", "डॉ. शर्मा ने कहा कि पुल बंद है.| काम जारी है."),
        ("ko", '다리가 닫혔다.| 그는 "좋다. 가자."고 말했다.| 2020. 3. 1. 개통했다.'),
        ("ja", "男性は「音がした。火は見ていない」と述べた。|12日にYahoo!ニュースが伝えた。"),
        ("zh", "“真是大变样！”市民笑着说。|价格是3.5元；很贵！|iPhone也很贵。"),
        ("de", "😀 Das ist gut.| 😀 Das auch."),
    ],
)
def test_traps(code, text):
    assert sentences(text.replace("|", ""), code) == [each.strip() for each in text.split("|")]


@pytest.mark.parametrize("code", ["de", "ru", "ar", "hi", "ko"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_changes_nothing_and_a_title_stands_alone(code, line_end):
    title, text = SAMPLES[code]["title"], article(code).replace("\xa0", " ")
    wrapped = line_end.join([f"\ufeff{title}", "", *textwrap.wrap(text, 50, break_on_hyphens=False)])
    assert [" ".join(each.split()) for each in sentences(wrapped)] == [title, *sentences(text)]


@pytest.mark.parametrize("code", COVERED)
def test_a_title_above_short_paragraphs_is_never_in_the_summary(code):
    title, paragraphs = SAMPLES[code]["title"], SAMPLES[code]["sentences"]
    text = "\n".join([title, *(" ".join(paragraphs[n : n + 2]) for n in range(0, 8, 2))])
    assert sentences(text)[0] == title
    assert title not in summkit.load().summarize(text).text


def test_wrapped_chinese_is_printed_without_spaces():
    text = (CASES / "zh.txt").read_text(encoding="utf-8").strip() * 2
    wrapped = "\n".join(text[start : start + 31] for start in range(0, len(text), 31))
    assert summkit.load("lead").summarize(wrapped, sentences=10).text.replace("\n", "") == text


@pytest.mark.parametrize("code", ["fr", "ko", "tr"])
def test_decomposed_letters_give_the_same_summary(code):
    decomposed = summkit.load().summarize(unicodedata.normalize("NFD", article(code)), words=40)
    assert decomposed.language == code
    assert unicodedata.normalize("NFC", decomposed.text) == summkit.load().summarize(article(code), words=40).text


PIECES = [*"。！.?»«„“”\"'()「」।۔ \n\r\t\x00\x85\u2028\ufeff\ud800😀1", "Dr", "Haus", "大桥", "เขื่อน", "पुल", "다", ". "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["de", "zh", "th", "fi", "en+ja"]))
def test_spans_leave_out_nothing_but_space_and_any_text_has_a_summary(text, code):
    document = Candidates.split(text, RuleSplitter(), request=Request(language=code))
    edges = [edge for span in document.spans for edge in span]
    assert edges == sorted(edges)
    assert "".join("".join(document.sentences).replace("\ufeff", "").split()) == "".join(
        text.replace("\ufeff", "").split()
    )
    for language in (code, "auto"):
        summary = summkit.load().summarize(text, words=3, language=language)
        assert bool(summary.sentences) == bool(document.spans)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("zh", "北京是中国的首都。[1]^全市人口超过两千万。[2][3]^北京历史悠久。"),
        ("es", "Madrid es la capital.[1]^\u200b Tiene tres millones.[2]\u200b[3]^\u200b Está en el centro."),
        ("ar", "القاهرة عاصمة مصر.^\u200f يسكنها عشرون مليون نسمة.^\u200f تقع على نهر النيل."),
        ("es", "Dijo que no.^ Salió el sol.^ Viven lejos del mar.^ Muchos esperan que las CC. AA. paguen."),
        ("es", "Madrid, 12 ene (EFE).- El Gobierno aprobó el plan.^ Nadie lo esperaba."),
        ("ru", "Это сказал он.^ Станция стоила 5 млрд руб.^ Однако дело идёт по ч. 1 ст. 105 УК РФ."),
        ("ru", "В 2020 г. Россия построила мост в г. Москва.^ Он стоил дорого."),
        ("de", "Er traf Hr. Roth in Ulm.^ Scholz kam im Mai.^ Beobachter lasen Abs. 3 laut."),
        ("it", "Ha parlato con il sig. Rossi e il dott. Della Valle.^ Poi è uscito."),
        ("nl", "Hij sprak met dhr. Van Dijk.^ Daarna ging hij weg."),
        ("hi", "काम जल्द पूरा होगा.^ लोगों ने स्वागत किया.^ ए. पी. वर्मा ने पैसा दिया है.^ यह अच्छी खबर है।"),
        ("auto", "Der Zug kam am 3. Mai an."),
        ("fr", 'Il a dit "non au projet.^ Le maire a répondu.^ "Nous avons. Tout tenté", dit-il.^ Il part.'),
        ("fr", "Le vol a eu lieu en 2017.^Un homme a forcé la porte.^- Cercles mafieux -^Arthur Brand enquête."),
        ("pt", "A cidade foi fundada no séc. XII pelos mouros.^ Hoje é pequena."),
        ("fr", "La grève aura lieu le 23 janv. 2024 à Paris.^ Elle durera un jour."),
        ("hi", "प्रो. वर्मा ने भाषण दिया.^ लोग खुश हैं."),
        ("hi", "सरकार ने नई योजना शुरू की है|^ इससे किसानों को लाभ होगा |^ विपक्ष ने विरोध किया है|"),
        ("ur", "حکومت نے امداد کا اعلان کیا ہے-^ متاثرین کو رقم ملے گی-^ بارش جاری ہے-"),
        ("ur", "ڈاکٹر اے۔ کیو۔ خان ہسپتال میں علاج جاری ہے۔^ ’’رقم ملے گی۔ کوئی محروم نہیں رہے گا۔‘‘"),
        ("am", "ግንባታው አምስት ዓመታት ፈጅቷል፡፡^ ነዋሪዎች ደስታቸውን ገልጸዋል፡፡"),
        ("my", "လမ်းများပေါ်တွင် ရေကြီးသဖြင့်၊ ယာဉ်ကြောပိတ်ဆို့မှု ဖြစ်ပွားခဲ့သည်။^ မိုးရွာနေသည်။"),
        ("pl", "Odwiedził m.in. Warszawę.^ Potem wrócił."),
        (
            "th",
            "เมื่อวันที่ 15 ม.ค. 2567 นายสมชาย ทวีสิน นายกเทศมนตรี ประกาศมาตรการแก้ปัญหาฝุ่นในเมือง^"
            " ทั้งนี้ โรงเรียนจะปิดสามวันจนกว่าอากาศจะดีขึ้นกว่าเดิม",
        ),
        ("th", "สภาเมืองอนุมัติแผนสร้างเขื่อนใหม่^\n\nThe council approved the budget.^ Taxes will not rise."),
        (
            "zh",
            "台積電今天宣布，將在高雄興建第三座晶圓\n廠，投資額達新台幣一兆元。^新廠預計明年\n量產，可創造四千個工作機會。",
        ),
        ("auto", f"{DOC.replace('. ', '.^ ')}^\n\nनगर परिषद ने सोमवार को बजट पास किया।^ इस साल कर नहीं बढ़ेगा।"),
    ],
)
def test_text_as_people_type_and_paste_it(code, text):
    assert sentences(text.replace("^", ""), code) == [each.strip(" \n\u200b\u200f") for each in text.split("^")]


def test_wrapped_thai_is_not_cut_at_its_line_ends():
    text = "".join(SAMPLES["th"]["sentences"][-3:]).replace(" ", "")
    assert len(sentences("\n".join(textwrap.wrap(text, 66)))) == 1


def test_arabic_that_runs_on_is_divided_between_clauses():
    clauses = [each.rstrip(".") for each in SAMPLES["ar"]["sentences"] if each.endswith(".")]
    text = "، وأكد المسؤول أن ".join(clauses) + "."
    summary = summkit.load().summarize(text, words=45)
    assert len(sentences(text)) > 2 and summary.warnings == [] and summary.text.endswith(("،", "."))


def test_chinese_subtitles_and_pages_have_no_spaces_and_no_endless_sentence(cli):
    def cues(texts):
        return "".join(f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in enumerate(texts, 1))

    Path("bare.srt").write_text(cues(f"今天我们聊一聊第{n}辆电动汽车" for n in range(40)), encoding="utf-8")
    assert len(summary_of(cli, "bare.srt", "--sentences", 1)["summary"]) < 80
    Path("talk.srt").write_text(cues(["市议会周二批准了", "新建防洪堤的计划。"]), encoding="utf-8")
    Path("page.html").write_text(
        '<meta charset="utf-8"><p>市议会周二批\n  准了新建防洪堤的计划。</p>', encoding="utf-8"
    )
    assert {summary_of(cli, name)["summary"] for name in ("talk.srt", "page.html")} == {
        "市议会周二批准了新建防洪堤的计划。"
    }
