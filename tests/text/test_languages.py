import numpy as np
import pytest

import graphclust as gc
from graphclust.text.counts import count_terms
from graphclust.text.ignored import counts_without, terms_of
from graphclust.text.language import LANGUAGES, listed_stop_words
from graphclust.text.tokens import NO_TERM, tokenize
from graphclust.text.vague import are_vague
from graphclust.text.words import split_words

ENGLISH = [
    "The soldiers who die in a war are mourned by their families",
    "Her son was playing with the dogs in the garden",
    "They have been running a shop for years",
    "Tour de France results",
    "Old habits die hard",
]
# Two sentences, a function word of theirs and a topical one.
SAMPLES = {
    "ar": ("ذهب الولد إلى المدرسة في الصباح. هذا هو الكتاب الذي قرأته", "الى", "الكتاب"),
    "ca": ("Els nens van a l'escola amb els seus pares. Això és el que volem per a la ciutat", "amb", "ciutat"),
    "cs": ("Vláda se rozhodla, že zprávy budou až zítra. To je dům, ve kterém jsem bydlel", "že", "zprávy"),
    "da": ("Jeg ved ikke, hvad der er sket med bilen. Hun blev glad efter at have set noget af byen", "af", "bilen"),
    "de": ("Die Kinder spielen mit dem Hund im Garten. Das war nicht der Plan, den wir hatten", "daß", "Hund"),
    "el": ("Η κυβέρνηση είναι έτοιμη για τις εκλογές. Τα παιδιά της πόλης παίζουν", "ΤΗΣ", "παιδιά"),
    "es": ("Los perros son los amigos de los niños del barrio. El estado no paga por las casas", "según", "estado"),
    "et": ("See on maja, kus ma olen elanud. Nad ei tea, kas ta tuleb või mitte", "või", "maja"),
    "eu": ("Etxe hau oso handia da eta ez dago salgai. Gure lagunak ere etorri dira baina berandu", "eta", "etxe"),
    "fa": ("این کتاب را برای دوستم خریدم. او به مدرسه می‌رود و درس می‌خواند", "اين", "کتاب"),
    "fi": ("Hän on asunut täällä jo kauan, mutta ei puhu suomea. Tämä on talo, joka oli myynnissä", "että", "talo"),
    "fr": ("Les avions sont dans le ciel jusqu'à la nuit. Nous avons vu cette ville avec eux", "jusqu", "avions"),
    "ga": ("Tá an madra ag rith sa pháirc agus tá sé sásta. Bhí siad ar scoil le chéile", "agus", "madra"),
    "he": ("הילד הלך אל בית הספר עם אמא שלו. זה הספר שאני אוהב", "שֶׁל", "ספר"),
    "hi": ("यह घर बहुत बड़ा है। बच्चे स्कूल में पढ़ते हैं", "नहीं", "घर"),
    "hu": ("Ez a ház nagyon szép, de nem eladó. Azt mondta, hogy már nincs itt", "hogy", "ház"),
    "hy": ("Այս տունը շատ մեծ է և գեղեցիկ. Նրանք գնում են դպրոց", "և", "դպրոց"),
    "id": ("Kami akan pergi ke pasar dengan mereka. Kasus ini tidak mudah untuk polisi", "yang", "kasus"),
    "it": ("Il cane della nonna non è più nel giardino. Questa è la casa che abbiamo visto", "dell", "cane"),
    "ja": ("東京で新しい本を買うことにした。これは私の車です", "こと", "東京"),
    "ko": ("아이가 학교에서 책을 읽는다. 우리는 시간이 없다", "그것은", "시간"),
    "lt": ("Šis namas yra labai gražus, bet jis ne mūsų. Jie grįžo iš miesto su vaikais", "iš", "namas"),
    "nl": ("Het huis van mijn ouders is niet te koop. Wij hebben een hond die ook zwemt", "wel", "huis"),
    "no": ("Jeg vet ikke hva som har skjedd med bilen. Hun ble glad etter å ha sett noe av byen", "av", "bilen"),
    "pl": ("To jest dom, w którym się urodziłem. Nie wiem, czy oni już są w mieście", "się", "dom"),
    "pt": ("Os meninos não foram à escola com o pai. Ela tem uma casa que fica perto do rio", "não", "casa"),
    "ro": ("Copiii sunt în parc și se joacă cu mingea. Acest acord nu este pentru noi", "şi", "acord"),
    "ru": ("Это дом, в котором мы жили. Она ещё не была в этом городе", "это", "дом"),
    "sv": ("Jag vet inte vad som har hänt med bilen. Hon är glad och vill också resa", "också", "bilen"),
    "th": ("เด็กไปโรงเรียนกับแม่ของเขา ผมไม่ชอบอาหารที่ร้านนี้", "สำหรับ", "อาหาร"),
    "tr": ("Bu ev çok güzel ama bizim için pahalı. Çocuklar bir saat sonra geldi", "İÇİN", "ev"),
    "uk": ("Це будинок, у якому ми жили. Вона ще не була в цьому місті", "щоб", "будинок"),
    "vi": ("Tôi đã đi học với các bạn của mình. Đây là một ngôi nhà rất đẹp", "của", "nhà"),
    "zh": ("我們的網絡安全是一個很重要的問題。這些學生已經在學習了", "我們", "安全"),
}


