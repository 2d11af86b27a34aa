"""The loop that counts voices: into a topic's exact row if it has one, else into the sketch.

While the table has room every topic gets a row, so a small community is counted exactly. Once it
is full, a topic must stand out from the sketch's noise and outrank a row to take its place.
"""

from typing import NamedTuple

import numpy as np

from udfs import slots
from udfs.clock import DAY, HOUR, MINUTE
from udfs.compiled import Array, Record, compiled
from udfs.counting import rows, sketch
from udfs.counting.rows import HOURS, LANES, MINUTES
from udfs.counting.sketch import RECENT, USUAL, Sketches
from udfs.places.tree import WORLD
from udfs.scoring import surge, watch
from udfs.scoring.settings import ScoringSettings
from udfs.slots import ABSENT, Slots
from udfs.topics.languages import FIRST_REGION
from udfs.trust.conduct import FULL_WEIGHT

_LONGEST_LEASE = 3 * DAY  # Over a day, so that a row outlives the gap in a daily habit.

REGION = np.dtype(
    [
        ("traffic", rows.ROW),  # Its `topic` is the region's id.
        ("sketch", sketch.SLICE),
        ("floor", np.float64),  # On the horizon `RECENT`.
        ("is_warm", np.bool_),
    ],
    align=True,
)
HEARD = np.dtype([("weight", np.uint32), ("posts", np.uint32)])
PULSE = np.dtype([("tick", np.int32), ("region", np.uint32), ("is_warm", np.bool_)])


class Table(NamedTuple):
    slots: Slots  # Ranked by the tick until which a row has earned its place.
    rows: Array
    regions: Array  # The world is first.
    sketches: Sketches
    traced: int  # A topic to report on even while it is calm, or zero.


class Runs(NamedTuple):
    """Voices in the order of their ticks. Run `n` has `topics[offsets[n] : offsets[n + 1]]`."""

    ticks: Array
    regions: Array  # For each run, the positions of the regions that it counts in, then ABSENT.
    posts: Array
    weight: Array
    offsets: Array
    topics: Array
    weights: Array


class Output(NamedTuple):
    readings: Array
    pulses: Array
    touched: Array  # The slots that have been heard in the present tick.
    heard: Array  # By slot, that tick's `HEARD`. Rows are large, so each is visited only once.


@compiled
def tally(
    table: Table, runs: Runs, first: int, settings: ScoringSettings, out: Output
) -> tuple[int, int, int]:
    """Count and judge whole ticks from run `first`, for as long as their readings surely fit.

    Returns the run to go on from, and how many readings and pulses there are.
    """
    readings = pulses = 0
    while first < len(runs.ticks) and readings + len(table.rows) <= len(out.readings):
        last = first
        while last < len(runs.ticks) and runs.ticks[last] == runs.ticks[first]:
            last += 1
        pulses = _count_traffic(table, runs, first, last, settings, out.pulses, pulses)
        touched = _count_topics(table, runs, first, last, out)
        for n in range(touched):
            rows.expect(table.rows, out.touched[min(n + 4, touched - 1)], runs.ticks[first])
            slot = out.touched[n]
            _add_to_row(table, table.rows[slot], out.heard[slot], settings)
            readings += _judge(table, slot, settings, out.readings[readings])
        first = last
    return first, readings, pulses


@compiled
def _count_traffic(
    table: Table, runs: Runs, first: int, last: int, settings: ScoringSettings, out: Array, n: int
) -> int:
    tick = runs.ticks[first]
    for run in range(first, last):
        for position in runs.regions[run]:
            if position == ABSENT:
                break
            region = table.regions[position]
            traffic = region["traffic"]
            is_new = traffic["noticed"] == 0
            if is_new:
                traffic["noticed"] = tick
            if traffic["tick"] != tick:
                rows.age(traffic, tick)
                sketch.age(table.sketches, region["sketch"], tick)
            rows.add(traffic, runs.weight[run] / FULL_WEIGHT, runs.posts[run])
            region["floor"] = surge.floor(traffic["voices"][RECENT], settings)
            is_warm = surge.is_warm(traffic)
            if is_new or is_warm > region["is_warm"] or _cools(region):
                region["is_warm"] = is_warm
                out[n]["tick"], out[n]["region"], out[n]["is_warm"] = (
                    tick,
                    traffic["topic"],
                    is_warm,
                )
                n += 1
    return n


@compiled
def _cools(region: Record) -> bool:
    """After weeks of silence, a region's history has faded to nothing."""
    return bool(region["is_warm"] and region["traffic"]["voices"][LANES - 1] < 5)


@compiled
def _count_topics(table: Table, runs: Runs, first: int, last: int, out: Output) -> int:
    touched = 0
    for run in range(first, last):
        _look_ahead(table, runs, min(run + 1, last - 1))
        for position in runs.regions[run]:
            if position == ABSENT:
                break
            region_id = table.regions[position]["traffic"]["topic"]
            for at in range(runs.offsets[run], runs.offsets[run + 1]):
                topic, weight = runs.topics[at], runs.weights[at]
                key = slots.mix(topic, region_id)
                slot = slots.find(table.slots, key)
                if slot == ABSENT and weight:
                    slot = _count_in_tail(table, position, topic, key, weight, out.heard)
                if slot != ABSENT:
                    heard = out.heard[slot]
                    if heard["posts"] == 0:
                        out.touched[touched], touched = slot, touched + 1
                    heard["weight"] += weight
                    heard["posts"] += 1
    return touched


