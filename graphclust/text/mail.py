"""Greetings, signatures, disclaimers and quoted replies, in English and six other European languages.

Every gap in a pattern is bounded, so that time is linear in the length of the text.
"""

import re
from functools import cache, lru_cache
from itertools import takewhile

import numpy as np

from graphclust.text import cues as cue

MAX_MESSAGES = 5  # How far into a thread to look for content.
MAX_SIGNATURE_LINES = 8  # For one that no closing announces.
MAX_SIGN_OFF_CHARACTERS = 80  # A closing and a name, above a delimited signature.
MAX_NOTE_WORDS = 20  # A longer text above a quote is a message, even if it says "see below".
MAX_HEADER_CHARACTERS = 800
MAX_TITLE_WORDS = 12
MAX_REMARK_WORDS = 3
LONG_QUOTE_WORDS = 50  # A title or a remark above a quote of this length is not the content.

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
    "|(?:com os )?(?:melhores )?cumprimentos"
    "|(?:cordiali|distinti) saluti|(?:met )?vriendelijke groet(?:en)?|hoogachtend"
)
_THANKS = (
    "(?:many )?(?:thanks|thank you)(?: (?:so|very) much| a lot)?(?: again| in advance| for your (?:help|time))?"
    "|cheers|take care|thx|respectfully|all the best|(?:muchas )?gracias|merci(?: beaucoup| d['’]avance)?"
    "|danke|vielen dank|gru(?:ß|ss)|mfg|(?:muito )?obrigad[oa]|abraços?|grazie(?: mille)?|saluti"
    "|(?:alvast )?bedankt|groet(?:en|jes)?|mvg"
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
_NOTICE = (
    "confidentiality notice:|please consider the environment before printing|if you are not the intended recipient"
    "|caution: this e-?mail originated"
)
_WROTE = "wrote|escribió|a écrit|escreveu|ha scritto"
_WROTE_BEFORE_NAME = "schrieb|schreef"
_OPENERS = "On|El|Le|Am|Em|Il|Op"
_FROM = "From|De|Von|Da|Van"
_SUBJECT = "Subject|Asunto|Objet|Betreff|Assunto|Oggetto|Onderwerp"
_FORWARD_PREFIX = "fwd?|wg|tr|rv|enc|i|doorst"
_REPLY_PREFIX = "re|aw|res|r|antw"
_ORIGINAL = (
    "original message|mensaje original|message d['’]origine|ursprüngliche nachricht|mensagem original"
    "|messaggio originale|oorspronkelijk bericht"
)
_FORWARDED = (
    "forwarded message|mensaje reenviado|message transféré|weitergeleitete nachricht|mensagem encaminhada"
    "|messaggio inoltrato|doorgestuurd bericht"
)
_CONTACT = (
    r"(?:[Tt][eé]l|[Pp]hone|[Mm]obile?|[Ff]ax)[.: ]{1,9}[+(\d]|\+\d[\d ().-]{8}|\w@[\w-]+\.|\d{3}[ .-]\d{4}"
    r"| (?:Ltd|Inc|LLC|GmbH)\b"
)

_NAME = r"[A-ZÀ-Þ][\w'’-]{0,30}+"
_GREETING = re.compile(
    rf"\s*+(?i:{_HELLO})(?:,?[ /]{{1,2}}(?!World|I\b)(?>(?i:{_ADDRESSEE})(?![\w-])|{_NAME})){{0,5}}"
    r"(?: [a-z]{2,12}(?=,))?(?: ?[,!:.]*+[ \t]*+\n)"
)
_INLINE_GREETING = re.compile(
    rf"\s*+(?i:{_HELLO}|madame, monsieur)(?P<addressee>(?:[ /](?!World)(?:(?i:{_ADDRESSEE})(?!\w)|{_NAME})){{0,4}})"
    "[,!] "
)
_GREETED = re.compile(rf"\s*+(?i:{_HELLO})\b(?P<names>[^\n]*)")
_KNOWN_ADDRESSEE = re.compile(rf"(?i)\b(?:{_ADDRESSEE})(?!\w)")
_CLOSING = re.compile(f"{_REGARDS}|{_THANKS}", re.IGNORECASE)
_CLOSING_LINE = re.compile(
    rf"\n[ \t]*+(?=[^\n]{{2,45}}+(?:\n|$))(?i:{_REGARDS}|{_THANKS}|{_BRIEF_CLOSING})[ \t]*+[,.!]*+[ \t]*+(?=\n|$)"
)
_INLINE_CLOSING = re.compile(
    rf"\s(?=[A-Z])(?:(?i:{_REGARDS})[,.]?(?: +(?={_NAME})|(?=\n|$))|(?i:{_THANKS})[,!.]\s+(?={_NAME})"
    rf"|(?<=\n)(?i:{_THANKS}) (?={_NAME}$))"
)
_FIRST_NAME = rf"(?:(?:Dr|Prof|Mrs?|Ms)\.? )?{_NAME}(?: [A-Z]\.| van| de| von)?"
_NAME_LINE = re.compile(rf"\n\n[ \t]*+(?={_FIRST_NAME}(?: {_NAME}){{1,2}} *(?:\n|[,|] ))")
_COMMA_LINE = re.compile(
    rf"\n(?:(?<=[.?!)]\n)|(?<=[.?!)] \n)|\n)[ \t]*+[A-ZÀ-Þ][^\n\d:]{{1,{cue.MAX_CLOSING_CHARACTERS}}},"
    rf"(?=[ \t]*+\n\s{{0,9}}{_FIRST_NAME}(?: {_NAME}){{0,2}} *(?:\n|$|[,|] ))"
)
_COURTESY = re.compile(r"(?i)thank|appreciat|grateful|look(?:ing)? forward|please (?:advise|help|let)")
_JOB_TITLE = re.compile(
    r"\b(?:Accountant|Administrator|Advis[eo]r|Analyst|Assistant|Associate|C[EFOT]O|Consultant|Coordinator|Counsel"
    r"|Designer|Developer|Director|Engineer|Executive|Founder|Head|Lead|Lecturer|Manager|Nurse|Officer|President"
    r"|Professor|Representative|Secretary|Specialist|Supervisor|Teacher|Technician)\b"
)
_ANNOUNCEMENT = re.compile(r"(?i)\b(?:these|following|follows|below)\b[^.?!\n]{0,30}\.?$")
_PLAIN_TITLE = re.compile(rf"\s*+{_NAME}(?:,? (?:{_NAME}|of|and|for|de|[&|-])){{0,5}}\.?\s*+")
_REFERENCE = re.compile(r"(?i)\b(?:order|invoice|request|ticket|case|ref|serial|model|part)\W{1,3}\d")
_SIGNATURE_STARTS = (
    (cue.CLOSING_LINE, _CLOSING_LINE),
    (cue.INLINE_CLOSING, _INLINE_CLOSING),
    (cue.COMMA_LINE, _COMMA_LINE),
    (cue.NAME_LINE, _NAME_LINE),
)
_LAST_NAME_LINE = re.compile(rf"(?<=[.?!])\n\n?[-–~]? ?{_NAME}(?: {_NAME})?$")
_CONTACT_DETAIL = re.compile(_CONTACT)
_POSTSCRIPT = re.compile(r"\s(?=[PpNEU])(?:P\.? ?[SD][.:]|P\.?S\b|p\.s\.|ps:|N\.?B[.:]|(?i:edit|update):)")
_SENTENCE_WORD = re.compile(
    r"\?|(?<![\w@./])(?:I (?=[a-z])|(?i:my|is|are|was|not|cannot|can't|don't|doesn't|still|please|but|error)(?![\w@.]))"
)
_FUNCTION_WORD = re.compile(r"(?i)\b(?:the|it|also|this|that|we|you|no|when|after|since)\b")
_DEVICE = re.compile(
    rf"(?<!\S)(?=[A-Z]|(?<![^\n])[a-z])((?i:(?:{_SENT_FROM}) (?:[\w-]{{1,20}} ){{0,3}}?"
    r"(?:iphone|ipad|ios|android|samsung|galaxy|blackberry|huawei|pixel|outlook|windows|mail|gmail|(?:smart)?phone|mobile))"
    r"(?: (?:[A-Z\d][\w-]{0,20}|for|para|pour|für|per|voor|on|device|smartphone|gesendet)){0,4}"
    r"\.?[ \t]*+(?:<http\S{1,200}>)?)(?=\n|$)"
)
_DISCLAIMER = re.compile(
    rf"(?<!\S)(?=[A-Z])(?i:{_NOTICE}|(?:(?:important|notice|confidential|disclaimer): )?"
    rf"(?:{_THIS_MAIL})"
    r"(?:(?:,| \(| (?:and|y|et|und|e|en) )[^.?!]{0,120}?|(?: (?!about|says)\w{1,20}){1,3} | may contain [^.?!]{0,40}?)"
    r"(?:confiden[tc]i[ae]l|privileged|intended (?:solely|only|for the)"
    r"|vertraulich|riservat|vertrouwelijk|exclusivamente))"
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ii]ch|[Jj]e|[Ii]k|[Mm]ein|[Mm]eu|[Mm]ijn)\b")
_LEGAL_TERM = re.compile(r"(?i)intended recipient|in error|notify the sender|prohibited|virus|liability")
_COMPLAINT = re.compile(r"(?i)\?|\b(?:was|were|got|cannot|can['’]t|won['’]t|but|why|flagged|marked|blocked)\b")

