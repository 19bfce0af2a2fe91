from email.message import EmailMessage
from pathlib import Path

import pytest

from tests.documents.reading import picked, read, refusal

OURS = ["We can’t approve the budget this month.", "Please send a new estimate by Friday."]
THEIRS = "The budget is ready, and the council should approve the budget this month."
OWN = " ".join(OURS)


def write(text, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "planning@example.org", "Re: Approve the budget this month."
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


def test_a_bare_forward_and_attachments_get_warnings(cli):
    message = write(f"---------- Forwarded message ---------\nFrom: Ben\n\n{THEIRS}")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    Path("a.eml").write_bytes(bytes(message))
    found = cli("summarize", "a.eml", "--sentences", 1)
    assert found.out.strip() == THEIRS
    assert "plan.pdf" in found.err and "no words of its sender's" in found.err


def test_text_without_headers_is_no_mail():
    Path("a.eml").write_text(OWN)
    assert "has no headers" in refusal("a.eml")


@pytest.mark.parametrize(
    "middle", ["Thanks,", "From: London\nTo: Leeds", "On Monday the surveyor wrote the following:"]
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
