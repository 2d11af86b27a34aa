"""Which words only carry grammar.

They are a language's commonest, but for its place names and the few nouns that can be news.
"""

from functools import cache

from babel import Locale, localedata

from udfs.topics.spelling import key_of
from udfs.topics.vocabulary import commonness

_GRAMMAR = 5.5  # On the Zipf scale: some 300 words of a language.
_GLUE = 6.4
_FILLERS_A_LANGUAGE = 80
_ALSO_KNOWN_AS = {None: "en", "tl": "fil", "no": "nb", "in": "id", "iw": "he"}

_NOUNS = {
    "ar": "الحرب الحكومة الجيش النار السعودية دولار الرئيس",
    "de": "geld kinder frauen stadt",
    "en": "business city family government house money music power school state system water women",
    "es": "gobierno presidente ley partido ciudad mujeres sistema",
    "fr": "mort ville prix enfants travail",
    "hi": "सरकार मोदी दिल्ली चुनाव कांग्रेस पुलिस पानी मंदिर गांधी भाजपा मौत बिहार राहुल प्रधानमंत्री",
    "id": "air sekolah pemerintah pesawat harga film bola jalan",
    "it": "governo legge milano sistema",
    "ko": "학교 영화 게임",
    "nl": "water politie geld dood",
    "pt": "água escola governo presidente rio paulo jogo morte música sistema",
    "ru": "сша деньги",
    "tr": "ankara hava yol para",
    "zh": "政府 经济 北京 学校 电影 香港",
}
# Thai has no list of frequencies. Vietnamese has one of syllables, whose commonest make up nouns.
_WRITTEN_OUT = {
    "th": "ที่ และ การ ของ ใน เป็น ไม่ ได้ มี ให้ จะ ว่า ก็ ไป มา แล้ว นี้ กับ แต่ คน เรา เลย นะ อยู่ ความ จาก",
    "vi": """là và có của được một các không trong cho này với ở đã để như những đến khi sẽ từ ra họ
        tại về vào đó cũng lại chỉ tôi bị phải mà thì trên sau còn chúng mình thế nhưng rất bạn hơn
        đây nên cả vì nó đang nếu nào quá hoặc rằng vẫn gì cái chưa rồi sao luôn đều bởi hãy vừa nữa
        ai ấy cứ đâu nhé nha ơi à ạ vậy kia thấy lắm đi""",
}


def is_grammar(word: str, lang: str | None) -> bool:
    """Such a word is neither a trend nor the edge of one's name, unless it has a capital."""
    if lang in _WRITTEN_OUT:
        return word.lower() in _WRITTEN_OUT[lang].split()
    return commonness(word, lang) >= _GRAMMAR and key_of(word) not in _notable(lang or "en")


def is_glue(word: str) -> bool:
    """English so common that not even a capital makes it part of a name: The, but not New."""
    return commonness(word, "en") >= _GLUE


def fillers() -> dict[str | None, list[str]]:
    """By language, the grammar that is too common to be worth counting."""
    import wordfreq  # Slow to import, and needed only when the cache is empty.

    found: dict[str | None, list[str]] = {
        lang: [
            word
            for word in wordfreq.top_n_list(lang, _FILLERS_A_LANGUAGE, "small")
            if key_of(word) not in _notable(lang)
        ]
        for lang in wordfreq.available_languages("small")
    }
    found |= {lang: words.split() for lang, words in _WRITTEN_OUT.items()}
    return found | {alias: found[lang] for alias, lang in _ALSO_KNOWN_AS.items()}


@cache
def _notable(lang: str) -> frozenset[int]:
    """The keys of the language's nouns above, and of CLDR's countries and cities in it."""
    names = _NOUNS.get(lang, "").split()
    if localedata.exists(lang):
        locale = Locale(lang)
        names += locale.territories.values()
        names += (zone["city"] for zone in locale.time_zones.values() if "city" in zone)
    return frozenset(map(key_of, names))
