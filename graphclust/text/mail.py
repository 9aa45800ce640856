"""Greetings, signatures, disclaimers and quoted replies, in English and six other European languages.

Every gap in a pattern is bounded, so that time is linear in the length of the text.
"""

import re

MAX_MESSAGES = 5  # How far into a thread to look for content.
MAX_SIGNATURE_CHARACTERS = 600
MAX_NOTE_WORDS = 20  # A longer text above a quote is a message, even if it says "see below".

_HELLO = (
    "hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern"
    "|hola|buen[oa]s (?:d[ií]as|tardes|noches)|estimad[oa]s?|bonjour|bonsoir|salut|cher|chère|madame|monsieur"
    "|hallo|guten (?:tag|morgen|abend)|sehr geehrter?|lieber?|olá|oi|bom dia|boa (?:tarde|noite)|prezad[oa]s?|car[oa]s?"
    "|ciao|salve|buongiorno|buonasera|gentil[ei]|egregio|spettabile|beste|geachte|hoi|goede(?:morgen|middag|navond)"
)
_ADDRESSEE = (
    "team|all|there|everyone|everybody|folks|guys|again|support|customer|service|care|help|desk|helpdesk|colleagues"
    "|sirs?|madam|or|and|(?:mrs?|ms|dr|prof|sra?)\\.?|equipo|soporte|de|a|à|todos|tous|señor(?:es|a)?|monsieur|madame"
    "|zusammen|und|damen|herren|equipe|pessoal|tutti|heer|mevrouw|allemaal|klantenservice|van"
)
# These say goodbye wherever they stand. The thanks below can also open a sentence.
_REGARDS = (
    "(?:(?:with )?(?:best|kind|kindest|warm|warmest|many) |thanks (?:and|&) (?:best |kind )?)?regards|best wishes"
    "|(?:yours )?sincerely(?: yours)?|yours (?:faithfully|truly)|(?:un )?(?:cordial )?saludos?(?: cordiales)?"
    "|atentamente|(?:bien )?cordialement|bien à vous|(?:sincères|meilleures) salutations"
    "|(?:mit )?(?:freundliche|beste|viele|liebe|herzliche|schöne)n? gr(?:ü|ue)(?:ß|ss)en?|atenciosamente"
    "|(?:com os )?(?:melhores )?cumprimentos|(?:cordiali|distinti) saluti|(?:met )?vriendelijke groet(?:en)?|hoogachtend"
)
_THANKS = (
    "(?:many )?(?:thanks|thank you)(?: (?:so|very) much| a lot)?(?: again| in advance| for your (?:help|time))?"
    "|cheers|thx|respectfully|all the best|(?:muchas )?gracias|merci(?: beaucoup| d['’]avance)?|danke|vielen dank"
    "|gru(?:ß|ss)|mfg|(?:muito )?obrigad[oa]|abraços?|grazie(?: mille)?|saluti|(?:alvast )?bedankt|groet(?:en|jes)?|mvg"
)
_BRIEF_CLOSING = "best|br|rgds|warmly|yours|lg|vg|--"  # Only on a line of their own.
_SENT_FROM = (
    "sent (?:from|via|with)|get outlook|enviado (?:desde|do|de)|envoyé (?:de|depuis)|von meinem|inviato da"
    "|(?:verzonden|verstuurd) (?:vanaf|met|vanuit)"
)
_THIS_MAIL = (
    "(?:this|the (?:information|contents?) (?:contained |transmitted )?(?:in|of) this) "
    "(?:e-?mail|message|communication|transmission)|est[ea] (?:mensaje|correo|mensagem|e-?mail)"
    "|ce (?:message|courriel|mail)|cet e-?mail|diese (?:e-?mail|nachricht)|quest[oa] (?:messaggio|e-?mail)"
    "|dit (?:bericht|e-?mailbericht)|deze e-?mail"
)
_NOTICE = "confidentiality notice|disclaimer:|please consider the environment before printing"
_WROTE = "wrote|escribió|a écrit|escreveu|ha scritto"
_WROTE_BEFORE_NAME = "schrieb|schreef"
_SUBJECT = "Subject|Asunto|Objet|Betreff|Assunto|Oggetto|Onderwerp"
_ORIGINAL = (
    "original message|mensaje original|message d['’]origine|ursprüngliche nachricht|mensagem original"
    "|messaggio originale|oorspronkelijk bericht"
)
_FORWARDED = (
    "forwarded message|mensaje reenviado|message transféré|weitergeleitete nachricht|mensagem encaminhada"
    "|messaggio inoltrato|doorgestuurd bericht"
)
_CONTACT = r"\b(?:[Tt]el|[Pp]hone|[Mm]obile?|[Ff]ax|Tél)\b[.: ]{1,3}[+(\d]|\+\d[\d ().-]{8}|\w@[\w-]+\.\w|\d{3}[) .-]+\d{3}[ .-]\d{4}"

