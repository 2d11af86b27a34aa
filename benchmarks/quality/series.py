"""The product's own scorer on NAB's series."""

from benchmarks.printing import table, target
from benchmarks.quality.nab import best_threshold, judge, read_series
from benchmarks.quality.output import Options
from jobs.settings import load
from udfs.counting.series import surprise
from udfs.scoring.settings import ScoringSettings


def nab(options: Options) -> None:
    """NAB's standard-profile score, with one threshold for all series."""
    settings = load(ScoringSettings)
    detections = [
        (series, surprise(series.values, series.period, settings))
        for series in read_series(options.nab or options.data / "nab")
    ]
    threshold = best_threshold(detections)
    outcomes = {pair[0].name: judge([pair], threshold) for pair in detections}
    outcomes["all"] = judge(detections, threshold)
    rows = (
        [name, f"{outcome.score:.1f}", f"{outcome.hits}/{outcome.windows}", outcome.false_alarms]
        for name, outcome in outcomes.items()
    )
    title = (
        f"NAB, standard profile, at the best single threshold ({threshold:.3g}), as NAB picks it"
    )
    table(title, ["series", "score", "windows found", "false alarms"], rows)
    listing = judge(detections, 1)
    print(f"  At 1, the threshold that lists a trend, the score is {listing.score:.1f}.")
    target(f"above 82: {outcomes['all'].score:.1f}", outcomes["all"].score > 82)
