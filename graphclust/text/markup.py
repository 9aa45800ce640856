"""HTML, JATS and MathML as plain text. Tags that a text only talks about stay words."""

import html
import re
import threading
from collections import Counter
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from html.entities import html5

from lxml import etree


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote body caption center dd details div dl dt figcaption figure footer form h1 h2 h3 "
    "h4 h5 h6 header hr html li main nav ol option p pre section summary table tbody td tfoot th thead tr ul "
    "abstract def disp-formula disp-quote fig kwd list list-item sec title"
)
_HIDDEN = _names("head script style xml annotation annotation-xml")
_EMPTY = _names("area base br break col hr img input link meta wbr")
_KNOWN = (_BLOCKS | _HIDDEN | _EMPTY) | _names(
    "a abbr b big button cite code del em font i iframe ins kbd label mark s small span strike strong sub sup svg tt u "
    "bold ext-link inf inline-formula italic math mi mn mo monospace mrow sc scp tex-math underline xref"
)
_END_IS_OPTIONAL = _names("dd dt li p td th tr")
_NAMESPACE = re.compile(r"(?:jats|mml|ns\d|st\d|[movw]):")
_FLAGS = {
    "hidden": re.compile(r"display: ?none"),
    "pre": re.compile(r"white-space: ?pre"),
    "gmail": re.compile("gmail_quote"),
    "mail": re.compile(
        r"gmail_(?:signature|attr)|moz-(?:signature|cite-prefix)|yahoo_quoted|protonmail_(?:quote|signature)"
        r"""|type=["']?cite|(?:id|class)=["']?(?:x_)?(?:AppleMail|ms-outlook-mobile-)?[Ss]ignature\b"""
        r"|mail-editor-reference-message-container"
    ),
}
MAX_DEPTH = 500  # Deeper tags are flattened, since the parser searches its stack for each end tag.
MAX_TEMPLATE_CHARACTERS = 10_000

# A comment or declaration, or a tag. Its first attribute must have a value: "a<b and c>d" holds no tag.
_TAG = re.compile(
    r"""<(?:!--|!\[(?=if|endif)|(?i:!doctype|\?xml)|(/?)([A-Za-z][\w:-]*+)
    (\s++(?:[A-Za-z][\w:-]++(?=\s*+=)|[a-z](?==["'])|nowrap|noshade|hidden|itemscope|data-)
    (?:="[^"<]*+"|[^<>])*+|\s*+/?)>)""",
    re.VERBOSE,
)
_MARKUP_HINT = re.compile(r"<[A-Za-z/][\w:-]*+[\s/>]")
_TAG_RUN = re.compile(r"(<[^<>]*+>(?:<[^<>]*+>)*+)")
_LONE_BREAK = re.compile(r"""<(?<=[ \n"'(`]<)(?i:[bh]r|wbr)""")
_NEEDS_TEXT = re.compile(r"[< ]pre\b|<(?:head|style|script)")
_CUT_OFF_TAG = re.compile(r'<[a-z]+ [a-z]+="[^>]*$')
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")
_ESCAPED_TAG = re.compile(r"&(amp;)?(?:lt|#0?60|#x3[cC]);")
_ESCAPE = re.compile(r"&(?:lt|gt|amp|quot|apos|#0?(?:34|38|39|60|62)|#x(?:2[267]|3[cCeE]));")
_TALK_OF_TAGS = re.compile(r"\b(?:tags?|elements?|x?html)\b", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_BLANK_LINES = re.compile(r"\n\n\n+")
_parsers = threading.local()


class Role(Enum):
    BODY = "body"
    BLOCKQUOTE = "blockquote"
    MAIL = "a mail program's container for a quote or a signature"


Passage = tuple[Role, str]


def decode_entities(text: str) -> str:
    """Search engines and help desks leave entities such as "&eacute;" in their texts, at times escaped twice."""
    decoded = _ENTITY.sub(_decoded, text) if "&" in text else text
    return text if decoded == text else decoded


def _decoded(entity: re.Match[str]) -> str:
    name = entity[1]
    decoded = html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")
    return " " if decoded.isspace() else decoded


def parse_markup(text: str) -> list[Passage] | None:
    """The visible text in passages, or None if the text is not markup, plain or escaped."""
    if text.startswith("<") and len(text) <= MAX_TEMPLATE_CHARACTERS and not _LONE_BREAK.search(text):
        pieces = _TAG_RUN.split(text.replace("\n", " "))
        words = pieces[2::2]
        between = "".join(words)
        if "<" not in between and ">" not in between and (template := _template(tuple(pieces[1::2]))):
            return [(role, shown) for role, form in template if (shown := _tidy(form.format(*words)))]
    source = _source(text) if _MARKUP_HINT.search(text) else None
    for _ in range(2):
        if source is None and "&" in text and _ESCAPED_TAG.search(text):
            text = _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)
            source = _source(text)
    return None if source is None else _render(source)


