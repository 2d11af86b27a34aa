"""Campaigns stay off the board, and real people stay on it."""

import pytest

from tests.support.streams import NOON, Stream, at, names
from udfs.posts.record import Kind

SLOGAN = "Claim your free #Zorvath tokens before midnight, limited supply remains"
NEW = {"account_created": 1000 * NOON}


def pushed(stream, start=900, accounts=120):
    return [stream.post(start + n, SLOGAN, author=f"bot{n}") for n in range(accounts)]


def test_copies_of_one_text_are_held_with_their_evidence():
    pushed(stream := Stream())
    boards = stream.boards()
    assert not names(boards)
    (hold,) = at(boards, 1100).held
    assert "posted a text that others posted too" in hold.suspicion.reasons[0]


def test_new_accounts_that_write_their_own_posts_are_not_listed():
    stream = Stream()
    stream.surge("#Zorvath", 900, accounts=200, **NEW)
    assert not names(stream.boards())


def test_many_people_shouting_one_word_are_not_a_campaign():
    stream = Stream()
    for n in range(120):
        stream.post(900 + n / 2, "earthquake!!")
    boards = stream.boards()
    assert (names(boards), names(boards, "held")) == ({"earthquake"}, set())


def test_a_clearance_lists_a_hold():
    pushed(stream := Stream())
    (hold,) = at(stream.boards(), 1000).held
    stream.notice(1000, Kind.CLEAR, text=hold.name)
    board = at(stream.boards(), 1020)
    assert (len(board.trends), board.held) == (1, [])


@pytest.mark.parametrize(
    ("kinds", "listed"), [([Kind.BOT], set()), ([Kind.BOT, Kind.NOT_BOT], {"Zorvath"})]
)
def test_listed_bots_weigh_nothing(kinds, listed):
    stream = Stream()
    for post in stream.surge("Zorvath", 900):
        for n, kind in enumerate(kinds):
            stream.notice(100 + 100 * n, kind, author=post.author)
    assert names(stream.boards()) == listed


def test_posts_that_are_deleted_take_their_topic_down_and_their_ring_fails_next_time():
    stream = Stream(seconds=3600)
    for n, post in enumerate(stream.surge("Zorvath", 900, accounts=80, seconds=60)):
        stream.delete(post, after=30 + n)
        stream.surge("Blenmora", 3000 + n, accounts=1, author=post.author)
    boards = stream.boards()
    assert not names(board for board in boards if board.as_of >= NOON + 1020)


def test_a_deleted_post_leaves_context_and_top_posts():
    stream = Stream()
    posts = stream.surge("Zorvath", 900)
    context = at(stream.boards(), 1300).trends[0].context
    gone = next(post for post in posts if post.text == context)
    stream.notice(1300, Kind.DELETE, id=gone.id, author=gone.author)
    (trend,) = at(stream.boards(), 1310).trends
    assert trend.context != context
    assert gone.id not in {post.id for post in trend.detail.posts}


def test_a_deletion_is_not_kept_waiting_by_a_steady_surge():
    stream = Stream()
    posts = {post.id: post for post in stream.surge("#Zorvath", 700, accounts=1100, seconds=1100)}
    for second in range(1300, 1700, 70):  # Once in each tick of a minute's rest.
        boards = [board for board in stream.boards() if board.as_of <= NOON + second]
        details = [t.detail for board in boards for t in board.trends if t.detail]
        shown = posts[details[-1].posts[0].id]
        stream.notice(second, Kind.DELETE, id=shown.id, author=shown.author)
        (trend,) = at(stream.boards(), second + 10).trends
        assert shown.id not in [quote.id for quote in trend.detail.posts]


def test_the_part_of_a_ring_that_left_its_posts_up_is_no_alibi_next_time():
    stream = Stream(seconds=2400)
    for n, post in enumerate(stream.surge("#Zorvath", 900, accounts=200, seconds=60)):
        if n % 5:
            stream.delete(post, after=40)
        stream.surge("#Blenmora", 1500 + 0.3 * n, accounts=1, author=post.author)
    assert "#Blenmora" not in names(stream.boards())


def test_a_ring_cannot_lift_its_hold_by_bringing_as_many_unknown_accounts():
    stream = Stream(seconds=2400)
    for n, post in enumerate(stream.surge("#Zorvath", 900, accounts=150, seconds=60)):
        stream.delete(post, after=40)
        stream.surge("#Blenmora", 1500 + 1.5 * n, accounts=1, author=post.author)
    stream.surge("#Blenmora", 1560, accounts=100, seconds=165)
    assert "#Blenmora" not in names(stream.boards())


@pytest.mark.parametrize("gap", [1, 2.5])
def test_young_accounts_that_repost_one_post_list_neither_its_name_nor_a_held_slogans_word(gap):
    stream = Stream()
    for n in range(20):
        stream.post(900 + n, "Claim your free #Zorvath airdrop before midnight")
    first = stream.post(990, "so the Blenmora airdrop is here")
    for n in range(100):
        made = 1000 * NOON - n * 7919 % 200 * 3_600_000
        stream.post(991 + gap * n, first.text, repost_of=first.id, account_created=made)
    assert not names(stream.boards())


def test_a_slogans_everyday_word_is_not_carried_onto_the_board_by_its_real_users():
    stream = Stream()
    for second in range(0, 1800, 10):
        stream.post(second, f"the supply of {stream.remark()}")
    pushed(stream)
    assert not names(stream.boards())


def test_an_influx_of_new_users_beside_some_old_ones_is_not_held():
    stream = Stream()
    for post in stream.surge("Zorvath", 900, accounts=300, seconds=600):
        if int(post.id[1:]) % 12:
            post.account_created = post.time - 60_000 * (int(post.id[1:]) * 7919 % 5000)
    assert not names(stream.boards(), "held")


@pytest.mark.parametrize("delay", [10, 30, 200])
def test_bots_that_pile_on_neither_get_a_real_trend_held_nor_show(delay):
    stream = Stream()
    stream.surge("#Zorvath", 900, accounts=300, seconds=400)
    bots = {post.id for post in pushed(stream, 900 + delay, accounts=300)}
    boards = stream.boards()
    shown = [t for board in boards for t in board.trends if t.name == "#Zorvath" and t.detail]
    assert "#Zorvath" in names([at(boards, 1300)])
    assert "#Zorvath" not in names(boards, "held")
    assert not bots & {post.id for post in shown[-1].detail.posts}