_VERB = re.compile(rf"(?:{_WROTE}|{_WROTE_BEFORE_NAME})(?:\s?:|(?<=[bf])\s(?:[^:]|:\w){{0,150}}+:)")
_OPENER = re.compile(rf"(?:{_OPENERS})(?<![^\s>]..) (?=[^\n]{{0,30}}\d|\w+day)")
_ADDRESS_OR_TIMESTAMP = re.compile(r"\w@\w|(?:\d{4}|\d/\d\d)\b.{1,12}\d[:h]\d\d|day, .{4,20} 20\d\d, ")
_TIME = re.compile(r"\d[:h]\d\d")
_TO_OR_SENT = re.compile(r"\s\*?(?:To|Para|À|Pour|An|A|Aan|Sent)\s?:")
_FIELDS = re.compile(
    rf"(?:{_FROM})\s?:\*?\s"
    r"(?>.{1,200}?\s\*?(?:Sent|Date|Enviad[oa](?: el| em)?|Fecha|Envoyé|Gesendet|Datum|Data|Inviato|Verzonden)\s?:)"
    rf"(?:.{{1,500}}?\s\*?(?:{_SUBJECT})\s?:\*?(?:(?P<subject>[^\n]{{0,200}})\n(?:(?:To|Cc|Date): [^\n]*\n)*)?"
    r"|(?<=Sent:).{1,80}?\sTo:)",
    re.DOTALL,
)
_RULE = re.compile(rf"--(?i:[ ]?(?:(?P<forward>{_FORWARDED})|{_ORIGINAL}) ?--+)|(?P<apple>Begin forwarded message:)")
_SUBJECT_FIELD = re.compile(
    rf"\s\*?(?:{_SUBJECT})\s?:\*?\s*+(?i:(?P<forward>(?:{_FORWARD_PREFIX}) ?:)|(?P<reply>(?:{_REPLY_PREFIX})\b))?"
)
_SUBJECT_PREFIXES = re.compile(rf"(?i)^(?:\s*+(?:{_FORWARD_PREFIX}|{_REPLY_PREFIX}) ?:)+")
_ADDRESS_OR_DATE = re.compile(r"\w@\w|\d[:h]\d\d|\d{4}|\d/\d|Sent:")
_LABELLED_VALUE = re.compile(r"\w ?[:=|] ?\w")
_QUOTE_MARKS = re.compile(r"^[ \t]*+(?:[|:]|[^\s>]{0,4}>) ?", re.MULTILINE)
_QUOTED_LINE = re.compile(rf"{_QUOTE_MARKS.pattern}.*\n?", re.MULTILINE)
_POINTER = re.compile(
    r"\b(?:fyi|fwd?|forward(?:ing|ed)|(?:see|answers|comments|replies|message|e?mail)\b.{0,20} below"
    r"|(?:look (?:at|into)|handle|deal with) this"
    r"|inline|abajo|reenv[ií]o|ci-dessous|unten|abaixo|sotto|hieronder)\b"
)
_LETTER = re.compile(r"[^\W\d_]")


