import random
import tomllib

from sinks.decisions import Decision, append_decisions
from tests.support.servers import groundswell
from udfs.trust.campaigns import chance_of_campaign
from udfs.trust.settings import TrustSettings

CAMPAIGN, FAN_CLUB = {"low_trust": 0.95, "lockstep": 0.7}, {"copied_text": 0.7}


def log_of(folder, verdicts):
    chance = random.Random(0)
    decisions = [
        Decision(
            id=str(n),
            at=n,
            moderator="test",
            action=action,
            topic=f"#Topic{n}",
            signals={name: share + chance.uniform(-0.03, 0.03) for name, share in signals.items()},
        )
        for n, (action, signals) in enumerate(verdicts)
    ]
    append_decisions(folder / "log", decisions)
    return folder / "log"


def test_training_stops_holding_what_moderators_keep_clearing(tmp_path):
    run = groundswell("train", log_of(tmp_path, [("spam", CAMPAIGN), ("clear", FAN_CLUB)] * 20))
    assert "before  fakes listed 0/5, real held 5/5" in run.stderr
    assert "after   fakes listed 0/5, real held 0/5" in run.stderr
    trained = TrustSettings(**tomllib.loads(run.stdout)["trust"])
    assert chance_of_campaign(FAN_CLUB, trained) < 0.5 < chance_of_campaign(CAMPAIGN, trained)
    assert (
        trained.evidence_weights["deleted_soon"] == TrustSettings().evidence_weights["deleted_soon"]
    )


def test_too_few_verdicts_are_refused(tmp_path):
    run = groundswell("train", log_of(tmp_path, [("spam", CAMPAIGN)] * 20), status=1)
    assert "0 clear verdicts" in run.stderr