def terms(text, language):
    return tokenize([text], language).terms


def languages_of(tokens):
    return [tokens.languages[at] for at in tokens.text_language]


@pytest.mark.parametrize("code", SAMPLES)
def test_a_language_is_found_alone_and_as_a_minority(code):
    text, function_word, topical_word = SAMPLES[code]
    assert tokenize([text]).languages == (code,)
    assert languages_of(tokenize([*ENGLISH * 8, text])) == ["en"] * 40 + [code]
    assert not terms(function_word, code)
    assert terms(topical_word, code)


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_listed_stop_word_is_dropped(code):
    listed = listed_stop_words(code)
    assert len(listed) > 50
    assert not terms(" ".join(word for word in listed if word in split_words([word]).spellings), code)


def test_stray_foreign_words_make_no_language():
    strays = ["Oscar de la Renta dies", "Los Angeles to Las Vegas", "José García Márquez", "α and β decay", "Die Hard"]
    assert tokenize(ENGLISH + strays).languages == ("en",)


def test_a_spelling_is_read_in_the_language_of_its_text():
    texts = [*ENGLISH, SAMPLES["de"][0], SAMPLES["es"][0]]
    tokens = tokenize(texts)
    counts = count_terms(tokens)
    assert counts.languages == tokens.languages
    for row, (text, code) in enumerate(zip(texts, ["en"] * 5 + ["de", "es"], strict=True)):
        assert [counts.terms[term] for term in counts.matrix[[row]].indices] == terms(text, code)
    assert tokenize(texts, "de").languages == ("de",)


def test_new_texts_are_read_one_by_one():
    texts, known = ["La casa de los niños", "Tour de France", "", ENGLISH[0]], ("en", "es")
    alone = [languages_of(tokenize([text], known=known))[0] for text in texts]
    assert languages_of(tokenize(texts, known=known)) == alone == ["es", "en", "en", "en"]
    assert tokenize([], known=known).languages == known


def test_queries_and_vague_words_cover_every_language():
    counts = count_terms(tokenize([*ENGLISH, "El Salvador and its coast", SAMPLES["es"][0]]))
    found = terms_of(["running perros", "el perro", "son", "zebra"], counts.terms, counts.languages)
    assert [[counts.terms[at] for at in row] for row in found[:3]] == [["perr", "run"], ["perr"], ["son"]]
    assert found[3] == [NO_TERM]
    assert not counts_without(counts, ["niño"]).document_frequency[counts.column_of["niñ"]]
    assert are_vague(["Home", "bueno", "AI", "perro"], counts.languages).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("tr", "IŞIK İstanbul'da ILIK", "ışık istanbul ılık"),
        ("zh", "網絡 安全 學習", "网络 安全 学习"),
        ("ru", "ёлка", "елка"),
        ("ro", "ştiinţă", "știință"),
        ("el", "ΚΟΣΜΟΣ", "κόσμος"),
        ("fa", "كتاب ايران", "کتاب ایران"),
        ("ar", "أَخْبَار", "اخبار"),
        ("ko", "학교에서는 고양이가 책을 iPhone을 서울로 학생들이", "학교 고양이 책 iphone 서울 학생"),
    ],
)
def test_variants_give_the_same_terms(code, one, other):
    vocabulary = terms(other, code)
    assert terms(one, code) == vocabulary
    assert terms_of([one], vocabulary, [code]) == [list(range(len(other.split())))]


def test_korean_nouns_that_end_like_a_particle_stay_whole():
    nouns = ["사과", "회의", "국가", "고양이", "민주주의", "고속도로", "전문가", "제주도", "와이파이", "마을"]
    assert terms(" ".join(nouns), "ko") == sorted(nouns)
    assert tokenize(["멍멍이 멍멍이가 멍멍이를"], "ko").spellings == ["멍멍이"]


def test_korean_clusters_show_bare_nouns():
    result = gc.cluster(
        ["택배가 상자에", "택배를 상자로", "상자와 택배는", "환불이 카드로", "카드의 환불을", "환불은 카드가"]
    )
    assert len(np.unique(result.labels)) == 2
    shown = {word for cluster in result.clusters for word in (*cluster.keywords, *cluster.name.split())}
    assert shown == {"택배", "상자", "환불", "카드"}