# A prefilter for RE2: a text without a match has no mail part.
MAIL_HINT = (
    rf"(?i:^\s*(?:{_HELLO})[\s,!:.]|\n[ \t]*(?:{_REGARDS}|{_THANKS}|{_BRIEF_CLOSING})[ \t]*(?:[,.!\r\n]|$)"
    rf"|(?:{_THANKS})[,!.]|regards|{_REGARDS}|{_SENT_FROM}|{_THIS_MAIL}|{_NOTICE}|(?:{_WROTE})[^a-z]?:|{_WROTE_BEFORE_NAME}"
    rf"|{_ORIGINAL}|{_FORWARDED})|(?:{_SUBJECT})[^a-z]?:|Sent:|\n[^\n]*(?:{_CONTACT})"
)

_NAME = r"[A-ZÀ-Þ][\w'’-]{0,30}+"
_GREETING = re.compile(
    rf"\s*+(?i:{_HELLO})(?P<addressee>(?:,?[ /]{{1,2}}(?!World|I\b)(?:(?i:{_ADDRESSEE})(?!\w)|{_NAME})){{0,5}})"
    r"(?P<end> ?[,!:.]*+[ \t]*+\n)"
)
_INLINE_GREETING = re.compile(
    rf"\s*+(?i:{_HELLO}|madame, monsieur)(?P<addressee>(?:[ /](?!World)(?:(?i:{_ADDRESSEE})(?!\w)|{_NAME})){{0,4}})[,!] "
)
_CLOSING_LINE = re.compile(rf"\n[ \t]*+(?i:{_REGARDS}|{_THANKS}|{_BRIEF_CLOSING})[ \t]*+[,.!]*+[ \t]*+(?=\n|$)")
_INLINE_CLOSING = re.compile(rf"\s(?=[A-Z])(?:(?i:{_REGARDS})[,.]?|(?i:{_THANKS})[,!.]) +(?={_NAME})|\s(?=[A-Z])(?i:{_REGARDS})[,.]?$")
_NAME_LINE = re.compile(rf"\n\n[ \t]*+(?={_NAME}(?: [A-Z]\.| van| de| von)?(?: {_NAME}){{1,2}} *(?:\n|[,|] ))")
_CONTACT_DETAIL = re.compile(_CONTACT)
_POSTSCRIPT = re.compile(r"\s(?:P\.? ?[SD]\b[.:]|PS\b|p\.s\.|ps:|N\.?B[.:]|(?i:edit|update):)")
_SENTENCE_WORD = re.compile(
    r"\?|(?<![\w@./])(?:I (?=[a-z])|(?i:my|is|are|was|not|cannot|can't|don't|doesn't|still|please|but|error)(?![\w@.]))"
)
_DEVICE = re.compile(
    rf"(?<!\S)(?=[A-Z]|(?<![^\n])[a-z])(?i:(?:{_SENT_FROM}) (?:[\w-]{{1,20}} ){{0,3}}?"
    r"(?:iphone|ipad|ios|android|samsung|galaxy|blackberry|huawei|pixel|outlook|windows|mail|gmail|(?:smart)?phone|mobile))"
    r"(?: (?:[A-Z\d][\w-]{0,20}|for|para|pour|für|per|voor|on|device|smartphone|gesendet)){0,4}"
    r"\.?[ \t]*+(?:<http\S{1,200}>)?(?=\n|$)"
)
_DISCLAIMER = re.compile(
    rf"(?<!\S)(?=[A-Z])(?i:{_NOTICE}|(?:(?:important|notice|confidential): )?(?:{_THIS_MAIL})\b[^.?!]{{0,120}}?"
    r"(?:confiden[tc]i[ae]l|privileged|intended (?:solely|only|for the)|vertraulich|riservat|vertrouwelijk|exclusivamente))"
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Jj]e|[Ii]k|[Mm]ein|[Mm]eu|[Mm]ijn)\b")
_LEGAL_TERM = re.compile(r"(?i)intended recipient|in error|notify the sender|prohibited|virus|liability")
_FOOTER_HINT = re.compile(f"{_SENT_FROM}|{_THIS_MAIL}|{_NOTICE}")

