"""A light stemmer for Korean, which writes particles and verb endings onto its nouns: longest-match suffix stripping.

A particle must agree with the syllable before it and leave two syllables, so 사과, 회의 and 국가 stay whole.
"""

import re
from collections import Counter

SHORT_NOUNS = frozenset(
    "값강곡국글금길꽃꿈눈뇌돈땅맛몸문물밤밥방법별병봄불비빵산색섬쌀술숲암앱약옷왕잠질집짐차책춤컵팀폰표피힘"
)

_AFTER_CONSONANT = "이 은 을 과 과의 과는 이나 이랑 이라는 이라고 이란 이며 이고 이었다 이에요 으로"
_AFTER_VOWEL = "가 는 를 와 와의 와는 랑 라는 라고 였다 예요"
_AFTER_EITHER = """
    의 에 도 만 들 에서 에게 에는 에도 에만 에의 한테 께서 까지 부터 보다 처럼 마다 조차 밖에 이다 입니다 인데 인가요
    하다 한다 하는 하고 하여 하며 하면 하기 하지 하게 해서 해요 해야 했다 했고 했는데 했어요 했습니다 합니다 하였다
    되다 된다 되는 되고 되어 되지 됐다 됐어요 됩니다 되었다 되었습니다
"""
# Nouns, and ends of compounds, whose last syllable only looks like a particle.
_NOUN_ENDS = tuple(
    """
    고양이 어린이 원숭이 호랑이 늙은이 젊은이 지팡이 곰팡이 달팽이 거북이 목걸이 귀걸이 옷걸이 손잡이 놀이 길이 높이
    떡볶이 맞벌이 나들이 쌍둥이 오뚝이 종이 전문가 평가 국가 작가 휴가 소설가 예술가 정치가 사업가 건축가 투자가
    애호가 주의 회의 강의 논의 합의 협의 문의 정의 동의 제주도 경기도 강원도 충청도 전라도 경상도 울릉도 한반도
    만족도 인지도 신뢰도 정확도 중요도 선호도 난이도 해상도 속도 온도 습도 농도 밀도 제도 지도 철도 수도 포도 보도 한도
    도로 통로 경로 진로 회로 마이크로 결과 효과 성과 학과 사과 내과 외과 치과 안과 소아과 피부과 산부인과 정신과
    재평가 저평가 고평가 재논의 마을 가을 비만 불만 미만 핸들 캔들 번들 차도 차로
    """.split()  # noqa: SIM905
)
_LOOKALIKES = "이가의도로과와만들랑은"
_FIRST_SYLLABLE, _LAST_SYLLABLE, _FINALS, _RIEUL = 0xAC00, 0xD7A3, 28, 8
_FINALS_BEFORE = {
    **dict.fromkeys(_AFTER_CONSONANT.split(), range(1, _FINALS)),
    **dict.fromkeys(_AFTER_VOWEL.split(), (0,)),
    **dict.fromkeys(_AFTER_EITHER.split(), range(_FINALS)),
    **dict.fromkeys(("로", "로서", "로써"), (0, _RIEUL)),
    **dict.fromkeys(("으로서", "으로써"), range(1, _FINALS)),
}
_LENGTHS = sorted(set(map(len, _FINALS_BEFORE)), reverse=True)
_VERB_ENDING = re.compile("[하한합해했되된됐됩](?!테)")


def stem(word: str) -> str:
    """Stripping is repeated, so that an unlisted noun which ends like a particle has one stem in all its forms."""
    while (shorter := _without_ending(word)) != word:
        word = shorter
    return word


def bare_nouns(spellings: list[str]) -> list[str]:
    """The words as they are shown. An ending that may belong to the word goes only if the rest occurs without it."""
    distinct = {word: _without_ending(word) for word in spellings}
    forms = Counter(distinct.values())

    def bare(word: str) -> str:
        rest = _without_ending(word)
        ending = word[len(rest) :]
        is_doubtful = ending in _LOOKALIKES or _VERB_ENDING.match(ending)
        return word if not ending or (is_doubtful and forms[rest] < 2 and rest not in distinct) else bare(rest)

    return list(map(bare, spellings))


def _without_ending(word: str) -> str:
    for length in _LENGTHS:
        rest, ending = word[:-length], word[-length:]
        if ending in _FINALS_BEFORE and (len(rest) > 1 or rest in SHORT_NOUNS):
            last = ord(rest[-1])
            is_hangul = _FIRST_SYLLABLE <= last <= _LAST_SYLLABLE
            agrees = not is_hangul or (last - _FIRST_SYLLABLE) % _FINALS in _FINALS_BEFORE[ending]
            if agrees and not (length == 1 and _is_listed_noun(word)):
                return rest
    return word


def _is_listed_noun(word: str) -> bool:
    """A compound has two syllables before its end: 고속도로 is one, but 영화가 is 영화 with a particle."""
    return word.endswith(_NOUN_ENDS) and any(
        word == end or (word.endswith(end) and len(word) > len(end) + 1) for end in _NOUN_ENDS
    )
