"""A parcel arrives as it was sent, and a replay keeps its files no longer than its journal."""

import polars as pl
import pytest

from jobs.mail import TICKET_BYTES, Depot, Mail
from udfs.parcels import Cargo, Parcel


def parcel(cargo, rows):
    return Parcel(cargo, 3, pl.select(tick=pl.int_range(rows), text=pl.lit("Zürich ✈")))


@pytest.mark.parametrize("cargo", Cargo)
@pytest.mark.parametrize("rows", [1, 20_000])
def test_a_parcel_arrives_as_it_was_sent(tmp_path, cargo, rows):
    sent = parcel(cargo, rows)
    for sender, receiver in (Mail(), Mail()), (Depot(tmp_path), Depot(tmp_path)):
        got = receiver.receive(3, sender.send(sent))
        assert (got.cargo, got.shard) == (cargo, 3)
        assert got.rows.equals(sent.rows)


def test_a_file_lasts_until_its_own_shard_has_a_snapshot(tmp_path):
    depot = Depot(tmp_path)
    ticket = depot.send(parcel(Cargo.POSTS, 20_000))
    assert len(ticket) == TICKET_BYTES
    depot.receive(3, ticket)
    depot.release(4)
    assert len([*tmp_path.iterdir()]) == 1
    depot.release(3)
    assert not [*tmp_path.iterdir()]


def test_what_goes_to_every_shard_is_not_lost_when_one_has_a_snapshot(tmp_path):
    depot = Depot(tmp_path)
    sent = depot.send(parcel(Cargo.REMOVALS, 20_000))
    depot.receive(3, sent)
    depot.release(3)
    assert len(depot.receive(4, sent).rows) == 20_000
