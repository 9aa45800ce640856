"""Links, e-mail addresses and DOIs, and the words in them that are worth searching for."""

import re
from itertools import filterfalse
from urllib.parse import unquote

# Every link holds one of these. It is a prefilter for RE2.
LINK_HINT = r"://|@[\w-]+\.|www\d?\.|WWW\.|\.(?:com|org|edu|gov|co\.uk)\b|\.[a-z]{2,3}/|10\.\d{4,9}/"

_LETTER = "A-Za-z0-9À-ɏ"  # Latin only, since Chinese follows a link with no space.
_PATH = r"[!#-;=?-\[\]_a-z~À-ɏͰ-ӿ]*"
_HOST = rf"(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}"
_LINK = re.compile(
    rf"""(?<![{_LETTER}_-])(?:
    (?P<doi>(?i:doi:|(?:https?://)?(?:dx\.)?doi\.org/)?10\.\d{{4,9}}/(?!\d+\b(?![.-]\w)){_PATH})
    |(?:(?i:https?|s?ftp)://|(?i:www\d?)\.)(?=\w)(?P<url>{_PATH})
    |(?:mailto:)?(?P<user>[{_LETTER}_][{_LETTER}_.+%-]{{0,63}}+)@(?!\dx\.)(?P<domain>{_HOST}[A-Za-z]{{2,24}}+)
    |(?<![.@])(?P<page>{_HOST}(?:com|org|edu|gov|uk|de|fr|nl|ly|be|co)/(?=\w){_PATH})
    |(?<![.@])(?!dot\.com)(?P<site>{_HOST}?)(?:co\.uk|(?:com|org|edu|gov)(?:\.[a-z]{{2}})?)(?![{_LETTER}]|\.[a-z])
    )""",
    re.VERBOSE,
)
# The same hints, as patterns that open with a literal, which `re` finds ten times as fast.
_ANCHORS = [
    re.compile(r"@[\w-]+\."),
    re.compile("://"),
    re.compile(r"\.(?:(?<=www\.)|(?<=www\d\.)|(?<=WWW\.)|com|org|edu|gov|co\.uk|[a-z]{2,3}/|\d{4,9}/)"),
]
_REST_OF_WORD = re.compile(r"\S*")
_SUFFIX = re.compile(r"(?:\.(?:com?|org|net|edu|gov|ac))?\.\w+(?::\d+)?$")
_NOISE = re.compile(r".{25,}|.*\d.*\d.*|.|www\d?|https?|com|org|index|[sx]?html?|php|aspx?|jsp|pdf", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
PAUSE = "…"


def split_links(text: str) -> tuple[str, list[str]]:
    """The text with a pause for each link, and each link's words. A bare site name loses only its suffix."""
    found: list[str] = []

    def replace(link: re.Match[str]) -> str:
        if link["site"]:
            return link["site"][:-1]
        address = link[0].rstrip(".,;:!?)]'*")
        if link["user"]:
            found.append(_words(f"{link['user']} {_SUFFIX.sub('', link['domain'])}"))
        elif link["doi"]:
            found.append("")
        else:
            host, _, path = re.split("[?#]", (link["url"] or link["page"]).rstrip(".,;:!?)]'*"))[0].partition("/")
            found.append(_words(f"{_SUFFIX.sub('', host)} {unquote(path)}"))
        return PAUSE + link[0][len(address) :]

    # The full pattern is slow, so it sees only the words that hold a hint.
    parts: list[str] = []
    done = 0
    for position in sorted([hint.start() for anchor in _ANCHORS for hint in anchor.finditer(text)]):
        if position >= done and (rest := _REST_OF_WORD.match(text, position)):
            start = max(text.rfind(" ", done, position), text.rfind("\n", done, position), done)
            parts += text[done:start], _LINK.sub(replace, text[start : rest.end()])
            done = rest.end()
    cleaned = "".join(parts) + text[done:]
    return (text if cleaned == text else cleaned), found


def _words(address: str) -> str:
    return " ".join(filterfalse(_NOISE.fullmatch, _WORD.findall(address)))