@lru_cache(maxsize=512)
def _template(runs: tuple[str, ...]) -> list[Passage] | None:
    """Memoisation: one program writes the same tags around many texts, so they are parsed once, around format fields.

    None if the words between the tags could change the reading.
    """
    joined = "".join(runs)
    tags = [(slash, name.lower()) for slash, name, _ in _TAG.findall(joined)]
    counts = Counter(tags)
    if len(tags) != joined.count("<") or "{" in joined or "}" in joined:
        return None
    if any(not name or (name not in _EMPTY and counts["", name] != counts["/", name]) for _, name in counts):
        return None
    source = _source("".join(f"{run}{{{number}}}" for number, run in enumerate(runs)))
    return None if source is None or _NEEDS_TEXT.search(source) else _render(source)


def _render(source: str) -> list[Passage]:
    if not hasattr(_parsers, "parser"):
        _parsers.parser = etree.HTMLParser(target=_Renderer(), encoding="utf-8", huge_tree=True)
    _parsers.parser.target.reset(has_blockquote="<blockquote" in source)
    return etree.fromstring(source.encode(errors="replace"), _parsers.parser)


def _tidy(text: str) -> str:
    """Entities decoded, and white space collapsed."""
    text = decode_entities(text)
    if "  " in text or " \n" in text or "\n " in text or not text.replace("\n", "").isprintable():
        text = "\n".join([" ".join(line.split()) for line in text.split("\n")])
    return _BLANK_LINES.sub("\n\n", text).strip()


def _source(text: str) -> str | None:
    """The text with all but its real tags escaped, or None if no known tag is real."""
    if "<![CDATA[" in text:
        text = _CDATA.sub("", text)
    tags = list(_TAG.finditer(text))
    counts = Counter([(tag[1], tag[2].lower()) for tag in tags if tag[2]])
    parts: list[str] = []
    done, depth, is_markup, has_layout = 0, 0, False, False
    unclosed: dict[str, int] = {}
    last_comment_end = text.rfind("-->")
    for tag in tags:
        start, end = tag.span()
        slash, name, attributes = tag.groups()
        if start < done:
            continue
        if name is None:
            is_comment = tag[0] == "<!--"
            if is_comment and last_comment_end < start + 2:
                continue
            end = text.find("-->", start + 2) + 3 if is_comment else text.find(">", start, start + 300) + 1
            if not end:
                continue
            written = ""
        else:
            name = name.lower()
            opened, closed = counts.get(("", name), 0), counts.get(("/", name), 0)
            name, is_known, nesting, written = _read_tag(slash, name, attributes)
            if not (is_known or closed or (nesting == 0 and "=" in attributes and is_markup)):
                continue
            if opened != closed and (not (is_known or opened) or _is_mention(tag, name, opened, closed, len(tags))):
                continue
            if len(tags) == 2 and tags[0].end() == tags[1].start() and name not in _EMPTY and " <" in text:
                continue  # "What is <b></b> for?"
            # A stray "<B>" or "<HR>", as in an encoded file, does not make a text markup.
            is_markup |= is_known and bool(
                (opened and closed) or not start or tag[2].islower() or name == "br" or (name == "p" and opened > 1)
            )
            has_layout |= name in _BLOCKS or name == "br"
            if nesting > 0 or unclosed.get(name):
                unclosed[name] = unclosed.get(name, 0) + nesting
                depth += nesting
            if name == "title" and ("/", "head") in counts:
                written = f"<{slash}style>"  # A page's title is hidden, unlike a JATS section's.
            elif depth > MAX_DEPTH and name not in _HIDDEN:
                written = "<br><br>" if name in _BLOCKS or name == "br" else ""
        parts += text[done:start].replace("&", "&amp;").replace("<", "&lt;"), written
        done = end
    if not is_markup:
        return None
    cut_off = _CUT_OFF_TAG.match(text, max(text.rfind("<"), done))
    parts.append(text[done : cut_off.start() if cut_off else None].replace("&", "&amp;").replace("<", "&lt;"))
    # Plain text with a few inline tags keeps its own line breaks.
    return ("<html>" if has_layout else "<pre>") + "".join(parts)


