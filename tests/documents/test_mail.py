from email.message import EmailMessage

import pytest

from apps.core.errors import Invalid
from tests.support.documents import lines, read, texts

#: Long enough that its encoding breaks the line.
SENTENCE = "The crèche on the second floor opens at eight and takes children from the age of one, all week."


def mail(**encoding):
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = "Crèche", "ann@example.com", "ben@example.com"
    message.set_content(SENTENCE, **encoding)
    return message


def saved_page():
    page = EmailMessage()
    page["From"] = "<Saved by a browser>"
    page.add_related(f"<h1>Care</h1><p>{SENTENCE}</p>", subtype="html", cte="quoted-printable")
    page.add_related(b"p {color: red}", maintype="text", subtype="css")
    return page.as_bytes()


@pytest.mark.parametrize("encoding", [{"cte": "quoted-printable"}, {"cte": "base64"}, {"charset": "latin-1"}])
def test_a_mail_reads_the_same_in_any_encoding(encoding):
    assert lines("a.eml", mail(**encoding).as_bytes()) == [
        *("Subject: Crèche", "From: ann@example.com", "To: ben@example.com"),
        SENTENCE,
    ]


def test_a_mail_is_read_once_and_its_attachments_are_named():
    message = mail()
    message.add_alternative(f"<p>{SENTENCE} <s>Free</s></p>", subtype="html")
    message.add_attachment(b"%PDF-", maintype="application", subtype="pdf", filename="fees.pdf")

    [chunk], warnings = read("a.eml", message.as_bytes())

    assert chunk.text.count(SENTENCE) == 1
    assert chunk.text.endswith("~~Free~~")
    assert warnings == ["Left out: the attachment fees.pdf."]


def test_a_saved_page_reads_as_the_page():
    assert texts("a.mhtml", saved_page()) == [f"Care\n\n{SENTENCE}"]


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a"])
def test_a_saved_page_under_another_name_is_refused_with_the_cure(name):
    with pytest.raises(Invalid, match=r"End it in \.eml or \.mhtml"):
        read(name, saved_page())


def test_text_that_is_no_mail_is_refused():
    with pytest.raises(Invalid, match="no mail"):
        read("a.eml", "Just some words.")


def test_a_mail_whose_text_goes_on_after_an_attachment_is_read_to_its_end():
    richer = EmailMessage()
    richer.set_content("<p>Here is the quote.</p>", subtype="html")
    richer.add_attachment(b"%PDF-", maintype="application", subtype="pdf", filename="quote.pdf", disposition="inline")
    richer.add_attachment("<p>It ends in June.</p>", subtype="html", disposition="inline")
    message = mail()
    message.make_alternative()
    message.attach(richer)

    [chunk], warnings = read("a.eml", message.as_bytes())

    assert chunk.text.endswith("Here is the quote.\n\nIt ends in June.")
    assert warnings == ["Left out: the attachment quote.pdf."]


def test_latin_1_means_what_mail_programs_take_it_for():
    text = "5\N{EN DASH}10 €"

    assert lines("a.eml", f"Content-Type: text/plain; charset=iso-8859-1\n\n{text}".encode("cp1252")) == [text]
