import html
import random
import time

import pytest

from graphclust.text.cleaning import clean_texts, readable

BODY = "The printer on floor 2 jams on every page."
OLD = "Have you tried turning it off?"
GMAIL = "On Tue, 3 Mar 2026 at 09:15, Help Desk <help@firm.example> wrote:"
OUTLOOK = (
    "From: Help Desk <help@firm.example>\nSent: Tuesday, March 3, 2026 9:15 AM\nTo: Ada Byron\nSubject: RE: Case 7"
)


def own(text):
    return clean_texts([text]).own[0]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<p>One</p><p>two\nwords</p>", "One\n\ntwo words"),
        ("one<br>two <BR /> three", "one\ntwo\nthree"),
        ("""<p>one</p><svg><path d='M1'/><circle r="2"/></svg>""", "one"),
        ("one <br> two", "one\ntwo"),
        ("<ul><li>one<li>two</ul>", "one\n\ntwo"),
        ("<p> one <p> two <p> three", "one\n\ntwo\n\nthree"),
        ("<div><b>never closed", "never closed"),
        ("a <b>bold</b> word\nand a line", "a bold word\nand a line"),
        ("<html><head><title>T</title><style>p>b {top:0}</style></head><body>Hi</body></html> more", "Hi\n\nmore"),
        ("<p>x<script>if (a<b) write('<p>')</script></p><!-- <p>no</p> -->", "x"),
        ("<!--[if mso]><xml><o:A>9</o:A></xml><![endif]--><p class=MsoNormal>a<o:p>&nbsp;</o:p></p>", "a"),
        ('<div style="display: none">preview</div><a href="x?a>b" title=y>shown</a>', "shown"),
        ("<jats:sec><jats:title>Aim</jats:title><jats:p>CO<jats:sub>2</jats:sub></jats:p></jats:sec>", "Aim\n\nCO2"),
        ("<title>Aim</title><p><italic>E. coli</italic> at p<0.05</p>", "Aim\n\nE. coli at p<0.05"),
        ("<mml:math><mml:msup><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:msup></mml:math>", "x2"),
        ("&lt;p class=&quot;a&quot;&gt;caf&amp;eacute; &amp;lt;b&amp;gt;&lt;/p&gt;", "café <b>"),
        ("&amp;lt;p&amp;gt;twice&amp;lt;/p&amp;gt;", "twice"),
        ("cr&#232;me&nbsp;&amp;amp; fish&chips; &copy=1", "crème & fish&chips; &copy=1"),
    ],
)
def test_markup_is_shown_as_a_browser_would(text, shown):
    assert readable(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "a < b",
        "x<y and z>w",
        "a<b and c>d",
        "List<String> or List<Object>",
        "How do I centre a <div>?",
        "Why does <div> inside <p> fail",
        "The <script> tag blocks my page",
        "Should I use a <br> tag here?",
        "Styling <input> and <select> alike",
    ],
)
def test_angle_brackets_that_are_no_markup_stay(text):
    assert readable(text) is text and own(text) is text
    assert own(html.escape(text)) == text
    for inner in (text, html.escape(text)):
        assert own(f"<div><p>{inner}</p></div>") == text


