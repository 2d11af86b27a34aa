"""Samples in a gallery, against a plain reading of the same posts."""

from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from udfs.evidence import witness
from udfs.evidence.gallery import Gallery, Removals
from udfs.evidence.sample import Sample
from udfs.topics.spelling import key_of

TAGS = ["#ant", "#bee", "#cat", "#dog"]
POSTS = st.lists(st.tuples(st.integers(1, 40), st.sets(st.sampled_from(TAGS))), max_size=90)


def seated(gallery, posts, tick=100):
    """`posts` are pairs of account and tags. Each is later than any before it."""
    numbers = pl.int_range(pl.len()) + gallery.seated + 1
    texts = [" ".join(["#all", *sorted(tags)]) for _, tags in posts]
    rows = pl.DataFrame({"account": [account for account, _ in posts], "text": texts})
    rows = rows.cast({"account": pl.Int64, "text": pl.String}).with_columns(
        **dict.fromkeys(("post", "time"), numbers),
        **dict.fromkeys(("original", "born", "place", "language"), 0),
        **dict.fromkeys(("id", "handle"), numbers.cast(pl.String)),
        **dict.fromkeys(("topics", "age_group"), pl.lit(None, pl.String)),
        **dict.fromkeys(("sensitive", "is_stranger", "is_deleter"), False),
        posted=tick,
        tick=tick,
        weight=100,
    )
    return gallery.seat(witness.testimony_in(rows)) + np.arange(len(posts))


def removals(*keys, at=101):
    return Removals(np.array(sorted(keys)), np.full(len(keys), at, np.int32))


@settings(max_examples=60, deadline=None)
@given(POSTS, POSTS)
def test_a_sample_has_the_last_post_of_each_account_before_and_after_saving(first, second):
    sample, last = Sample(gallery := Gallery()), {}
    for posts in first, second:
        seated(gallery, [(99, {"#ant"})])  # In no sample.
        sample.hear(seated(gallery, posts))
        for account, tags in posts:
            last.pop(account, None)
            last[account] = tags
    gallery.sweep([sample.seats])
    (copy := Gallery()).restore(msgpack.decode(msgpack.encode(gallery.save())))
    assert copy.seated == len(last)

    posted = Counter(account for account, _ in first + second)
    recent = list(last.values())[-32:]
    said = Counter(tag for tags in recent for tag in (*tags, "#all"))
    for own in sample, Sample(copy).restored(msgpack.decode(msgpack.encode(sample.save()))):
        assert own.fact("account").tolist() == list(last)
        assert own.fact("repeats").tolist() == [min(posted[a] - 1, 101) for a in last]
        assert [set(w.text.split()[1:]) for w in own] == list(last.values())
        assert {text[start:end] for text, start, end in own.uses_of(key_of("#all"))} <= {"#all"}
        assert own.companions(0.5) == {key_of(t) for t, n in said.items() if 2 * n >= len(recent)}
        shared = sum(bool(tags & {"#ant", "#bee"}) for tags in recent)
        expected = shared / len(recent) if shared > 1 else 0
        assert own.overlap([key_of("#ant"), key_of("#bee")]) == expected


def test_posting_again_does_not_wipe_out_a_quick_deletion():
    sample = Sample(gallery := Gallery())
    sample.hear(seated(gallery, [(7, set()), (8, set())]))
    assert sample.notice(gallery.remove(removals(1), 101))
    sample.hear(seated(gallery, [(7, set())], 102))
    assert sample.fact("deleted_soon").tolist() == [True, False]
    assert sample.standing().fact("account").tolist() == [8]


def test_a_removal_leaves_alone_the_witnesses_of_later_ticks():
    gallery = Gallery()
    seated(gallery, [(7, set())], 100)
    seated(gallery, [(7, set())], 105)
    assert gallery.remove(removals(-7), 101).tolist() == [True, False]