_VERB = re.compile(rf"(?:{_WROTE})\s?:|(?:{_WROTE_BEFORE_NAME})\s[^:]{{0,150}}:")
_OPENER = re.compile(r"(?<![^\s>])(?:On|El|Le|Am|Em|Il|Op) (?=[^\n]{0,30}\d|\w+day)")
_TIME_OR_ADDRESS = re.compile(r"\d[:h]\d\d|\w@\w")
_FIELDS = re.compile(
    r"(?:From|De|Von|Da|Van)\s?:\*?\s"
    r"(?>.{1,200}?\s\*?(?:Sent|Date|Enviad[oa](?: el| em)?|Fecha|Envoyé|Gesendet|Datum|Data|Inviato|Verzonden)\s?:)"
    rf"(?:.{{1,500}}?\s\*?(?:{_SUBJECT})\s?:\*?(?:(?P<subject>[^\n]{{0,200}})\n(?:(?:To|Cc|Date): [^\n]*\n)*)?"
    r"|(?<=Sent:).{1,80}?\sTo:)",
    re.DOTALL,
)
_RULE = re.compile(rf"(?i:--[ ]?(?:(?P<forward>{_FORWARDED})|{_ORIGINAL}) ?--+)|(?P<apple>Begin forwarded message:)")
_QUOTED_LINE = re.compile(r"^[ \t]*+>.*\n?", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^[ \t]*+> ?", re.MULTILINE)
_POINTER = re.compile(
    r"(?i)\b(?:fyi|fwd?|forward(?:ing|ed)|below|inline|abajo|reenv[ií]o|ci-dessous|unten|abaixo|sotto|hieronder)\b|:$"
)
_LETTER = re.compile(r"[^\W\d_]")


def split_mail(text: str, is_mail: bool = False) -> tuple[str, list[str]]:
    """The message and the parts set aside. If nothing would be left, the text is its own message."""
    own: list[str] = []
    aside: list[str] = []
    rest = text.replace("\r\n", "\n").replace("\xa0", " ")
    for _ in range(MAX_MESSAGES):
        message, header, subject, rest = _split_quote(rest)
        aside.append(header)
        message = _trim(message, aside, is_mail or any(aside))
        own.append(message)
        if not (rest.strip() and (is_forward(header) or needs_quote(message))):
            aside += subject, rest
            break
        own.append(subject)
    else:
        own.append(rest)
    aside = [part.strip() for part in aside if part.strip()]
    kept = "\n\n".join(part.strip() for part in own if part.strip())
    return (kept, aside) if aside and _LETTER.search(kept) else (text, [])


def is_forward(text: str) -> bool:
    rule = _RULE.search(text[:100])
    return bool(rule and rule.lastgroup)


def needs_quote(message: str) -> bool:
    """Whether a message has no content but what it quotes: it is empty, a courtesy, or a note such as "see below"."""
    if len(message.split(maxsplit=MAX_NOTE_WORDS)) > MAX_NOTE_WORDS:
        return False
    message = message.strip()
    is_courtesy = _GREETING.fullmatch(message + "\n") or not _without_signature("\n" + message, [])
    return bool(is_courtesy or not _LETTER.search(message) or _POINTER.search(message))


def find_attribution(text: str) -> tuple[int, int] | None:
    """The span of the first "On <date>, <sender> wrote:". History books have neither its time, address nor ">"."""
    for verb in _VERB.finditer(text):
        openers = list(_OPENER.finditer(text, max(verb.start() - 200, 0), verb.start()))
        if not openers:
            continue
        start, end = openers[-1].start(), verb.end()
        after = text[end : end + 10]
        if text.count("\n", start, end) <= 2 and (
            _TIME_OR_ADDRESS.search(text, start, end) or after.lstrip().startswith(">")
        ):
            return start, end
    return None


def _split_quote(text: str) -> tuple[str, str, str, str]:
    """The newest message with its inline answers, the header of what it quotes, that header's subject, and the quote."""
    if ":" not in text and "--" not in text:
        return text, "", "", ""
    attribution = find_attribution(text)
    start, end = attribution or (len(text), len(text))
    subject = ""
    rule, fields = _RULE.search(text, 0, start), _FIELDS.search(text, 0, start)
    if first := min(filter(None, (rule, fields)), key=re.Match.start, default=None):
        start, end = first.span()
        if fields and not _LETTER.search(text, end, fields.start()):
            end, subject = fields.end(), fields["subject"] or ""
    message, header, quote = text[:start].rstrip("-_*> \n") if end > start else text, text[start:end], text[end:]
    if quote.lstrip().startswith(">") and "\n" in quote.lstrip() + quote[:3]:
        answers = _QUOTED_LINE.sub("\n", quote)
        quote = _QUOTE_MARKS.sub("", "".join(_QUOTED_LINE.findall(quote)))
        if answers.strip():
            message = f"{message}\n\n{answers.strip()}"
    return message, header, subject, quote


def _trim(message: str, aside: list[str], is_mail: bool) -> str:
    """A message without its greeting, signature and footers, which are added to `aside`."""
    count = len(aside)
    if greeting := _GREETING.match(message):
        aside.append(greeting[0])
        message = message[greeting.end() :]
    message = _without_footers(message, aside).strip()
    postscript = _POSTSCRIPT.search(message)
    cut = postscript.start() if postscript else len(message)
    body = _without_signature(message[:cut].rstrip(), aside)
    message = f"{body}\n\n{message[cut:].lstrip()}" if postscript else body
    inline = None if greeting else _INLINE_GREETING.match(message)
    if inline and (is_mail or len(aside) > count or inline["addressee"]):
        aside.append(inline[0])
        message = message[inline.end() :]
    return message


def _without_footers(message: str, aside: list[str]) -> str:
    if not _FOOTER_HINT.search(message.lower()):
        return message
    kept: list[str] = []
    in_disclaimer = False
    for paragraph in message.split("\n\n"):
        notice = _DISCLAIMER.search(paragraph)
        start = 0 if in_disclaimer and _LEGAL_TERM.search(paragraph) else notice.start() if notice else len(paragraph)
        follows_text = bool(kept or start)
        in_disclaimer = start < len(paragraph) and follows_text and not _FIRST_PERSON.search(paragraph, start)
        if in_disclaimer:
            aside.append(paragraph[start:])
            paragraph = paragraph[:start]
        aside += _DEVICE.findall(paragraph)
        kept.append(_DEVICE.sub("\n", paragraph))
    return "\n\n".join(kept)


def _without_signature(message: str, aside: list[str]) -> str:
    """A signature runs from a closing, or from a name above contact details, to the next sentence or the end."""
    tail = max(len(message) - MAX_SIGNATURE_CHARACTERS, 0)
    closings = [
        closing
        for pattern in (_CLOSING_LINE, _INLINE_CLOSING, _NAME_LINE)
        for closing in pattern.finditer(message, tail)
    ]
    for closing in sorted(closings, key=re.Match.start):
        lines = [line for line in message[closing.end() :].split("\n") if line.strip()]
        count = next((number for number, line in enumerate(lines) if not _is_signature_line(line)), len(lines))
        signature = "\n".join(lines[:count])
        if lines and not (count and _is_name(lines[0], closing.re is _CLOSING_LINE and "," in closing[0])):
            continue
        if closing.re is _NAME_LINE and not (1 < count == len(lines) and _CONTACT_DETAIL.search(signature)):
            continue
        aside.append(f"{closing[0]}\n{signature}")
        return "\n\n".join(filter(None, (message[: closing.start()].rstrip(), "\n".join(lines[count:]))))
    return message


def _count_lower_case(line: str) -> tuple[int, int]:
    """How many of a line's words are in lower case, and how many are not."""
    words = line.split()
    lower = sum(word.islower() and word.rstrip(".,!:").isalpha() for word in words)
    return lower, len(words) - lower


def _is_signature_line(line: str) -> bool:
    lower, other = _count_lower_case(line)
    is_sentence = lower > other and (lower > 4 or line.rstrip()[-1] in ".!:")
    return not (is_sentence or _SENTENCE_WORD.search(line))


def _is_name(line: str, is_expected: bool) -> bool:
    lower, other = _count_lower_case(line)
    return lower < other or lower + other <= 1 + is_expected