@cache
def _trie() -> tuple[np.ndarray, np.ndarray]:
    return cue.build_trie(
        {
            cue.GREETING: _HELLO,
            cue.OPENER: _OPENERS,
            cue.VERB: f"{_WROTE}|{_WROTE_BEFORE_NAME}",
            cue.HEADER: f"(?:{_FROM})[ \xa0]?:|{_ORIGINAL}|{_FORWARDED}",
            cue.DEVICE: _SENT_FROM,
            cue.DISCLAIMER: f"{_THIS_MAIL}|{_NOTICE}",
            cue.CLOSING: f"{_REGARDS}|{_THANKS}|{_BRIEF_CLOSING}",
            cue.POSTSCRIPT: "p.? ?[sd]|n.?b|edit:|update:",
        }
    )


def mail_cues(data: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each text, bits that say which searches of `split_mail` can succeed."""
    return cue.find_cues(data, offsets, *_trie())


def split_mail(text: str, cues: int, is_mail: bool) -> tuple[str, list[str]]:
    """The message and the parts set aside. If nothing would be left, the text is its own message."""
    own: list[str] = []
    aside: list[str] = []
    rest = (text.replace("\r\n", "\n") if "\r" in text else text).replace("\xa0", " ")
    for _ in range(MAX_MESSAGES):
        if not cues & (cue.ATTRIBUTION | cue.HEADER):
            own.append(_trim(rest, aside, cues, is_mail))
            break
        whole, header, subject, rest = _split_quote(rest, cues)
        aside.append(header)
        message = _trim(whole, aside, cues, is_mail or any(aside))
        own.append(message)
        opening = header + rest[:20]  # Without line breaks, the subject is in the rest.
        is_content = is_forward(opening) or _is_own_header(opening, message)
        if not (rest.strip() and (is_content or needs_quote(message, rest, message == whole.strip()))):
            aside += subject, rest
            break
        own.append(_SUBJECT_PREFIXES.sub("", subject))
        rest = _SUBJECT_PREFIXES.sub("", rest) if header.endswith(":") and _SUBJECT_FIELD.search(header) else rest
    else:
        own.append(rest)
    aside = list(filter(None, map(str.strip, aside)))
    kept = "\n\n".join(filter(None, map(str.strip, own))) if aside else ""
    return (kept, aside) if _LETTER.search(kept) else (text, [])


def is_forward(text: str) -> bool:
    """Whether a quote opens with the rule of a forward, or with a header whose subject is one."""
    rule = ("--" in text or "Begin" in text) and _RULE.search(text, 0, 100)
    subject = _SUBJECT_FIELD.search(text, 0, MAX_HEADER_CHARACTERS)
    return bool((rule and rule.lastgroup) or (subject and subject["forward"]))


def _is_own_header(header: str, above: str) -> bool:
    """Whether fields head the message itself: they are no reply, and are a form's or stand below metadata."""
    subject = _SUBJECT_FIELD.search(header)
    if not subject or subject["reply"] or _RULE.search(header):
        return False
    return not _ADDRESS_OR_DATE.search(header) or all(map(_is_metadata, filter(str.strip, above.split("\n"))))


def _is_metadata(line: str) -> bool:
    """Labelled values, or mostly capitalised words and numbers."""
    if _SENTENCE_WORD.search(line) or _FUNCTION_WORD.search(line):
        return False
    words = line.split()
    labels = sum(word[0].isupper() or not word[0].isalpha() for word in words)
    return 2 * labels > len(words) or 4 * len(_LABELLED_VALUE.findall(line)) >= len(words)


def is_signed(message: str) -> bool:
    """Whether a message ends with a signature."""
    signature: list[str] = []
    rest = _without_signature(message, signature, cue.SIGNATURE)
    return bool(signature) and message.startswith(rest)


def needs_quote(message: str, quote: str, may_be_title: bool = False) -> bool:
    """Whether the content is in the quote: the message is a courtesy, says "see below", or only heads a long quote."""
    words = len(message.split(maxsplit=MAX_NOTE_WORDS))
    if words > MAX_NOTE_WORDS:
        return False
    message = message.strip()
    if not _LETTER.search(message) or message.endswith(":") or _POINTER.search(message.lower()):
        return True
    is_heading = message.isupper() or not (message[0].islower() or message[-1] in ".?!")
    is_title = may_be_title and is_heading and "\n" not in message
    # Scripts without spaces have few "words", so the characters count too.
    limit = MAX_TITLE_WORDS if is_title else MAX_REMARK_WORDS
    is_brief = words <= limit and len(message) <= (10 if message.isascii() or words > 1 else 3) * limit
    if is_brief and len(quote.split(maxsplit=LONG_QUOTE_WORDS)) > LONG_QUOTE_WORDS:
        return True
    return bool(
        _GREETING.fullmatch(message + "\n")
        or (_CLOSING.match(message) and not _without_signature("\n" + message, [], cue.SIGNATURE))
    )


def find_attribution(text: str) -> tuple[int, int] | None:
    """The span of the first "On <date>, <sender> wrote:". Prose lacks its timestamp, address or ">"."""
    for verb in _VERB.finditer(text):
        openers = list(_OPENER.finditer(text, max(verb.start() - cue.MAX_ATTRIBUTION_CHARACTERS, 0), verb.start()))
        if not openers:
            continue
        start, end = openers[-1].start(), verb.end()
        after = text[end : end + 10].lstrip(" ")
        is_header = (
            after.lstrip().startswith(">")
            or _ADDRESS_OR_TIMESTAMP.search(text, start, end)
            or (after.startswith("\n") and _TIME.search(text, start, end))
        )
        if is_header and text.count("\n", start, end) <= 2:
            return start, end
    return None


def _split_quote(text: str, cues: int) -> tuple[str, str, str, str]:
    """The newest message with its inline answers, and the header, subject and text of what it quotes."""
    attribution = find_attribution(text) if cues & cue.ATTRIBUTION else None
    start, end = attribution or (len(text), len(text))
    subject = ""
    rule, fields = (_RULE.search(text, 0, start), _FIELDS.search(text, 0, start)) if cues & cue.HEADER else (None, None)
    if fields and fields.start() and not (rule or _TO_OR_SENT.search(fields[0])):
        fields = None  # A contact form writes these above the message itself.
    if first := min(rule, fields, key=re.Match.start) if rule and fields else rule or fields:
        start, end = first.span()
        if fields and not _LETTER.search(text, end, fields.start()):
            end, subject = fields.end(), fields["subject"] or ""
    if start == end:
        return text, "", "", ""
    message, header, quote = text[:start].rstrip("-_*> \n"), text[start:end], text[end:]
    # Where quoted lines are marked, the others are inline answers.
    is_marked = _QUOTE_MARKS.match(quote.lstrip()) if first else _QUOTE_MARKS.search(quote, 0, 200)
    if is_marked and "\n" in quote:
        answers = _QUOTED_LINE.sub("\n", quote)
        quote = _QUOTE_MARKS.sub("", "".join(_QUOTED_LINE.findall(quote)))
        if answers.strip():
            message = f"{message}\n\n{answers.strip()}"
    return message, header, subject, quote


def _trim(message: str, aside: list[str], cues: int, is_mail: bool) -> str:
    """A message without its greeting, signature and footers, which are added to `aside`."""
    count, whole = len(aside), message
    if greeting := cues & cue.GREETING and _GREETING.match(message):
        aside.append(greeting[0])
        message = message[greeting.end() :]
    if cues & cue.DISCLAIMER:
        message = _without_disclaimers(message, aside)
    if cues & cue.DEVICE:
        parts = _DEVICE.split(message)
        aside += parts[1::2]
        message = "\n".join(parts[::2])
    body, postscript = message.strip(), ""
    if cues & cue.POSTSCRIPT and (mark := _POSTSCRIPT.search(body, len(body) - 2 * cue.MAX_SIGNATURE_CHARACTERS)):
        body, postscript = body[: mark.start()].rstrip(), "\n\n" + body[mark.start() :].lstrip()
    if cues & cue.SIGNATURE:
        body = _without_signature(body, aside, cues)
    if greeting and not is_mail and len(aside) == count + 1 and _may_be_title(greeting[0]):
        aside.pop()
        return whole
    if greeting and "\n" in body and (name := _LAST_NAME_LINE.search(body, len(body) - 70)):
        aside.append(name[0])
        body = body[: name.start()]
    message = body + postscript
    inline = _INLINE_GREETING.match(message) if cues & cue.GREETING and not greeting else None
    # People also open a chat message or a title in this way, so it takes an addressee or another mail part.
    is_addressed = inline and inline["addressee"] not in ("", " there") and not inline[0].startswith("Hey")
    if inline and (is_mail or len(aside) > count or (is_addressed and not _may_be_title(inline[0].rstrip(", ")))):
        aside.append(inline[0])
        message = message[inline.end() :]
    return message


def _may_be_title(greeting: str) -> bool:
    """Whether a greeting is weak evidence, as "Hi Fi Speakers" is: several unknown words, and no "Name,"."""
    greeted = _GREETED.match(greeting)
    names = greeted["names"].strip(" ,") if greeted else ""
    if " " not in names or _KNOWN_ADDRESSEE.search(names):
        return False
    return names.split()[-1].islower() or not greeting.rstrip().endswith((",", ":"))


def _without_disclaimers(message: str, aside: list[str]) -> str:
    kept: list[str] = []
    in_disclaimer = False
    for paragraph in message.split("\n\n"):
        notice = _DISCLAIMER.search(paragraph)
        start = 0 if in_disclaimer and _LEGAL_TERM.search(paragraph) else notice.start() if notice else len(paragraph)
        follows_text = bool(kept or start)
        in_disclaimer = start < len(paragraph) and follows_text and not _FIRST_PERSON.search(paragraph, start)
        if in_disclaimer and _COMPLAINT.search(paragraph, start):  # It may tell what happened to a message.
            in_disclaimer = bool(_LEGAL_TERM.search(paragraph, start))
        if in_disclaimer:
            aside.append(paragraph[start:])
            paragraph = paragraph[:start]
        kept.append(paragraph)
    return "\n\n".join(kept)


def _without_signature(message: str, aside: list[str], cues: int) -> str:
    """A signature runs from a closing or a name to the next sentence or the end."""
    tail = len(message) - cue.MAX_SIGNATURE_CHARACTERS
    above, delimiter, below = message.rpartition("\n-- \n")  # RFC 3676: all below it is the signature.
    if delimiter and len(above) >= tail:
        aside.append(below)
        message = above.rstrip()
        tail = len(message) - MAX_SIGN_OFF_CHARACTERS
    closings: list[re.Match[str]] = []
    for bit, pattern in _SIGNATURE_STARTS:
        if cues & bit:
            closings += pattern.finditer(message, tail)
    for closing in sorted(closings, key=re.Match.start):
        lines = list(filter(str.strip, message[closing.end() :].split("\n")))
        if closing.re in (_NAME_LINE, _COMMA_LINE) and not _is_signature_block(closing, lines):
            continue
        count = len(list(takewhile(_is_signature_line, lines)))
        signature = "\n".join(lines[:count])
        if lines and not (count and _is_name(lines[0], closing.re is _CLOSING_LINE and "," in closing[0])):
            continue
        aside.append(f"{closing[0]}\n{signature}")
        rest: list[str] = []
        for line in lines[count:]:
            (aside if _CONTACT_DETAIL.search(line) and _is_signature_line(line) else rest).append(line)
        return "\n\n".join(filter(None, (message[: closing.start()].rstrip(), "\n".join(rest))))
    return message


def _is_signature_block(start: re.Match[str], lines: list[str]) -> bool:
    """Whether the last lines, which open with a name but follow no known closing, are a signature and not a list."""
    if len(lines) > MAX_SIGNATURE_LINES or not all(map(_is_signature_line, lines)):
        return False
    above, block = start.string[max(start.start() - 80, 0) : start.start()].rstrip(), "\n".join(lines).strip()
    if above.endswith(":") or _REFERENCE.search(block):
        return False
    if start.re is _COMMA_LINE:
        return bool(_COURTESY.search(start[0]) or not _SENTENCE_WORD.search(start[0]))
    name, *details = re.split(r"[\n,|]", block, maxsplit=1)
    if _JOB_TITLE.search(name) or not details:
        return False
    if len(lines) > 1 and _CONTACT_DETAIL.search(block):
        return True
    if _ANNOUNCEMENT.search(above):
        return False
    if _JOB_TITLE.search(details[0]):
        return True
    return len(lines) > 1 and above.endswith((".", "?", "!")) and all(map(_PLAIN_TITLE.fullmatch, lines))


def _count_lower_case(line: str) -> tuple[int, int]:
    """How many of a line's words are in lower case, and how many are not."""
    words = line.split()
    lower = len([word for word in filter(str.islower, words) if word.rstrip(".,!:").isalpha()])
    return lower, len(words) - lower


@lru_cache(maxsize=4096)  # People sign each of their mails alike.
def _is_signature_line(line: str) -> bool:
    lower, other = _count_lower_case(line)
    is_sentence = lower > other and (lower > 3 or line.rstrip()[-1] in ".!:" or _FUNCTION_WORD.search(line))
    return not (is_sentence or _SENTENCE_WORD.search(line))


@lru_cache(maxsize=4096)
def _is_name(line: str, is_expected: bool) -> bool:
    lower, other = _count_lower_case(line)
    return lower < other or lower + other <= 1 + is_expected
