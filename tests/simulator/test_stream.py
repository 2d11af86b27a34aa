import numpy as np
import polars as pl
import pytest

from jobs.simulator.chatter import HOT_TAG
from jobs.simulator.kinds import CAMPAIGNS, RECIPES, SURGES
from jobs.simulator.phrasing import book, invented_name
from jobs.simulator.schedule import Scheduler
from jobs.simulator.stream import Plan, Simulation
from jobs.simulator.world import World
from udfs.clock import MS_PER_TICK
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.posts.record import POSTS, Kind

IS_POST = pl.col("kind") == int(Kind.POST)


def stream(**plan):
    return pl.concat(Simulation(Plan(**plan)).frames())


@pytest.fixture(scope="module")
def busy():
    return list(Simulation(Plan(rate=3000, seconds=35, start=1_772_452_803), []).frames())


@pytest.fixture(scope="module")
def planted():
    """Every kind of event, with its posts and its deletions."""
    plan = Plan(rate=0.2, seconds=7 * 3600)
    scheduler = Scheduler(World(), plan.rate, seed=3)
    events = [scheduler.event(kind, plan.start + 600, strength=3) for kind in RECIPES]
    records = pl.concat(Simulation(plan, events).frames())
    return {e.kind: (e, records.filter(pl.col("id").str.starts_with(f"{e.id}-"))) for e in events}


def test_a_seed_fixes_the_stream():
    plan = {"rate": 1, "seconds": 1200}
    assert stream(**plan).equals(stream(**plan))
    assert not stream(**plan).equals(stream(**plan, seed=1))


def test_frames_are_in_time_order_and_split_no_tick(busy):
    assert len(busy) > 1
    assert all(frame.schema == POSTS for frame in busy)
    assert pl.concat(busy)["time"].is_sorted()
    ticks = [frame["time"] // MS_PER_TICK for frame in busy]
    assert all(ticks[n][-1] < ticks[n + 1][0] for n in range(len(ticks) - 1))


def test_the_background_looks_like_a_network(busy):
    posts = pl.concat(busy).filter(IS_POST)
    assert len(posts) == pytest.approx(3000 * 35, rel=0.02)
    assert posts["id"].is_unique().all()
    assert posts["text"].str.count_matches("#").mean() == pytest.approx(2, abs=0.1)
    english = posts.filter(lang="en")["text"]
    assert english.str.count_matches(r"(^| )[^#@]").mean() == pytest.approx(12, abs=0.5)
    assert english.str.split(" ").explode().mode()[0] == "the"
    assert posts["lang"].n_unique() >= 10
    assert posts["place"].n_unique() > 467
    assert set(posts["place"]) <= set(Places(PlaceSettings()).by_id)


def test_an_account_keeps_its_facts(busy):
    posts = pl.concat(busy).filter(IS_POST)
    facts = posts.select("author", "handle", "place", "account_created", "followers").unique()
    assert len(facts) == posts["author"].n_unique() < len(posts)
    assert (posts["account_created"] < posts["time"]).all()


def test_reposts_and_deletions_follow_their_originals():
    records = stream(rate=3, seconds=2400)
    posts = records.filter(IS_POST)
    reposts = posts.join(posts, left_on="repost_of", right_on="id")
    assert len(reposts) == posts["repost_of"].count() > 0.1 * len(posts)
    assert (reposts["text"] == reposts["text_right"]).all()
    assert (reposts["time"] >= reposts["time_right"]).all()
    deleted = records.filter(~IS_POST).join(posts, on=["id", "author"])
    assert len(deleted) == len(records) - len(posts) > 0
    assert (deleted["time"] > deleted["time_right"]).all()


def test_a_country_sleeps_at_night():
    japan = stream(rate=0.1, seconds=3 * 86400, surges=0, habits=False).filter(lang="ja")
    hours = np.bincount((japan["time"] // 3_600_000 + 9) % 24)
    assert hours[19:22].sum() > 3 * hours[3:6].sum()


def test_two_sparse_years_are_mostly_background():
    posts = stream(rate=5000 / 63e6, seconds=63_000_000).filter(IS_POST)
    assert 5000 < len(posts) < 6500


def test_facts_can_be_left_out_and_a_tag_can_be_everywhere():
    posts = stream(rate=100, seconds=40, surges=0, facts=False, hot_share=0.5).filter(IS_POST)
    assert posts["followers"].count() == posts["account_created"].count() == 0
    assert posts["text"].str.contains(HOT_TAG).mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("kind", RECIPES)
def test_the_truth_describes_the_posts(planted, kind):
    event, records = planted[kind]
    posts = records.filter(IS_POST)
    assert event.fake == (kind in CAMPAIGNS)
    assert len(posts) == pytest.approx(event.size, abs=4 * event.size**0.5)
    assert posts["time"].is_between(event.onset * 1000, event.end * 1000).all()
    named = posts["text"].str.contains_any(list(event.terms), ascii_case_insensitive=True)
    assert named.mean() > 0.7
    assert not posts["text"].str.contains(r"[\[\]{}|]").any()
    places = Places(PlaceSettings())
    assert np.mean([event.region in places.lineage(place) for place in posts["place"]]) > 0.6


def test_a_ring_deletes_after_about_a_minute_and_returns(planted):
    first, again = planted["post_and_delete"][1], planted["returning_ring"][1]
    delays = first.group_by("id").agg(pl.col("time").diff().last())["time"].drop_nulls() / 1000
    assert 20 < delays.quantile(0.25) < 40 < 85 < delays.quantile(0.75) < 140
    assert again["author"].is_in(first["author"].implode()).mean() > 0.8
    assert again.filter(~IS_POST).is_empty()


def test_people_vary_their_words_and_campaigns_do_not(planted):
    def variety(kind):
        originals = planted[kind][1].filter(IS_POST, pl.col("repost_of").is_null())
        return originals["text"].n_unique() / len(originals)

    assert variety("breaking") > 0.85
    assert variety("aged_bank") < 0.15
    assert planted["lone_flooder"][1]["author"].n_unique() == 1


def test_the_usual_stream_has_every_kind_and_twins():
    events = Simulation(Plan(rate=5, seconds=8 * 86400)).events
    assert {event.kind for event in events} == set(RECIPES)
    first, second = [event for event in events if event.kind in SURGES][:2]
    assert second.onset - first.onset < 60
    assert first.story != second.story


def test_events_can_be_planted_over_other_posts():
    plan = Plan(rate=1, seconds=1800)
    background = stream(rate=1, seconds=1800, surges=0, seed=9)
    simulation = Simulation(plan)
    merged = pl.concat(simulation.over(background, remarks=lambda _: "my own words"))
    assert merged.filter(~pl.col("id").str.starts_with("e")).equals(background)
    assert merged["text"].str.contains("my own words").any()


def test_names_do_not_repeat_and_every_story_is_told():
    assert len({invented_name(number) for number in range(6000)}) == 6000
    assert {title for recipe in RECIPES.values() for title in recipe.stories} == set(book().stories)


def test_deletions_that_are_due_later_keep_no_earlier_frame_in_memory():
    frames = Simulation(Plan(rate=5000, seconds=120, surges=0, campaigns=0)).frames()
    newest = pl.CompatLevel.newest()
    held = [frame["id"].to_arrow(compat_level=newest).get_total_buffer_size() for frame in frames]
    assert held[-1] < 2 * held[0]
