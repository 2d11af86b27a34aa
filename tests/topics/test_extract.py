import polars as pl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from udfs.topics.extract import find_topics, topics_of
from udfs.topics.scanner import MOST_TOPICS
from udfs.topics.spelling import fold, key_of


def topics(*texts, lang="en", given=None):
    schema = dict.fromkeys(["text", "topics", "lang"], pl.String)
    return topics_of(pl.DataFrame([(t, given, lang) for t in texts], schema, orient="row"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Super Bowl", ["Super", "The Super", "Bowl", "Super Bowl"]),
        ("a hat-trick for Agüero's side", ["hat", "trick", "hat-trick", "Agüero", "side"]),
        ("see (#a/#b)", ["see", "#a", "#b"]),
        ("at example.org/page#part or https://example.org/#top", []),
        ("RT @news_desk: $ACME fell", ["@news_desk", "$ACME", "fell"]),
        ("@alice.bsky.social didn't", ["@alice.bsky.social"]),
        ("storm #Storm storms", ["#Storm"]),
        ("Flight 9525, 150", ["Flight", "Flight 9525"]),
        ("AT&T, the U.S., C++ or C#", ["AT&T", "U.S.", "C++", "C#"]),
        ("Python 3.13. Plan B, K-pop", ["Python", "Python 3.13", "Plan", "Plan B", "pop", "K-pop"]),
        ("Game 7, Leeds 2-0, Derby 1 Hull 3", ["Game", "Game 7", "Leeds", "Derby", "Hull"]),
        ("salt&pepper, US$5", ["salt", "pepper", "US"]),
        ("O'Neill, l'équipe", ["O'Neill", "équipe"]),
        ("flooding, evacu…", ["flooding"]),
        ("#भारत_माता #การเมือง #می\u200cخواهم", ["#भारत_माता", "#การเมือง", "#می\u200cخواهم"]),
        ("write to desk@example.org", ["write"]),
    ],
)
def test_topics_of_a_text(text, expected):
    assert topics(text) == [expected]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("ja", "東京で大きな地震がありました", {"東京", "地震"}),
        ("zh", "北京今天发生地震", {"北京", "地震"}),
        ("th", "วันนี้กรุงเทพมีพายุ", {"กรุงเทพ", "พายุ"}),
    ],
)
def test_text_without_spaces_yields_words(lang, text, words):
    [found] = topics(text, lang=lang)
    assert words <= set(found)
    assert text not in found


def test_fillers_belong_to_a_language():
    assert topics("die, war", lang="de") == [[]]
    assert topics("die, war", lang="en") == [["die", "war"]]


def test_given_topics_are_taken_whole():
    assert topics("", given="#SuperBowl\nthe halftime show") == [
        ["#SuperBowl", "the halftime show"]
    ]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Super Bowl", "SuperBowl", "#superbowl", "＃ＳＵＰＥＲＢＯＷＬ", "#Super_Bowls"],
        ["party", "Parties"],
        ["AT&T", "#ATT"],
        ["C++", "c++"],
        ["الإسكندرية", "الاسكندريه"],
        ["match", "matches"],
        ["Straße", "STRASSE"],
        ["Agüero", "Agu\u0308ero"],
        ["#ｻｯｶｰ", "サッカー"],
    ],
)
def test_spellings_share_a_key_and_a_fold(spellings):
    found = find_topics(
        pl.Series(spellings), pl.Series(spellings), pl.zeros(len(spellings), eager=True)
    )
    assert set(found.keys[found.offsets[:-1]]) == {key_of(spelling) for spelling in spellings}
    assert len({key_of(spelling) for spelling in spellings}) == 1
    assert len({fold(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    "forms",
    [
        ["Москва", "Москве", "#москвой"],
        ["Зеленский", "Зеленского"],
        ["김정은", "김정은이", "김정은에게는", "김정은으로"],
        ["חיפה", "בחיפה", "ולחיפה"],
        ["لبنان", "بلبنان", "وللبنان"],
    ],
)
def test_a_noun_keeps_its_key_through_cases_and_particles(forms):
    assert len({key_of(form) for form in forms}) == 1
    assert topics(", ".join(forms), lang=None) in ([[form]] for form in forms)


@given(st.text("аимойх이가은도흥ובלחالبأَsi+", min_size=1, max_size=12))
def test_the_scanner_and_a_name_agree_on_the_key(name):
    found = find_topics(pl.Series([""]), pl.Series([name]), pl.zeros(1, eager=True))
    assert found.keys.tolist() in ([key_of(name)], [])


@pytest.mark.parametrize(
    ("lang", "word"),
    [("zh", "美国"), ("he", "ישראל"), ("hi", "भारत"), ("pt", "Brasil"), ("vi", "học sinh")],
)
def test_a_country_or_a_noun_is_no_filler_however_common(lang, word):
    assert word in topics(word, lang=lang)[0]


def test_different_topics_keep_different_keys():
    names = ["Zähler", "Zahler", "acme", "@acme", "$acme", "@acmes", "C++", "C#", "인도", "인"]
    assert len({key_of(name) for name in names}) == len(names)


def test_tags_at_the_end_of_a_long_post_are_kept():
    [found] = topics(" ".join(f"word{n}" for n in range(500)) + " #last")
    assert found[-1] == "#last"
    assert len(found) <= MOST_TOPICS


@given(
    st.lists(st.text(st.sampled_from("abA1 #@$&+.:/'_-…é東タ\n") | st.characters(codec="utf-8")))
)
def test_a_post_has_the_same_topics_in_any_batch(texts):
    together = topics(*texts)
    assert together == [topics(text)[0] for text in texts]
    assert all(
        t in text.replace("\x1f", "") for text, ts in zip(texts, together, strict=True) for t in ts
    )


@pytest.mark.parametrize(
    ("section", "sigils", "field"),
    [
        ("hashtags", "#＃", None),
        ("hashtags_from_astral", "#＃", None),
        ("hashtags_with_indices", "#＃", "hashtag"),
        ("mentions", "@＠", None),
        ("mentions_with_indices", "@＠", "screen_name"),
        ("mentions_or_lists_with_indices", "@＠", "screen_name"),
        ("cashtags", "$", None),
        ("cashtags_with_indices", "$", "cashtag"),
    ],
)
def test_twitter_text_conformance(data, section, sigils, field):
    suite = yaml.safe_load((data / "twitter-text/extract.yml").read_text())
    for case in suite["tests"][section]:
        expected = [item[field] if field else item for item in case["expected"]]
        found = [topic[1:] for topic in topics(case["text"])[0] if topic[0] in sigils]
        assert found == list(dict.fromkeys(expected)), case["description"]