@compiled
def _look_ahead(table: Table, runs: Runs, run: int) -> None:
    for position in runs.regions[run]:
        if position == ABSENT:
            break
        for at in range(runs.offsets[run], runs.offsets[run + 1]):
            sketch.expect(table.sketches, table.regions[position]["sketch"], runs.topics[at])


@compiled
def _count_in_tail(
    table: Table, position: int, topic: int, key: int, weight: int, heard: Array
) -> int:
    """Count a voice in the sketch, or else return the slot of a new row to count it in."""
    region, voices = table.regions[position], weight / FULL_WEIGHT
    tick, own = region["traffic"]["tick"], region["sketch"]
    recent, usual = sketch.estimate(table.sketches, own, topic)
    standing = max(recent + voices - 2 * sketch.noise(table.sketches, own)[0], 0.0)
    lease = _lease(tick, standing / region["floor"])
    slot = slots.weakest(table.slots, key)
    if table.slots.ranks[slot] < lease and standing > 0 and heard[slot]["posts"] == 0:
        if not slots.is_free(table.slots, slot):
            _return_to_tail(table, table.rows[slot], tick)
        table.slots.keys[slot], table.slots.ranks[slot] = key, lease
        rows.reset(table.rows[slot], topic, position, tick)
        _start_from_sketch(table, table.rows[slot], region, recent, usual)
        return slot
    sketch.raise_to(table.sketches, own, topic, recent + voices, usual + voices)
    return ABSENT


@compiled
def _start_from_sketch(
    table: Table, row: Record, region: Record, recent: float, usual: float
) -> None:
    """As if the topic had always had its usual share, and had just had its recent voices."""
    posts, tick = region["traffic"]["voices"], row["tick"]
    before = max(posts[USUAL] - posts[RECENT], 1.0)
    share = max(usual - recent, 0.0) / before
    recent_noise, usual_noise = sketch.noise(table.sketches, region["sketch"])
    surplus = max(recent - max(share * posts[RECENT], recent_noise), 0.0)
    for lane in range(LANES):
        row["voices"][lane] = share * posts[lane] + (surplus if lane >= RECENT else surplus / 2)
    row["prior_share"] = max(share - usual_noise / before, 0.0)
    row["minutes"][tick // MINUTE % MINUTES] = row["hours"][tick // HOUR % HOURS] = round(surplus)


@compiled
def _return_to_tail(table: Table, row: Record, tick: int) -> None:
    own = table.regions[row["region"]]["sketch"]
    sketch.age(table.sketches, own, tick)
    recent = row["voices"][RECENT] * rows.fade(tick - row["tick"], RECENT)
    usual = row["voices"][USUAL] * rows.fade(tick - row["tick"], USUAL)
    sketch.raise_to(table.sketches, own, row["topic"], recent, usual)


@compiled
def _add_to_row(table: Table, row: Record, heard: Record, settings: ScoringSettings) -> None:
    traffic = table.regions[row["region"]]["traffic"]
    if row["tick"] != traffic["tick"]:
        watch.settle(row, traffic, traffic["tick"], settings)
    rows.add(row, heard["weight"] / FULL_WEIGHT, heard["posts"])
    heard["weight"] = heard["posts"] = 0


@compiled
def _judge(table: Table, slot: int, settings: ScoringSettings, reading: Record) -> bool:
    row = table.rows[slot]
    region = table.regions[row["region"]]
    traffic = region["traffic"]
    is_read = _has_board(table, region) and watch.watch(row, traffic, settings, reading)
    standing = max(
        row["voices"][RECENT] / region["floor"],
        row["voices"][RECENT + 2] / surge.floor(traffic["voices"][RECENT + 2], settings),
    )
    lease = _lease(row["tick"], 100.0 if is_read else standing)
    table.slots.ranks[slot] = max(table.slots.ranks[slot], lease)
    if not is_read and row["topic"] == table.traced:
        watch.trace(row, traffic, settings, reading)
        return True
    is_world = traffic["topic"] == WORLD
    return bool(is_read or (is_world and watch.read_activity(row, traffic, settings, reading)))


@compiled
def _has_board(table: Table, region: Record) -> bool:
    """A language that most of the world speaks would only repeat the world's board."""
    traffic, world = region["traffic"], table.regions[0]["traffic"]
    is_main_language = (
        traffic["topic"] >= FIRST_REGION and 2 * traffic["voices"][4] > world["voices"][4]
    )
    return bool(region["is_warm"] and not is_main_language)


@compiled
def _lease(tick: int, standing: float) -> int:
    """A row's claim to its slot, from how near it is to its region's floor, where 1 is at it."""
    return tick + int(_LONGEST_LEASE * standing**2 / (1 + standing**2))
