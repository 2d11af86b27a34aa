"""The page and the replay report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from jobs.report import write_report
from jobs.report.timeline import timeline_of
from jobs.stack.redis import redis_server
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from tests.support.boards import LONDON, UK, board, detail, hold, serve, trend, update
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.ranking.board import Suspicion

MARKUP = '"><img src=x onerror="document.title=1"><script>document.title=1</script>{{7*7}}'
ARABIC = "#كسوف_الشمس"

MARKED_UP = {"aliases": [MARKUP], "context": MARKUP, "category": MARKUP}
PAGE = detail(
    MARKUP, "اختفت الشمس!", related=[f"see {MARKUP}"], places={UK: 1.0}, age_groups={MARKUP: 1.0}
)
HELD = [hold(f"held {MARKUP}", detail=PAGE, suspicion=Suspicion(0.9, {}, [MARKUP])), hold("#Quake")]
WORLD = board(
    trend(MARKUP, detail=PAGE, **MARKED_UP),
    trend(ARABIC, context="اختفت الشمس!"),
    "x" * 140,
    rising=[trend(f"rising {MARKUP}")],
    held=HELD,
)

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with redis_server(folder) as redis:
        boards = update(WORLD, board("#Tube", woeid=UK))
        BoardWriter(RedisSettings(url=redis.url)).write(boards, live=False)
        with serve(folder, redis.url, api__redis_wait_seconds=30) as server:
            yield server.url


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser, url):
    """A phone in dark mode. No script may fail, and nothing may come from another host."""
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    page, errors, fetched = browser.new_page(base_url=url, **phone), [], []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: fetched.append(request.url))
    yield page
    page.close()
    assert errors == []
    assert all(address.startswith((url, "file:")) for address in fetched)


def assert_text_that_fits(page, times):
    assert page.locator("body").text_content().count(MARKUP) == times
    assert page.locator("body script, body img[src=x]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def test_markup_stays_text_on_the_board_and_a_trends_page(page):
    page.goto("/")
    expect(page.locator(".trend")).to_have_count(3)
    assert_text_that_fits(page, times=4)
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 20, 23)")
    expect(page.locator(".context").nth(1)).to_have_css("direction", "rtl")
    page.locator(".trend a").first.click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".plot .expected")).to_have_count(1)
    assert_text_that_fits(page, times=7)


def test_by_keyboard_from_the_search_to_a_trend(page):
    page.goto("/")
    expect(page.locator(".trend")).to_have_count(3)
    for key in ("Tab", "Tab", *"london", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("Trending in London")
    expect(page.locator(".note")).to_contain_text("filled from United Kingdom")
    expect(page.locator("main")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("#Tube")
    page.goto(f"/#/{LONDON}/trend/100%")
    expect(page.locator("main")).to_contain_text("not trending in London")


def test_a_moderator_signs_in_and_decides_with_one_click(page):
    page.goto("/#/review")
    sign_in(page, "wrong")
    expect(page.locator("main")).to_contain_text("Not signed in")
    sign_in(page, "mod-1")
    expect(page.locator(".case")).to_have_count(2)
    assert_text_that_fits(page, times=3)
    page.get_by_role("region", name="#Quake").get_by_role("button", name="Mark as spam").click()
    expect(page.locator("main")).to_contain_text("spam by m1")
    expect(page.locator(".case")).to_have_count(1)
    page.get_by_role("button", name="Undo #Quake").click()
    expect(page.locator(".case")).to_have_count(2)


def test_the_report_is_one_page_in_which_markup_stays_text(page, tmp_path):
    boards = [WORLD, board("#Tube", woeid=UK), board(as_of=WORLD.as_of + 600)]
    write_report(boards, Places(PlaceSettings()), path := tmp_path / "report.html")
    page.goto(path.as_uri())
    expect(page.locator("h2")).to_have_text(["Worldwide", "United Kingdom"])
    expect(page.locator(".track .held")).to_have_count(2)
    assert_text_that_fits(page, times=6)


def test_a_timeline_follows_ranks_and_holds():
    boards = [
        board("a", held=[hold("b")], as_of=10),
        board("a", held=[hold("b")], as_of=20),
        board("b", "a", as_of=30),
        board("b", as_of=40),
    ]
    a, b = timeline_of(boards).regions[1, None]
    assert [(s.rank, s.start, s.end) for s in a.stretches] == [(1, 10, 30), (2, 30, 40)]
    assert [(s.rank, s.start, s.end) for s in b.stretches] == [(0, 10, 30), (1, 30, None)]


def test_a_report_of_nothing_says_so(tmp_path):
    write_report([], Places(PlaceSettings()), path := tmp_path / "report.html")
    assert "Nothing trended" in path.read_text()
