import { call } from "./api.js";
import { sparkline } from "./charts.js";
import { card, compact, h, list, name } from "./dom.js";
import { freshness, notes, tag, tags, trendLink } from "./parts.js";

const WHY_EMPTY = {
  warming_up: "Warming up. Trends appear once there is enough history to tell what is normal here.",
  quiet: "All quiet. Nothing here is being talked about more than usual.",
};

export const board = {
  load: ({ woeid }) =>
    Promise.all(
      [`?woeid=${woeid}`, `/rising?woeid=${woeid}&count=10`, "/places?count=7"].map((rest) =>
        call(`api/v1/trends${rest}`),
      ),
    ),
  title: ([{ location }]) => `Trends: ${location.name}`,
  render([listing, rising, lively]) {
    const { location, trends, filled_from: country } = listing;
    const heading =
      location.woeid === 1 ? "Trending worldwide" : ["Trending in ", name(location.name)];
    return [
      h("div.stack.tight", h("h1", heading), freshness(listing)),
      notes(listing),
      country &&
        h("p.note", `${location.name} is quiet, so its board is filled from ${country.name}.`),
      h(
        "div.columns",
        trends.length > 0
          ? h(
              "ol.card.board",
              trends.map((trend, i) => row(trend, i + 1, listing)),
            )
          : h("p.card", WHY_EMPTY[listing.status]),
        h("div.stack", card("Rising", risingList(rising)), elsewhere(lively, location)),
      ),
    ];
  },
};

function row(trend, rank, { location, filled_from: country }) {
  const link = h("a.name", { href: trendLink(location.woeid, trend.name) }, name(trend.name));
  return h(
    "li.trend",
    h("span.rank.number", { "aria-hidden": true }, String(rank)),
    h(
      "div.stack.tight",
      h("div.row", link, tags(trend), trend.woeid !== location.woeid && tag("place", country.name)),
      trend.context && h("p.soft.context", { dir: "auto" }, trend.context),
    ),
    h("div.volume", sparkline(trend.sparkline), `${compact(trend.tweet_volume_1h)} in 1 h`),
  );
}

function elsewhere({ locations }, here) {
  const places = locations.filter((place) => place.woeid !== here.woeid);
  const item = (place) => [
    h("a", { href: `#/${place.woeid}` }, name(place.name)),
    h("p.soft", name(place.top_trend)),
  ];
  return places.length > 0 && card("Elsewhere", list(places, item));
}

function risingList({ location, trends }) {
  if (trends.length === 0) return h("p.soft", "Nothing is on the way just now.");
  return list(trends, (trend) =>
    h(
      "p.spread",
      h("a", { href: trendLink(location.woeid, trend.name) }, name(trend.name)),
      h("span.soft.number", `${compact(trend.velocity_ratio)}× normal`),
    ),
  );
}
