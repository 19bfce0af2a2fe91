import html
import mailbox
from email.message import EmailMessage
from pathlib import Path

import pytest

import summkit
from tests.documents.reading import picked, read, refusal

OURS = ["We can’t approve the budget this month.", "Please send a new estimate by Friday."]
THEIRS = "The budget is ready, and the council should approve the budget this month."
OWN = " ".join(OURS)


def write(text, subtype="plain", subject="Re: Approve the budget this month.", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ada <planning@example.org>", subject
    message["To"] = "Cy Ray <c@example.org>"
    message.set_content(text, subtype, **options)
    Path("a.eml").write_bytes(bytes(message))
    return message


@pytest.mark.parametrize(
    "text",
    [
        f"Hi Ben,\n\n{OWN}\n\nBest regards,\nAda\nWe plan the budget for you.\n\n> {THEIRS}",
        f"On 3 March, Ben Marsh <ben@example.org>\nwrote:\n> {THEIRS}\n\n{OURS[0]}\n\n>> {THEIRS}\n\n{OURS[1]}",
        f"{OWN}\n\n-----Original Message-----\nFrom: Ben\n\n{THEIRS}",
        f"{OWN}\n\nFrom: Ben\nSent: Monday\nTo: Ada\n\n{THEIRS}",
        f"{OWN}\n\nOn Monday, Ben wrote:\n\n{THEIRS}",
        f"{OWN}\n-- \nAda plans the budget this month.",
    ],
)
@pytest.mark.parametrize("options", [{"cte": "base64"}, {"charset": "cp1252", "cte": "quoted-printable"}])
def test_only_the_senders_words_are_picked(text, options):
    write(text, **options)
    assert picked("a.eml", sentences=9) == OURS


@pytest.mark.parametrize(
    "quote",
    [
        '<blockquote class="gmail_quote">{}</blockquote>',
        '<blockquote type="cite">{}</blockquote>',
        "<p>From: Ben<br>Sent: Monday</p>{}",
    ],
)
def test_a_mail_in_html_alone(quote):
    write(f"<div>{OWN}</div>{quote.format(THEIRS * 3)}", "html")
    assert picked("a.eml", sentences=9) == OURS


def test_flowed_lines_are_joined():
    write("We can’t \nApprove it. Send \nMore.", params={"format": "flowed"}, cte="8bit")
    assert "We can’t Approve it. Send More." in read("a.eml")


def test_a_bare_quotation_and_attachments_get_warnings(cli):
    message = write(f"> {THEIRS}")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    message.add_attachment(b"%PDF", "application", "pdf", filename="café.pdf", disposition="inline")
    Path("a.eml").write_bytes(bytes(message))
    found = cli("summarize", "a.eml", "--sentences", 1)
    assert found.out.strip() == THEIRS
    assert "(plan.pdf, café.pdf)" in found.err and "no words of its sender's" in found.err


def test_text_without_headers_is_no_mail():
    Path("a.eml").write_text(OWN)
    assert "has no headers" in refusal("a.eml")


@pytest.mark.parametrize(
    "middle",
    [
        "Thanks,",
        "From: London\nTo: Leeds",
        "On Monday the surveyor wrote the following:",
        "From: London\nTo: Leeds\nDate: 11 May 2026 16:10\nSeat: 12",
        "Contact: ben@example.org\nWhen: 11 May 2026 16:10\nWhere: the hall\nWho: all staff",
        "This email is confidential, and the council is not liable for the flood.",
    ],
)
def test_the_senders_words_go_on_after_what_only_looks_like_their_end(middle):
    write(f"{OURS[0]}\n\n{middle}\n\n{OURS[1]}")
    assert set(OURS) <= set(picked("a.eml", sentences=9))


def test_every_part_is_read_in_the_encoding_that_its_label_means():
    message = write(OURS[0], charset="cp1252", cte="quoted-printable")
    message.add_attachment(b"GIF", "image", "gif", disposition="inline")
    message.add_attachment(OURS[1], disposition="inline")
    Path("a.eml").write_bytes(bytes(message).replace(b"cp1252", b"iso-8859-1"))
    assert picked("a.eml") == OURS


def test_a_plain_part_that_only_points_to_the_html():
    message = write("Your program shows no HTML.")
    message.add_alternative(f"<table><tr><td>{OWN}</td></tr></table>", "html")
    Path("a.eml").write_bytes(bytes(message))
    assert picked("a.eml") == OURS


def said(name):
    return [(each.speaker, each.text) for each in summkit.load().summarize(read(name), sentences=30).sentences]


@pytest.mark.parametrize("subtype", ["plain", "html"])
@pytest.mark.parametrize(
    "header",
    [
        "Från: Ben\nSkickat: den 11 maj 2026 16:10\nTill: Ada\nÄmne: Something else",
        "-----Alkuperäinen viesti-----\nLähettäjä: Ben\nLähetetty: 11. toukokuuta 2026 16.10\nAihe: Budjetti",
        "*Od:* Ben <b@example.org>\n*Wysłano:* 11.05.2026 16:10\n*Do:* Ada <a@example.org>;\nc@example.org\n*Temat:* x",
        "发件人： Ben\n发送时间： 2026年5月11日 16:10\n收件人： Ada\n主题： 预算",
        "보낸 사람: Ben\n보낸 날짜: 2026년 5월 11일 월요일 오후 4:10\n받는 사람: Ada\n제목: 예산",
        "Oddi wrth: Ben\nAnfonwyd: 11 Mai 2026 16:10\nAt: Ada\nPwnc: Approve the budget this month.",
        "пн, 11 мая 2026 г. в 16:10, Ben <b@example.org>:",
    ],
)
def test_history_is_known_in_any_language(header, subtype):
    text = f"Hej Ben\n\n{OWN}\n\nMed venlig hilsen\nAda\n\n{header}\n\n{THEIRS}"
    write(html.escape(text).replace("\n", "<br>") if subtype == "html" else text, subtype)
    assert picked("a.eml", sentences=30) == OURS


@pytest.mark.parametrize(
    ("banner", "footer"),
    [
        ("[EXTERNAL EMAIL] DO NOT CLICK links or attachments unless you recognize the sender.\n", ""),
        ("You don't often get email from a@example.org. Learn why this is important\n\n", "\n\nSent from my iPhone"),
        ("External Sender\n\nThis message came from outside your organization. Be careful.\n\n", ""),
        (
            "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Öffnen Sie keine Anhänge.\n\n",
            "\n\nDiese E-Mail ist vertraulich. Wenn Sie nicht der richtige\nAdressat sind, löschen Sie sie.",
        ),
        (
            "",
            "\n\nThe information transmitted is only for the addressee and may be privileged. If you got it in "
            "error, tell the sender.\n\nWe accept no liability for viruses.\n\nThink of the environment.",
        ),
        ("", "\nThis message is confidential and meant only for its recipient."),
        ("", "\n\nPaper Ltd is registered in England and Wales, company number 0123456."),
    ],
)
def test_banners_and_footers_are_not_picked(banner, footer):
    write(f"{banner}{OWN}{footer}")
    assert picked("a.eml", sentences=30) == OURS


@pytest.mark.parametrize(
    "text",
    [
        "This email came from an outside sender, and I opened its attachment by mistake.",
        "The external auditor has the confidential report in the attachment.",
        "This email has the external audit report attached.",
        "Please be careful with attachments from external senders this week, as we have seen several scams.",
        "To unsubscribe from the old list, write to Sam before Friday.",
        "the survey will be done by friday",
        "Work starts in March.",
    ],
)
def test_a_senders_words_at_either_end_are_picked(text):
    for parts in ([text, OWN], [OWN, text]):
        write("\n\n".join(parts))
        assert text in picked("a.eml", sentences=30)


@pytest.mark.parametrize(("note", "own"), [(OWN, OURS), ("FYI, see below.", []), ("", [])])
@pytest.mark.parametrize(
    ("subject", "subtype", "form"),
    [
        ("Budget", "plain", "---------- Forwarded message ---------\nFrom: Ben <b@example.org>\nSubject: Budget\n\n{}"),
        ("Fwd: Budget", "plain", "> Begin forwarded message:\n>\n> From: Ben <b@example.org>\n> To: Ada\n>\n> {}"),
        ("Fwd: x", "plain", "> Anfang der weitergeleiteten Nachricht:\n>\n> Von: Ben\n> Betreff: x\n>\n> {}"),
        ("Fwd: x", "plain", "-------- Forwarded Message --------\nSubject: \tx\nFrom: \tBen <b@example.org>\n\n{}"),
        (
            "Fwd: x",
            "html",
            "-- Forwarded Message --<table><tr><th>Subject: </th><td>x<tr><th>From: </th><td>Ben</table>{}",
        ),
        ("A job for you", "plain", "From: Ben <b@example.org>\nSent: Monday\nSubject: Budget\n\n{}"),
        ("Fwd: Budget", "plain", "Begin forwarded message:\n\n> From: Ben <b@example.org>\n> To: Ada\n>\n> {}"),
        (
            "WG: Budget",
            "plain",
            "Von: Ben\nGesendet: Montag\nBetreff: AW: Budget\n\n{}\n\nVon: Ada\nBetreff: Budget\n\nIt is old.",
        ),
        (
            "Fwd: Budget",
            "html",
            'Begin forwarded message:<blockquote type="cite"><div>From: Ben</div><div>To: Ada</div><p>{}',
        ),
        ("FW: Budget", "html", "<hr><div><b>From:</b> Ben &lt;b@example.org&gt;<br><b>Sent:</b> Monday</div><p>{}"),
    ],
)
def test_a_forwarded_message_is_its_own_senders(note, own, subject, subtype, form):
    write((f"<p>{note}</p>" if subtype == "html" else f"{note}\n\n") + form.format(THEIRS), subtype, subject)
    assert said("a.eml") == [*(("Ada", each) for each in own), ("Ben", THEIRS)]


def test_a_message_that_is_attached_is_read_too():
    inner = write(THEIRS)
    inner.replace_header("From", "Bén Okoro <b@example.org>")
    message = write(OURS[0])
    message.add_attachment(inner)
    Path("a.eml").write_bytes(bytes(message))
    assert said("a.eml") == [("Ada", OURS[0]), ("Bén Okoro", THEIRS)]


def test_a_subject_is_decoded_by_what_its_label_means():
    Path("a.eml").write_bytes(b"Subject: Re: =?windows-874?B?ysfRyrTVpMPRug==?=\n\nIt rained.")
    assert read("a.eml").title == "Re: สวัสดีครับ"


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_mailbox_is_a_thread_in_the_order_of_its_dates(end, capsys):
    plan, reason = "The plan costs £55,000 over two years.", "From the survey we know that the bank is weak."
    box = mailbox.mbox("a.mbox")
    for number, (sender, time, text, headers) in enumerate(
        [
            ("Ada", "09:30 +0000", f"{reason}\n\n> {plan}", {}),
            ("Ben", "10:00 +0200", plan, {"Message-ID": "<1@example.org>"}),
            ("Ben", "10:00 +0200", plan, {"Message-ID": "<1@example.org>"}),
            ("Cy", "11:00 +0000", "The deleted draft says that the plan is dead.", {"X-Mozilla-Status": "0009"}),
            ("Di", "12:00 +0000", "secret", {}),
        ]
    ):
        message = write(text, cte="base64" if number == 1 else "quoted-printable")
        message.replace_header("From", f"{sender} <{number}@example.org>")
        for name, value in {"Date": f"11 May 2026 {time}", **headers}.items():
            message[name] = value
        if text == "secret":
            message.set_type("application/pkcs7-mime")
        box.add(message)
    box.close()
    Path("Inbox").write_bytes(Path("a.mbox").read_bytes().replace(b"\n", end))
    assert said("a.mbox") == said("Inbox") == [("Ben", plan), ("Ada", reason)]
    assert "Message 5 of a.mbox is encrypted" in capsys.readouterr().err


def test_text_whose_boundaries_are_missing_is_read():
    Path("a.eml").write_text(f"From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n{OWN}")
    assert picked("a.eml") == OURS


def test_history_from_a_recipient_is_no_forward():
    write(f"{OWN}\n\nFrom: Cy Ray\nSent: Monday\n\n{THEIRS}", subject="Another subject")
    assert picked("a.eml", sentences=30) == OURS


@pytest.mark.parametrize("between", ["Cheers,\nAda\n\nUpdate: ", "Thanks,\nAda\n\nPS ", "--\n\n"])
def test_words_after_a_farewell_or_a_rule_are_picked(between):
    write(f"{OURS[0]}\n\n{between}{OURS[1]}")
    assert picked("a.eml", sentences=30)[-1].endswith(OURS[1])


def test_a_sentence_that_goes_on_from_the_greeting_is_whole():
    write("Sehr geehrter Herr Ray,\n\nleider müssen wir den Termin absagen. Wir melden uns nächste Woche.")
    assert picked("a.eml") == ["Leider müssen wir den Termin absagen.", "Wir melden uns nächste Woche."]


def test_a_quote_may_open_with_its_writers_initials():
    Path("a.eml").write_text("Subject: Re: Pier\n\n AM> The pier is closed for now.\n\nIt opens again on Monday.\n")
    assert picked("a.eml", sentences=2) == ["It opens again on Monday."]
