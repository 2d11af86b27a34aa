"""A trend is listed once, under the whole name that people write."""

from itertools import cycle

import pytest

from tests.support.streams import Stream, at

WORDINGS = ["so {} is the {}", "{} has the {}", "what about {}? the {}", "all for {}, and the {}"]


def listed(*subjects, wordings=WORDINGS, lang="en"):
    stream = Stream(seconds=1000, rate=1)
    for n, subject, wording in zip(range(60), cycle(subjects), cycle(wordings)):
        stream.post(800 + 2 * n, wording.format(subject, stream.remark()), lang=lang)
    return [trend.name for trend in at(stream.boards(), 990).trends]


@pytest.mark.parametrize(
    "name",
    [
        *("AT&T", "S&P 500", "A$AP Rocky", "C++", "F#", "Disney+", "AC/DC", "Node.js"),
        *("GPT-5", "Formula 1", "Game 7", "Boeing 737", "Python 3.13", "50 Cent", "F1"),
        *("Jay-Z", "Spider-Man", "K-pop", "X-Men", "Plan B", "Serie A"),
        *("U.K.", "U.S. Open", "St. Louis", "J.K. Rowling", "John F. Kennedy"),
        *("McDonald's", "Mother's Day", "Ben & Jerry's", "Côte d'Ivoire"),
        *("Game of Thrones", "Marks & Spencer", "Ursula von der Leyen", "New York Times"),
        *("White House", "May Day", "power cut", "state of emergency"),
    ],
)
def test_a_name_is_listed_whole(name):
    assert listed(name) == [name]


@pytest.mark.parametrize(
    ("lang", "name"),
    [
        ("ja", "鬼滅の刃"),
        ("ja", "台風15号"),
        ("ja", "乃木坂46"),
        ("ja", "大谷翔平"),
        ("zh", "王楚钦"),
    ],
)
def test_a_name_that_no_dictionary_has_is_put_together_again(lang, name):
    wordings = {"ja": ["{}が {}", "あの{}は {}", "また{}を {}"], "zh": ["{}的 {}", "是{}在 {}"]}
    assert listed(name, wordings=wordings[lang], lang=lang) == [name]


@pytest.mark.parametrize(
    "wording",
    [
        "so {}'s {}",
        "so {} 2-0 and the {}",
        "so 1-0 {} and the {}",
        "so '{}' {}",
        "so {} I saw the {}",
        "so {}. The {}",
        "so {} LIVE and the {}",
        "so {}-shit and the {}",
    ],
)
def test_what_only_stands_beside_a_name_is_left_out(wording):
    assert listed("Zorvath", wordings=[wording]) == ["Zorvath"]


@pytest.mark.parametrize(
    "spellings", [("Diyarbakır", "DİYARBAKIR"), ("Ødegaard", "Odegaard"), ("Zörvath", "Zoervath")]
)
def test_a_name_typed_on_another_keyboard_takes_no_second_row(spellings):
    (name,) = listed(*spellings, wordings=WORDINGS[:3])
    assert name in spellings


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("ko", ["손흥민", "손흥민이", "손흥민을", "손흥민이", "손흥민은"]),
        ("he", ["חיפה", "בחיפה", "לחיפה", "בחיפה", "מחיפה"]),
        ("ru", ["Белгород", "Белгороде", "Белгорода", "Белгороде", "Белгородом"]),
        ("fr", ["France"]),
        ("vi", ["động đất"]),
    ],
)
def test_a_noun_is_listed_once_and_bare_in_any_language(lang, forms):
    assert listed(*forms, wordings=["1, {}, 2, {}"], lang=lang) == forms[:1]


@pytest.mark.parametrize(
    ("names", "rows"), [(("Zorvathski", "Zorvathskiego"), 1), (("Zorvath16", "Zorvath17"), 2)]
)
def test_two_cases_of_a_polish_name_take_one_row(names, rows):
    assert len(listed(*names, wordings=["1, {}, 2, {}"], lang="pl")) == rows


def test_a_name_does_not_run_on_into_the_topics_given_with_its_post():
    stream = Stream(seconds=1000, rate=1)
    for n in range(60):
        stream.post(800 + 2 * n, f"the {stream.remark()} and Zorvath", topics="Quill")
    assert [trend.name for trend in at(stream.boards(), 990).trends] in (["Zorvath"], ["Quill"])
