"""`groundswell train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jobs.terminal import say
from udfs.errors import UserError

if TYPE_CHECKING:
    from udfs.trust.training import Example

app = typer.Typer()

_FEWEST = 8  # Verdicts of each kind.
_HELD_BACK = 4  # One in so many.


@app.command()
def train(
    log: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="Decisions. [default: moderation.log]"),
    ] = None,
) -> None:
    """Fit the weights of evidence to moderators' verdicts, and print them as settings."""
    from jobs.settings import load
    from serving.moderation.settings import ModerationSettings
    from udfs.trust.settings import TrustSettings
    from udfs.trust.training import fit, mark

    learning, (fakes, real) = _split(log or load(ModerationSettings).log)
    old = load(TrustSettings)
    new = fit(learning, old)
    before, after = mark(fakes + real, old), mark(fakes + real, new)
    say(f"Fitted to {len(learning):,} verdicts. On the newest {len(fakes + real):,}, held back:")
    for name, marks in ("before", before), ("after", after):
        say(
            f"  {name:6}  fakes listed {marks.fakes_listed}/{len(fakes)}, "
            f"real held {marks.real_held}/{len(real)}, log loss {marks.log_loss:.3f}"
        )
    if after.log_loss >= before.log_loss:
        raise UserError("the fitted weights do no better: keep those in use")
    print(f"[trust]\nevidence_bias = {new.evidence_bias}\n\n[trust.evidence_weights]")
    print(*(f"{name} = {weight}" for name, weight in new.evidence_weights.items()), sep="\n")


def _split(log: Path) -> tuple[list[Example], list[list[Example]]]:
    """The verdicts to learn from, and then the newest of spam and of clear."""
    from sinks.decisions import read_decisions
    from udfs.trust.training import Example

    decisions = read_decisions(log)
    undone = {decision.undoes for decision in decisions}
    # A topic counts once, by the last word on it.
    last = {d.topic: d for d in decisions if d.action in ("spam", "clear") and d.id not in undone}
    verdicts = sorted(last.values(), key=lambda decision: decision.at)
    learning, held_back = [], []
    for action in "spam", "clear":
        kind = [
            Example(d.signals, action == "spam")
            for d in verdicts
            if d.action == action and d.signals
        ]
        if len(kind) < _FEWEST:
            raise UserError(
                f"{log} has {len(kind)} {action} verdicts on holds: {_FEWEST} are needed"
            )
        cut = len(kind) - len(kind) // _HELD_BACK
        learning += kind[:cut]
        held_back.append(kind[cut:])
    return learning, held_back
