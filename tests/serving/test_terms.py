"""Finding banned topics in text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from serving.moderation.terms import Terms, name_key


@pytest.mark.parametrize(
    ("topic", "text", "found"),
    [
        ("#ScamCoin", "scamcoin", True),
        ("#ScamCoin", "Buy Scam Coins today", True),
        ("#ScamCoin", "#scam_coin", True),
        ("#ScamCoin", "$SCAMCOIN's price", True),
        ("#ScamCoin", "ＳｃａｍＣｏｉｎ", True),
        ("#ScamCoin", "scam\u200bcóin", True),
        ("#ScamCoin", "scamcoinage", False),
        ("#ScamCoin", "a scam with a coin", False),
        ("garden parties", "#GardenParty", True),
        ("#Topic1", "#Topic12", False),
        ("#ScamCoin", "scam++coin", True),
        ("C++", "new in C++ today", True),
        ("C++", "vitamin C", False),
        ("AT&T", "is at&t down", True),
        ("Diyarbakır", "DİYARBAKIR", True),
        ("$CAT", "my cat", False),
        ("$CAT", "sell $cat", True),
        ("詐欺コイン", "今すぐ詐欺コインを買おう", True),
        ("詐欺コイン", "詐欺に注意", False),
        ("스캠코인", "스캠코인은 위험", True),
        ("เหรียญโกง", "ซื้อเหรียญโกงวันนี้", True),
        ("#धोखा", "यह धोखा है", True),
        ("🎉", "🎉", True),
        ("🎉", "🎈", False),
    ],
)
def test_spellings(topic, text, found):
    assert Terms([topic]).found_in(text) is found


def test_patterns_ignore_case_and_width():
    terms = Terms([], [r"free\w*coin"])
    assert terms.found_in("#ＦｒｅｅDogeCOIN")
    assert not terms.found_in("free as in coin")


words = st.lists(st.text("aeisxy", min_size=1, max_size=5), min_size=1, max_size=6)


@given(st.lists(words.map(" ".join), max_size=3), words, st.data())
def test_it_finds_what_trying_every_run_of_words_would(topics, text, data):
    start = data.draw(st.integers(0, len(text)))
    topics += ["".join(text[start:]) + data.draw(st.sampled_from(["", "s", "es", "a"]))]
    runs = {
        name_key(" ".join(text[i:j])) for i in range(len(text)) for j in range(i + 1, len(text) + 1)
    }
    assert Terms(topics).found_in(" ".join(text)) == any(name_key(t) in runs for t in topics)
