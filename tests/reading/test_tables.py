import csv
import io
from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.errors import UserError

NOON = 1_710_504_000_000
T = "2024-03-15 12:00:00"
PLAIN = (
    f'text,user,created_at\n"Un café, s’il vous plaît…\nMerci",ann,{T}\nÇa va très bien,bob,{T}\n'
)
SAVED = {
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 with no BOM": PLAIN.encode("utf-16-le"),
    "code page": PLAIN.encode("cp1252"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "semicolons": "sep=;\n" + PLAIN.replace(",", ";").replace("é;", "é,"),
    "tabs": PLAIN.replace(",", "\t").replace("é\t", "é,"),
    "spaces": PLAIN.replace(",", ", ").replace("é, ", "é,"),
    "title": "Posts, as exported\n\n" + PLAIN,
    "empty rows": PLAIN.replace(f"{T}\n", f"{T}\n,,\n\n  \n"),
    "letter case": PLAIN.replace("text,user,created_at", "TEXT,User,Created At"),
    "header again": PLAIN.replace("Ça", "text,user,created_at\nÇa"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(read, way):
    posts, report = read(SAVED[way])
    assert posts.equals(read(PLAIN)[0])
    assert posts["text"][0] == "Un café, s’il vous plaît…\nMerci"
    assert report.lines()[-1] == "Read 2 posts."
    assert len(report.warnings) == (way == "code page")


def test_a_code_page_that_shows_only_late_in_a_file(read):
    late = "text,user,time\n" + f"{'plain ' * 200},a,{T}\n" * 2000 + f"Привет всем друзьям,b,{T}\n"
    assert read(late.encode("cp1251"))[0]["text"][-1] == "Привет всем друзьям"


def test_one_broken_byte_does_not_change_the_encoding(read):
    broken = PLAIN.encode() + f"é très près,c,{T}\n".encode() * 20 + f"cut ?,d,{T}\n".encode()
    assert read(broken.replace(b"?", b"\xe2\x80"))[0]["text"][1] == "Ça va très bien"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("date,time,timezone", "2024-03-15,19:00:00,+0700"),
        ("date,time,timezone", "45366,19:00:00,700"),
        ("date,time", "15/03/2024,12:00"),
        ("created_at,date,time,timezone", "2024-03-15 19:00 Some Zone,2024-03-15,19:00,+0700"),
        ("created_at,timestamp", f"2024-03-15 07:00:00,{NOON}"),
        ("created_at,timestamp", f"{T},1.7105E+12"),
        ("created_at,date", f"01/02/2024 12:00,{T}"),
        ("user_created,date,user_timezone", f"2010-01-01,{T},Asia/Tokyo"),
    ],
)
def test_the_surest_time_is_taken(read, header, cells):
    assert read(f"text,user,{header}\na,b,{cells}\n")[0]["time"].to_list() == [NOON]


def test_a_late_row_settles_the_day_order_of_all(read):
    rows = "a,b,01/02/2024 00:00\n" * 1000 + "a,b,13/02/2024 00:00\n"
    posts, _ = read("text,user,time\n" + rows)
    assert posts["time"][0] == datetime(2024, 2, 1, tzinfo=UTC).timestamp() * 1000


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,b,01/02/2024 10:00\n", "line 2: '01/02/2024 10:00' is ambiguous"),
        ("a,b,13/02/2024 10:00\na,b,02/13/2024 10:00\n", "has the day first, line 3"),
    ],
)
def test_an_unclear_day_order_stops_with_the_fix(read, rows, cause):
    with pytest.raises(UserError, match=f"{cause}.*--day-order"):
        read("text,user,time\n" + rows)


def test_settings_say_what_the_file_cannot(read):
    table = "was,wer,tag,uhr,nr\nhallo,ann,03/04/2024,14:00,7\n"
    names = {
        "text_column": "was",
        "author_column": "Wer",
        "time_column": "tag+uhr",
        "id_column": "nr",
    }
    posts, _ = read(table, **names, day_order="dmy", timezone="Europe/Berlin")
    assert posts.select("text", "author", "time", "id").row(0) == (
        "hallo",
        "ann",
        1712145600000,
        "7",
    )
    with pytest.raises(UserError, match=r"found 'was', 'wer'.*--text-column"):
        read(table)


@pytest.mark.parametrize("rounded", ["8.01496E+17", "8,01496E+17", "801496123456789000"])
def test_rounded_ids_do_not_merge_posts_or_accounts(read, rounded):
    rows = [f'"{rounded}","{rounded}",{user},{text},{T}\n' for user, text in ("ax", "ay", "bx")]
    posts, _ = read("id,user_id,screen_name,text,time\n" + "".join(rows))
    assert posts["id"].n_unique() == 3
    assert posts["author"].to_list() == ["a", "a", "b"]


