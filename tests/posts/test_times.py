from datetime import UTC, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from udfs.posts.account_dates import account_dates
from udfs.posts.post import BadRecord
from udfs.posts.times import AmbiguousDate, epoch_ms, zone_named

NOON = 1_710_504_000_000  # 2024-03-15 12:00 UTC.


@pytest.mark.parametrize(
    "stamp",
    [
        *(NOON // 1000, NOON, NOON * 1000, NOON * 10**6, NOON / 1000, str(NOON), "1710504000.0"),
        *("2024-03-15T12:00:00Z", "2024-03-15 12:00", "2024-03-15 13:00:00 +0100"),
        *("2024-03-15 12:00:00 UTC", "2024/3/15 8:00 EDT", "2024-03-15 21:00 Asia/Tokyo"),
        *("Fri Mar 15 12:00:00 +0000 2024", "Fri, 15 Mar 2024 07:00:00 -0500"),
        *("Fri Mar 15 2024 14:00:00 GMT+0200 (EET)", "Mar 15, 2024 · 12:00 PM UTC"),
        *("15/03/2024 12:00", "3/15/24 12:00:00 PM", "15.03.2024, 12:00", "15-Mar-24 12:00"),
        *("45366.5", "45366,5", "20240315120000", "1.710504000E+09"),
    ],
)
def test_the_forms_of_a_time(stamp):
    assert epoch_ms(stamp) == NOON


TWITTER_DATES = st.builds(
    "{} {} {:02} {:02}:00:{:02} {} {}".format,
    st.sampled_from(["Fri", "Mon", "fri", "Xyz"]),
    st.sampled_from(["Feb", "Mar", "March", "Xyz"]),
    st.integers(0, 31),
    st.integers(0, 24),
    st.integers(0, 59),
    st.sampled_from(["+0000", "-0500"]),
    st.sampled_from([1969, 1970, 2024, 9999]),
)
OTHER_DATES = [None, "", NOON, 0, "2024-03-15", "soon", "Fri Mär 15 12:00:00 +0000 2024", "Fri Mar"]


@given(st.lists(TWITTER_DATES | st.sampled_from(OTHER_DATES)))
@example(["Fri Feb 01 00:00:00 +0000 9999", "Fri Mar 15 12:00:60 +0000 2024"])
@example(["Fri Mar 1522:00:00 +0000 2024", "Fri+Mar 15 12:00:05 +0000 2024"])
def test_the_ages_of_many_accounts_are_read_as_those_of_one_are(stamps):
    alone = [account_dates([stamp])[0] for stamp in stamps]
    together = account_dates(["Fri Mar 15 12:00:00 +0000 2024"] * 1000 + stamps)
    assert together == [NOON] * 1000 + alone


def test_midnight_in_twelve_hour_time():
    assert epoch_ms("3/15/2024 12:00 AM") == NOON - 12 * 3_600_000


def test_a_given_zone_applies_only_to_times_that_name_none():
    paris = zone_named("Europe/Paris")
    assert epoch_ms("2024-03-15 13:00", paris) == epoch_ms("2024-03-15T12:00Z", paris) == NOON
    assert epoch_ms("2024-03-15 17:30 IST", zone_named("+05:30")) == NOON


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDate, match="--day-order"):
        epoch_ms("01/02/2024 10:00")
    assert epoch_ms("01/02/2024", day_order="dmy") == epoch_ms("2024-02-01")
    assert epoch_ms("01/02/2024", day_order="mdy") == epoch_ms("2024-01-02")


@pytest.mark.parametrize(
    ("stamp", "cause"),
    [
        ("1.7105E+12", "rounded by a spreadsheet"),
        ("2024-03-15 12:00 CST", "--timezone"),
        *[(s, "not a time") for s in ("12:00", "March 2024", "15 March", "2024-02-30", "", "7")],
        *[(number, "not a time") for number in (-1, 10**40, float("nan"))],
    ],
)
def test_what_is_not_a_time(stamp, cause):
    with pytest.raises(BadRecord, match=cause):
        epoch_ms(stamp)


@given(st.integers(10**12, 4 * 10**12))
def test_no_millisecond_is_lost(ms):
    written = datetime.fromtimestamp(ms // 1000, UTC).strftime(f"%Y-%m-%dT%H:%M:%S.{ms % 1000:03}Z")
    assert epoch_ms(written) == epoch_ms(str(ms)) == epoch_ms(ms / 1000) == ms
