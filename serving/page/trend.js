import { call } from "./api.js";
import { chart } from "./charts.js";
import { card, compact, h, list, name, percent, when } from "./dom.js";
import { coverage, freshness, notes, posts, tags, trendLink } from "./parts.js";

export const trend = {
  load: ({ woeid, topic }) =>
    call(`api/v1/trends/${encodeURIComponent(topic)}/details?woeid=${woeid}`),
  title: (details) => details.topic,
  render(details) {
    const { location, summary, top_tweets: top } = details;
    return [
      h("p", h("a", { href: `#/${location.woeid}` }, "← ", name(location.name))),
      h(
        "div.stack.tight",
        h("div.row", h("h1", name(details.topic)), tags(details.trend)),
        freshness(details),
      ),
      notes(details),
      summary && h("p.summary", { dir: "auto" }, summary),
      details.summary_source === "model" &&
        h("p.soft", "Written by a model, from the posts. It can be wrong."),
      h(
        "div.columns",
        h(
          "div.stack",
          h("section.card", figures(details.trend), chart(aroundTheSurge(details))),
          top.length > 0 && card("Top posts", posts(top)),
        ),
        h("div.stack", asides(details)),
      ),
    ];
  },
};

function figures(trend) {
  const figure = (label, value) => h("div", h("dt.soft", label), h("dd.number", value));
  return h(
    "dl.figures",
    figure("Posts in 1 h", compact(trend.tweet_volume_1h)),
    figure("Posts in 24 h", compact(trend.tweet_volume_24h)),
    figure("Against normal", `${compact(trend.velocity_ratio)}×`),
    figure("Started", when(trend.started_trending_at)),
  );
}

/** On a whole day's axis, a young surge would be one thin spike. */
function aroundTheSurge({ volume_timeseries: minutes, trend, as_of }) {
  const age = (new Date(as_of) - new Date(trend.started_trending_at)) / 60_000;
  return minutes.slice(-Math.max(30, Math.ceil(3 * age)));
}

function asides({ location, trend, related_topics: related, demographics, coverage: reports }) {
  const { top_geos: places, top_age_groups: ages } = demographics;
  const link = (topic) => h("a", { href: trendLink(location.woeid, topic) }, name(topic));
  const others = related.filter((topic) => !trend.aliases.includes(topic));
  return [
    trend.aliases.length > 0 &&
      card(
        "In this story",
        h(
          "p.row",
          trend.aliases.map((alias) => h("bdi.tag", alias)),
        ),
      ),
    others.length > 0 && card("Related topics", list(others, link)),
    reports.length > 0 && card("Reported elsewhere", coverage(reports)),
    places.length > 0 &&
      card(
        "Top places",
        places.map((place) => share(place.name, place.share)),
      ),
    ages.length > 0 &&
      card(
        "Age groups",
        ages.map((age) => share(age.age_group, age.share)),
      ),
  ];
}

const share = (label, value) =>
  h(
    "label",
    h("span.spread", name(label), h("span.soft.number", percent(value))),
    h("progress", { value }),
  );
