"""The classifier's accuracy, on model-labelled posts and stories that it was not built from."""

import csv
import time
from importlib.resources import files

import polars as pl

from benchmarks.printing import table
from benchmarks.quality import known
from benchmarks.quality.output import Options, share
from udfs.categories.classifier import categorise
from udfs.categories.grave import is_grave

Example = tuple[str, list[str], str, bool]  # A name, its posts, its category, and if it is grave.

# Topics in the real posts, by category. Those that are grave have a mark after them.
_REAL = {
    known.CITY: {"Sports": "Mitrovic Aguero hat-trick Bruyne"},
    known.SWANSEA: {"Sports": "Mirallas Lukaku"},
    known.CLASICO: {"Sports": "Iniesta Suárez Benítez"},
    known.SYDNEY: {"News": "#illridewithyou+ Monis+ Lindt+"},
    known.GERMANWINGS: {"News": "Lubitz+ #4U9525+ Alps+"},
    known.AIRLINES: {"none": "fleek"},
    known.SAMPLE: {
        "Sports": "#CWC19 #CopaAmerica #INDvBAN #BRAxARG",
        "Politics": "#党首討論 #auspol #vonderLeyen",
        "Entertainment": "#BAEKHYUN #GOT7 #LoveIsland #SpiderManFarFromHome #프로듀스X101 "
        "#nowplaying #GoodOmens #YehAaina #BringTheSoul_TheMovie",
        "Gaming": "#NintendoSwitch #PS4share #SuperMarioMaker2 #FGO",
        "Business": "#BTC",
        "none": "#peing #あなたの顔と似てるもの #صباح_الخير #懸賞 #WednesdayWisdom #NewProfilePic "
        "#ソフトクリームの日 #BottleCapChallenge",
    },
}


def categories(options: Options) -> None:
    """Accuracy of categories, and of telling a grave story."""
    sets = {"held-back posts, one at a time": held_back()}
    if options.folder:
        sets["real stories, up to 20 posts each"] = _real_stories(options)
    header = ["examples", "right", "answers right", "grave found", "wrongly grave", "ms a call"]
    rows = [[name, *_figures(examples, options.verbose)] for name, examples in sets.items()]
    table('Categories ("right" counts a wrong abstention as wrong)', header, rows)


def held_back() -> list[Example]:
    lines = files(__package__).joinpath("held_back.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t")
    return [(row["name"], [row["text"]], row["category"], row["grave"] == "1") for row in rows]


def _real_stories(options: Options) -> list[Example]:
    examples = []
    for file, labels in _REAL.items():
        texts = known.records(options.data / file)["text"].drop_nulls()
        for category, names in labels.items():
            for marked in names.split():
                name = marked.removesuffix("+")
                posts = _sample(texts.filter(texts.str.contains(f"(?i){name}")), options.seed)
                examples.append((name, posts, category, name != marked))
    return examples


def _sample(texts: pl.Series, seed: int) -> list[str]:
    return texts.sample(min(20, len(texts)), seed=seed).to_list()


def _figures(examples: list[Example], verbose: bool) -> list[str]:
    started = time.process_time()
    given = [(categorise(name, texts) or "none", truth) for name, texts, truth, _ in examples]
    milliseconds = 1000 * (time.process_time() - started) / len(examples)
    graves = [(is_grave([name, *texts]), truth) for name, texts, _, truth in examples]
    for example, category, grave in zip(examples, given, graves, strict=True):
        if verbose and (category[0] != category[1] or grave[0] != grave[1]):
            print(f"  {example[0]}: given and true category {category}, grave {grave}")
    answered = [answer == truth for answer, truth in given if answer != "none"]
    found = [answer for answer, truth in graves if truth]
    false = [answer for answer, truth in graves if not truth]
    right = [answer == truth for answer, truth in given]
    shares = [share(sum(some), len(some)) for some in (right, answered, found, false)]
    return [*shares, f"{milliseconds:.2f}"]