@lru_cache(maxsize=1024)
def _read_tag(slash: str, name: str, attributes: str) -> tuple[str, bool, int, str]:
    """A tag's plain name, whether it is known, its change of depth, and the tag with only the flags that we render."""
    prefix = _NAMESPACE.match(name)
    if prefix:
        name = "span" if name == "o:p" else name[prefix.end() :]
    is_empty = name in _EMPTY or attributes.endswith("/")
    # The parser would read the first three as raw text, and stop after the next two.
    written = "section" if name in ("title", "textarea", "iframe", "html", "body") else name
    if name in ("br", "break"):
        slash, written = "", "br"
    flags = "".join(f" {flag}" for flag, pattern in _FLAGS.items() if pattern.search(attributes))
    end = f"</{written}>" if is_empty and name not in _EMPTY else ""
    return (
        name,
        bool(prefix) or name in _KNOWN,
        0 if is_empty else -1 if slash else 1,
        f"<{slash}{written}{flags}>{end}",
    )


def _is_mention(tag: re.Match[str], name: str, opened: int, closed: int, tag_count: int) -> bool:
    """Whether a tag that may lack its partner is the subject of a sentence, or a type as in `List<Object>`."""
    text, (start, end) = tag.string, tag.span()
    before, after = text[max(start - 40, 0) : start], text[end : end + 1]
    if tag[1]:
        return not opened and before.endswith(" ") and bool(after)
    if opened < closed:
        return False
    if before.endswith("<code>") and not closed:
        return True
    stands_alone = not after.isalnum() and after != "<" and (not before or before[-1] in " \n\"'(`")
    if name in _EMPTY or tag[3].endswith("/"):
        if not tag[3] and name not in ("br", "hr", "wbr"):
            return True
        is_lone = tag_count == 1 and name not in ("br", "hr", "break", "img")
        is_discussed = after == "?" or _TALK_OF_TAGS.search(before + text[end : end + 40])
        return stands_alone and not closed and bool(is_lone or is_discussed)
    if tag_count == 1 and name != "p" and not (after.isalnum() and (tag[3] or not before)):
        return True
    if before[-1:].isalnum():
        return not (closed or tag[3] or after.isalnum() or name in _END_IS_OPTIONAL)
    if name in _HIDDEN and not closed and not tag[3] and name != "head":
        return True  # It would hide the rest of the text.
    if not before:
        return stands_alone and not closed and opened == 1 and name not in ("html", "body", "ul", "ol", "table")
    # A run of unclosed paragraphs or items is layout, as is a tag that opens a line or follows a tag or a sentence.
    is_layout = name in _END_IS_OPTIONAL and opened - closed > 1
    return stands_alone and not is_layout and before.rstrip(" ")[-1:] not in ">\n.!?"


class _Renderer:
    """A target for the parser's events, which lays text out as a browser would."""

    def reset(self, has_blockquote: bool) -> None:
        self.has_blockquote = has_blockquote
        self.passages: list[Passage] = []
        self.pieces: list[str] = []
        self.role = Role.BODY
        self.states: list[tuple[Role, bool, bool]] = []
        self.is_hidden = self.keeps_lines = False

    def start(self, name: str, flags: Mapping[str, str]) -> None:
        self.states.append((self.role, self.is_hidden, self.keeps_lines))
        if name in _BLOCKS:
            self.pieces.append("\n\n")
        elif name == "br":
            self.pieces.append("\n")
        self.is_hidden |= name in _HIDDEN
        self.keeps_lines |= name == "pre"
        if flags:
            self.is_hidden |= "hidden" in flags
            self.keeps_lines |= "pre" in flags
            # Inline answers stand between the blockquotes of Gmail's container, so it counts only if it has none.
            if "mail" in flags or ("gmail" in flags and (name == "blockquote" or not self.has_blockquote)):
                self._switch(Role.MAIL)
        if name == "blockquote" and self.role is Role.BODY:
            self._switch(Role.BLOCKQUOTE)

    def end(self, name: str) -> None:
        role, self.is_hidden, self.keeps_lines = self.states.pop()
        if name in _BLOCKS:
            self.pieces.append("\n\n")
        if role is not self.role:
            self._switch(role)

    def data(self, text: str) -> None:
        if not self.is_hidden:
            self.pieces.append(text if self.keeps_lines else text.replace("\n", " "))

    def close(self) -> list[Passage]:
        self._switch(Role.BODY)
        return self.passages

    def _switch(self, role: Role) -> None:
        if text := _tidy("".join(self.pieces)):
            self.passages.append((self.role, text))
        self.role, self.pieces = role, []