@pytest.mark.parametrize(
    "mail",
    [
        "Hi Tom,\n\n{}\n\nBest regards,\nAda Byron\nHead of Sales | Byron & Co.\n12 Mill Road, Leeds\n+44 113 496 0000",
        "Dear Sir or Madam,\n{}\nYours faithfully\nDr. A. Byron",
        "Good morning all\n\n{}\n\nthanks,\nada",
        "{}\n\nThanks!\n\nCheers,\nAda\n\nSent from my Samsung Galaxy smartphone.",
        "Hi tom,\n{}\n\n- Ada",
        "{} Thanks!\nAda",
        "Dear Tom Okoro,\n{}",
        "Hi Tom\n{}",
        "Hi Tom Okoro\n{}\nRegards\nAda",
        "{}\n\nEnjoy the weekend,\nAda Byron\nChief Buyer\nQuillon",
        "{}\nThanks for looking into it,\nAda",
        "{}\n\nAny advice is appreciated,\nDr. Ada Byron\nQuillon",
        "{}\n\nAda Byron\nMaster of Wine\nQuillon",
        "{}\n\nAda Byron | Fleet Manager | Quillon",
        "{}\n-- \nAda Byron\nhttps://byron.example",
        "{}\n\nAda Byron\nOffice Manager\nTel: 0113 496 0000",
        "{}\n\nRegards\nAda\n\nThis e-mail and its attachments are confidential.\n\nIf received in error, delete it.",
        "{}\n\nGet Outlook for iOS<https://aka.example/o0>",
        f"{{}}\n\n{GMAIL}\n> {OLD}\n>\n> Help Desk",
        f"{{}}\n\n{GMAIL.replace('<', '<' + chr(10))}\n\n> {OLD}",
        f"{{}}\n\nThanks\nAda\n\n________________\n{OUTLOOK}\n\n{OLD}",
        f"{{}}\n-----Original Message-----\n{OUTLOOK}\n\n{OLD}",
        "Hola,\n{}\nUn saludo,\nAna Ruiz\nDirectora de ventas\n\nEl 3 mar 2026, a las 9:15, Luis escribió:\n> Vale",
        "Bonjour,\n{}\nCordialement,\nLéa Roy\n\nDe : Luc\nEnvoyé : mardi 3 mars\nÀ : Léa\nObjet : RE\n\nOui",
        "Sehr geehrte Frau Roth,\n{}\nMit freundlichen Grüßen\nJan Alt\nAm 03.03.2026 um 09:15 schrieb Eva:\n> Ja",
        "Olá,\n{}\nAtenciosamente,\nRui Sá\n\nEnviado do meu iPhone",
        "Buongiorno,\n{}\nCordiali saluti\nGia Neri\nIl giorno 3 mar 2026 alle 09:15 Ugo ha scritto:\n> Sì",
        "Beste Jan,\n{}\nMet vriendelijke groet,\nEls de Wit\nOp di 3 mrt 2026 om 09:15 schreef Jan:\n> Ja",
    ],
)
def test_only_the_message_is_left_of_a_mail(mail):
    text = mail.format(BODY)
    paragraphs = "".join(f"<p>{html.escape(line)}<o:p></o:p></p>" for line in text.split("\n"))
    cleaned = clean_texts([text, text.replace("\n", "\r\n"), paragraphs, html.escape(paragraphs)])
    assert cleaned.own == [BODY] * 4
    assert cleaned.has_mail.all() and cleaned.has_markup.tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    "text",
    [
        f"Hello team, {BODY} Kind regards Ada Byron Office Manager Tel: 0113 496 0000",
        f"Hi, {BODY} Thanks, Ada {GMAIL} > {OLD}",
        f"{BODY} Sent from my iPhone {' '.join(OUTLOOK.split())} {OLD}",
        f'<div>{BODY}</div><div class="gmail_signature">we make things</div><div class="gmail_quote">{OLD}</div>',
        f'<div>{BODY}</div><div id="Signature">we make things</div><blockquote type="cite">{OLD}</blockquote>',
        f"<p>{BODY}</p><p>Regards,<br>Ada</p><blockquote>{OLD}</blockquote>",
        f'<p>{BODY}</p><div class="moz-cite-prefix">Help Desk:</div><blockquote>{OLD}</blockquote>',
        f"<blockquote>{BODY}</blockquote>",
    ],
)
def test_flattened_mail_and_html_containers(text):
    assert own(text) == BODY


