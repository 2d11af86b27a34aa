import bz2
import gzip
import json
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from benchmarks.formats import FORMATS, write
from jobs.dataflow import JobSettings
from jobs.direct import boards
from jobs.reading.documents import objects_of
from jobs.reading.order import in_time_order
from jobs.reading.source import lines_of
from jobs.simulator.stream import Plan, Simulation
from udfs.errors import UserError
from udfs.posts.record import Kind

RECORDS = [
    {"tweet_id": str(n), "user_id": "u", "timestamp": 1_710_504_000 + n, "text": 'é {"\\'}
    for n in range(3)
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
SAVED = {
    "lines": LINES,
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "array of lines": "[\n" + LINES.replace("}\n", "},\n", 2) + "]",
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "objects run together": LINES.replace("\n", ""),
    "wrapped": json.dumps({"count": 3, "posts": RECORDS}, indent=2),
    "UTF-16": LINES.encode("utf-16"),
    "BOM and CRLF": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "gzip": gzip.compress(LINES.encode()),
    "bzip2": bz2.compress(LINES.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_json_is_the_same_however_it_was_saved(read, way):
    posts, report = read(SAVED[way])
    assert posts.select("id", "text").rows() == [(r["tweet_id"], r["text"]) for r in RECORDS]
    assert report.lines() == ["Read 3 posts."]


def test_a_folder_is_read_whole_and_its_strays_are_named(read, tmp_path):
    (tmp_path / "deep").mkdir()
    with xopen(tmp_path / "deep/posts.zst", "wb") as file:
        file.write(LINES.encode())
    (tmp_path / "README").write_text("These are posts.")
    (tmp_path / ".hidden").write_text(LINES)
    posts, report = read(tmp_path)
    assert len(posts) == 3
    assert ["README" in warning for warning in report.warnings] == [True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        ("[]", "it has no records"),
        ("text,user,time\n", "it has no records"),
        ("text,user,time\n,a,2024-03-15\n", "--text-column"),
        ('{"limit": {}}\n', "none of its 1 records is a public post"),
        ('{"colour": "red"}\n', "line 1: no column for the text"),
        ('{"delete": {"status": {"id": 1}}}\n', "only notices"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"\x1f\x8b\x08 not gzip", "damaged"),
        (b"PAR1 not parquet", "damaged"),
        (Path("nowhere"), "no such file"),
    ],
)
def test_a_file_with_no_usable_post_says_why(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_bad_records_are_reported_by_their_line(read):
    assert "line 4: not valid JSON" in read(LINES + '{"cut\n' + LINES)[1].examples[0]
    posts, report = read(json.dumps(RECORDS, indent=2)[:-20])
    assert len(posts) == 2
    assert "line 14: not valid JSON" in report.examples[0]


def test_an_oversized_record_is_refused_and_the_next_is_read(read):
    large = json.dumps(RECORDS[0] | {"padding": "x" * 1_000_000})
    for content in (f"{LINES}{large}\n{LINES}", f"[{large},{json.dumps(RECORDS * 2)[1:]}"):
        posts, report = read(content, max_record_bytes=1000)
        assert (len(posts), report.bad) == (6, 1)
        assert "input.max_record_bytes" in report.examples[0]


def test_a_download_cut_short_gives_what_it_has_and_says_so(read):
    lines = "".join(json.dumps(RECORDS[0] | {"tweet_id": n}) + "\n" for n in range(5000))
    whole = gzip.compress(lines.encode())
    posts, report = read(whole[: len(whole) // 2])
    assert 2000 < len(posts) < 3000
    assert "cut short" in report.warnings[0]


def test_messages_cannot_drive_a_terminal(read):
    hostile = json.dumps(RECORDS[0] | {"timestamp": "\x1b[2J", "type": "\x1b[2J"})
    assert all(line.isprintable() for line in read(f"{LINES}{hostile}\n")[1].lines())


def in_blocks(content, size):
    return [content[start : start + size] for start in range(0, len(content), size)]


TRICKY = st.text('{}"\\\né', max_size=6)


@given(
    st.lists(st.dictionaries(TRICKY, TRICKY | st.dictionaries(TRICKY, TRICKY))), st.integers(1, 9)
)
def test_objects_are_found_wherever_blocks_end(objects, size):
    blocks = in_blocks(json.dumps(objects, indent=1).encode(), size)
    assert [json.loads(o) for _, found in objects_of(blocks, 10**6) for o in found] == objects


@given(st.text("a\r\n").map(str.encode), st.integers(1, 9))
def test_lines_are_found_wherever_blocks_end(content, size):
    found = [line for lines in lines_of(in_blocks(content, size), 10**6) for line in lines]
    assert found == content.splitlines(keepends=True)


@pytest.fixture(scope="module")
def stream():
    """Posts with only what every format can carry, and the second as their finest time."""
    plan = Plan(rate=4, seconds=900, start=1_773_489_600, surges=2, campaigns=0, facts=False)
    posts = pl.concat(Simulation(plan).frames()).filter(kind=Kind.POST)
    return posts.with_columns(
        pl.col("time") // 1000 * 1000,
        *(pl.lit(None, posts.schema[name]).alias(name) for name in ("followers", "repost_of")),
        place=pl.lit(1, pl.UInt32),
        sensitive=False,
    )


def listed(posts):
    found = boards(in_time_order([posts]), JobSettings.load())
    return [(b.woeid, b.as_of, [(t.name, t.score) for t in b.trends]) for b in found if b.trends]


@pytest.fixture(scope="module")
def native_boards(stream):
    return listed(stream)


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_posts_give_the_same_boards_in_each_format(
    read, stream, native_boards, tmp_path, name
):
    write(name, stream, tmp_path / "posts")
    posts, report = read(tmp_path / "posts")
    same = ("time", "author", "text", "lang", "topics")
    assert posts.select(same).equals(stream.select(same))
    assert report.bad == 0
    if name in ("Twitter v1.1", "Bluesky", "CSV, spreadsheet"):  # Other facts, ids or handles.
        assert listed(posts) == native_boards != []


def test_fuzzed_files_never_crash_the_readers(read, stream, tmp_path):
    chance, samples = random.Random(0), []
    for name in FORMATS:
        write(name, stream.head(3), tmp_path / "posts")
        samples.append((tmp_path / "posts").read_bytes())
    samples += [way if isinstance(way, bytes) else way.encode() for way in SAVED.values()]
    junk = [
        b"",
        b'"',
        b"\0",
        b"\r",
        b"\n",
        b",",
        b"\t",
        b"}",
        b"\\",
        b"\xff",
        b"9" * 30,
        "²".encode(),
    ]
    read_at_all = 0
    for _ in range(10 * int(os.environ.get("GROUNDSWELL_FUZZ_ROUNDS", 10))):
        content = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 6)):
            start = chance.randrange(len(content) + 1)
            content[start : start + chance.choice((0, 1, 1, 9, 200))] = chance.choice(junk)
        with suppress(UserError):
            read_at_all += len(read(bytes(content))[0]) > 0
    assert read_at_all


def test_inspect_prints_each_post_once_from_files_and_standard_input(tmp_path):
    table = "id,was,user,time,city\n7,#Tide \x9b2J,ann,2024-03-15 13:00,Paris\n8,b,bob,never,\n"
    (tmp_path / "posts.csv").write_text(table, encoding="utf-8")
    flags = ["--text-column", "was", "--timezone", "Europe/Paris", "--encoding", "utf-8"]
    command = [sys.executable, "-m", "jobs.cli", "inspect", tmp_path / "posts.csv", "-", *flags]
    run = subprocess.run(command, input=table.encode(), capture_output=True, check=True)
    post = json.loads(run.stdout)
    assert (post["id"], post["time"], post["author"]) == ("7", "2024-03-15T12:00:00Z", "ann")
    assert (post["text"], post["places"]) == ("#Tide \x9b2J", [615702, 23424819, 1])
    assert "#Tide" in post["topics"]
    assert 0 < post["weight"] <= 1
    assert run.stdout.isascii()
    assert b"standard input, line 3: 'never' is not a time" in run.stderr
    assert b"Read 1 post, 1 repeat, 2 bad records." in run.stderr