def test_a_derived_id_is_the_same_in_another_file(read):
    posts, _ = read(
        f"text,user,time\nhi,ann,{T}\n", f"timestamp;author;tweet\n{NOON + 5};@ann;hi\n"
    )
    assert posts["id"].n_unique() == 1


@pytest.mark.parametrize(
    "user",
    [
        "{'bio': \"it's {'id': 1}\", 'label': {'id': 2}, 'id': 5, 'username': 'ann', "
        "'created': datetime.datetime(2020, 1, 1), 'followersCount': 9, 'location': 'NYC'}",
        "{u'id': 5, u'screen_name': u'ann', u'followers_count': 9, u'location': u'NYC'}",
        '{"id": "5", "name": "A", "screen_name": "ann", "followers_count": 9, "location": "NYC"}',
        "User(_api=<API>, id=5, screen_name='ann', followers_count=9, location='NYC')",
    ],
)
def test_an_author_column_that_holds_a_whole_user(read, user):
    quoted = user.replace('"', '""')
    posts, _ = read(f'content,user,date\nhi,"{quoted}",{T}\n')
    assert posts.select("author", "handle", "followers", "place").row(0) == ("5", "ann", 9, 2459115)


@pytest.mark.parametrize(
    ("cell", "text", "repost_of"),
    [
        ("RT @bob: fish &amp; chips", "fish & chips", ""),
        ("see /?a=1&copy=2", "see /?a=1&copy=2", None),
        ("<U+0915> <ed><U+00A0><U+00BD><ed><U+00B8><U+0082>", "क 😂", None),
        ("NA", "NA", None),
        ('"Quoted" and not', '"Quoted" and not', None),
    ],
)
def test_text(read, cell, text, repost_of):
    posts, _ = read(f"text,user,time\n{cell},ann,{T}\nhi,bob,{T}\n")
    assert posts.select("text", "repost_of").row(0) == (text, repost_of)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("geo", "\"{u'type': u'Point', u'coordinates': [51.5, -0.12]}\""),
        ("coordinates", "\"{'type': 'Point', 'coordinates': [-0.12, 51.5]}\""),
        ("coordinates", '"51.5, -0.12"'),
        ("coordinates", "\"{'longitude': -0.12, 'latitude': 51.5}\""),
        ("latitude,longitude", '"51,5","-0,12"'),
        ("country,city", "GB,London"),
        ("user_location", '"London, England"'),
    ],
)
def test_places(read, header, cells):
    assert read(f"text,user,time,{header}\na,b,{T},{cells}\n")[0]["place"][0] == 44418


def test_bad_rows_are_reported_by_line_and_swallow_no_others(read):
    rows = [f'"two\nlines",a,{T}', "x,b,never", f"x,,{T}", f'"open,c,{T}', f"x,d,{T}"]
    rows += [f"x,y,e,{T}", f'"x",f,{T}']
    posts, report = read("text,user,time\n" + "\n".join(rows))
    assert posts["author"].to_list() == ["a", "c", "d", "f"]
    assert [example.split(", ", 1)[1][:22] for example in report.examples] == [
        "line 4: 'never' is not",
        "line 5: the account is",
        "line 8: 4 cells under ",
    ]


def test_dates_with_no_time_of_day_are_pointed_out(read):
    assert "no time of day" in read("text,user,date\na,b,2024-03-15\n")[1].warnings[0]


def test_parquet_with_typed_and_nested_columns(read):
    when = pl.Series([datetime.fromtimestamp(NOON / 1000, UTC)]).dt.convert_time_zone("Asia/Tokyo")
    user = [{"id": 5, "username": "ann"}]
    table = pl.DataFrame(
        {"id": [2**62], "date": when, "text": "a", "user": user, "^tags$": [["x"]]}
    )
    table.write_parquet(file := io.BytesIO())
    posts, _ = read(file.getvalue())
    assert posts.select("id", "time", "author", "handle").row(0) == (str(2**62), NOON, "5", "ann")


@given(st.lists(st.text("ab \"',;\t\né😀", max_size=12), min_size=1), st.sampled_from(",;\t|"))
def test_any_text_survives_a_table(read, texts, separator):
    rows = [("text", "user", "time"), ("é😀é😀", "ann", T), *((text, "ann", T) for text in texts)]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    assert read(file.getvalue())[0]["text"].to_list()[1:] == texts