@pytest.mark.parametrize(
    "text",
    [
        f"Hi,\n\nThanks!\n{BODY}",
        f"It broke.\n\nThanks,\nAda\n\nP.S. {BODY}",
        f"It broke.\n\nThanks,\nAda\n\n{BODY}",
        f"It broke.\n\n{GMAIL}\n> {OLD}\n\n{BODY}",
        f"It broke.<div>{html.escape(GMAIL)}</div><blockquote>{OLD}</blockquote><div>{BODY}</div>",
        f"{GMAIL}\n> {BODY}",
        f"It broke.\n\n{GMAIL}\nBob said:\n| {OLD}\n\n{BODY}",
        f"It broke. On Monday at 9:15 the agent wrote: restart it. {BODY}",
        f"Hi,\n\nThis email is about the confidential report. {BODY}",
        f"New ticket\nFrom: Ada\nDate: 3 March\nSubject: Printer\n\n{BODY}",
        f"Thanks,\nAda\n\n{GMAIL}\n> {BODY}",
        f"FYI\n\n{OUTLOOK}\n\n{BODY}",
        f"{OUTLOOK}\n\nHi,\n{BODY}",
        f"Can you help her?\n\n---------- Forwarded message ---------\n{OUTLOOK}\n\n{BODY}",
        f'Can you help?<div class="gmail_quote"><div class="gmail_attr">--- Forwarded message ---</div>{BODY}</div>',
        f"<p>It says:</p><blockquote>{BODY}</blockquote>",
        f"<p>This is what the log shows after a restart</p><blockquote><p>{BODY}</p></blockquote>",
        f"<p>Hi team,</p><p>A customer told us this today.</p><blockquote>{BODY}</blockquote>",
    ],
)
def test_the_message_is_never_lost(text):
    assert BODY in own(text)


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, but the printer still fails",
        "It broke.\nThanks, but the printer still fails",
        "It broke. Thanks, Outlook crashes on start",
        "Hi, my card is blocked",
        "Hello world program fails\nin C",
        "Hello,",
        "Hi Vis Jacket\nThe seams split",
        "Hello Fresh box,\narrived warm",
        "Dear Prudence Piano Score\n\nPages are missing",
        "Delivery failed. This email was classed as confidential and cannot be sent outside",
        "Two parts came damaged:\n\nBrass Hinge\nOak Shelf\nOrder 310-4477",
        "Two parts came damaged:\n\nBrass Hinge\nOak Shelf",
        "Please send the following parts.\n\nBrass Hinge\nOak Shelf",
        "Missing from the box\n\nBrass Hinge\nOak Shelf",
        "We have two openings.\n\nFleet Manager\nNight Nurse",
        "It broke.\n\nMy screen is black,\nLenovo Yoga",
        "It broke.\n\nCrash Report\nKeyError at main.py\nRequest 310-4477",
        "",
        "Run WIN.COM after the dot.com crash",
        "Sent from my iPhone",
        "The money was sent from my phone",
        "It failed. This message is confidential, but my boss read it.",
        "On 4 July 1776, Adams wrote: it is done.",
        "In article 12 Ada writes:\n> Orbits decay.\nThey do.",
        "Trip\nFrom: Leeds\nDate: Monday\nTo: York",
        "Node.js, ASP.NET, asp.net, file.txt, e.g., the U.S. and react@18.2.0 at 10.1000/20 & so on",
    ],
)
def test_ordinary_text_is_the_same_object(text):
    cleaned = clean_texts([text])
    assert cleaned.own[0] is text and not cleaned.aside
    assert not (cleaned.has_markup | cleaned.has_mail | cleaned.has_links).any()


@pytest.mark.parametrize(
    ("text", "kept", "aside"),
    [
        ("See https://www.shop.co.uk/help/refunds.html?utm_source=x.", "See ….", "shop help refunds"),
        ("Ask <ada.byron@mill.org> (www.mill.org) now", "Ask <…> (…) now", "ada byron mill\n\nmill"),
        ("In doi:10.1000/xyz123 we show", "In … we show", None),
        ("Amazon.com shares", "Amazon shares", None),
        ("https://news.example.com/coral-reefs/83a9f1", "news example coral reefs", None),
        ("请看https://example.com/a然后回复", "请看…然后回复", "example"),
    ],
)
def test_links_leave_a_pause_and_stay_searchable(text, kept, aside):
    cleaned = clean_texts([text])
    assert (cleaned.own[0], cleaned.aside.get(0), cleaned.has_links[0]) == (kept, aside, True)


@pytest.mark.parametrize("header", [OUTLOOK, "-----Original Message-----", GMAIL])
def test_a_long_quote_is_the_content_below_a_title_or_a_remark(header):
    quote = " ".join([OLD] * 10)
    for note in ("Minutes of the spring meeting", "Still broken."):
        assert own(f"{note}\n\n{header}\n\n{quote}").endswith(quote)
    assert own(f"{BODY}\n\n{header}\n\n{quote}") == BODY


def test_texts_with_the_same_tags_keep_their_own_words():
    texts = [f"<p>{{0}}  word {number}</p><p>www.site.org/page</p>" for number in range(2_100)]
    cleaned = clean_texts(texts)
    assert cleaned.own == [f"{{0}} word {number}\n\n…" for number in range(2_100)]
    assert cleaned.aside == dict.fromkeys(range(2_100), "site page")


def test_all_below_the_standard_delimiter_is_a_signature():
    assert own(f"{BODY}\n\nThanks,\nAda\n-- \nLife is not a rehearsal.") == BODY


def test_mail_parts_stay_searchable_without_link_noise():
    aside = clean_texts([BODY, f"{BODY}\n\nRegards,\nAda Byron\nwww.mill.com\n{GMAIL}\n> {OLD}"]).aside
    assert list(aside) == [1]
    assert all(part in aside[1] for part in ("Ada Byron", "mill", OLD)) and "www" not in aside[1]


PIECES = [
    *["<div>", "</b>", "<div></b>", "<td>", "<!--", "<![", '<a b="', "<", "&amp;", "&lt;", "a.", "a@", "www.", "a.com"],
    *["\n", " ", "-", ">", "Hi ", "Thanks,\n", "On 1 ", "wrote: ", "schrieb ", "From: a Sent: ", "This message "],
    *["<blockquote>a</blockquote>b", "\ud800", "\0"],
]


def test_each_text_is_cleaned_by_itself():
    rng = random.Random(0)
    texts = ["".join(rng.choices([*PIECES, BODY, GMAIL], k=rng.randrange(12))) for _ in range(100)]
    assert clean_texts(texts).own == [own(text) for text in texts]


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_repetitive_text_takes_linear_time(piece):
    clean_texts([BODY])  # Compiles the kernels.
    text = f"Hi,\nSent from my iPhone: {piece * (50_000 // len(piece))} x"
    start = time.process_time()
    clean_texts([text, f"<b>a</b>{text}"])
    assert time.process_time() - start < 2


@pytest.mark.parametrize("prefix", ["FW:", "Fwd:", "WG:", "TR :", "RV:", "FW: RE:"])
def test_a_forward_is_known_by_its_subject(prefix):
    note, header = "Who knows about such things?", OUTLOOK.replace("RE:", prefix)
    text = f"{note}\n\n{header}\n\n{BODY}"
    quote = html.escape(f"{header}\n\n{BODY}").replace("\n", "<br>")
    marked = f'<p>{note}</p><div id="mail-editor-reference-message-container">{quote}</div>'
    for form in (text, " ".join(text.split()), marked):
        assert own(form).split() == f"{note} Case 7 {BODY}".split()
    assert own(f"{BODY}\n\n{OUTLOOK.replace('RE:', 'RE: ' + prefix)}\n\n{OLD}") == BODY


@pytest.mark.parametrize("above", ["Case 981 Queue Facilities Status Open.", "queue: facilities\nstatus: open"])
def test_a_header_below_metadata_is_the_texts_own(above):
    header = OUTLOOK.replace("RE: ", "")
    assert own(f"{above}\n{header}\n\n{BODY}") == f"{above}\n\nCase 7\n\n{BODY}"
    assert own(f"{BODY}\n\n{header}\n\n{OLD}") == BODY


def test_the_fields_of_a_form_quote_nothing():
    assert BODY in own(f"We are moving offices soon.\nFrom: Ely\nTo: Bath\nDate: 3 May\nSubject: Move\n{BODY}")
