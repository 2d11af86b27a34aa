import { h, list, name, outside, when } from "./dom.js";

const ARROWS = { rising: "↑", peaking: "→", declining: "↓" };

export const trendLink = (woeid, topic) => `#/${woeid}/trend/${encodeURIComponent(topic)}`;

export const tag = (tone, ...text) => h(`span.tag.${tone}`, text);

export const tags = (trend) => [
  trend.category && tag("category", trend.category),
  trend.phase && tag(trend.phase, `${ARROWS[trend.phase]} ${trend.phase}`),
  trend.trend_type !== "breaking" && tag("type", trend.trend_type),
];

/** Whether this is live, and how fresh. */
export function freshness({ source, stale, as_of }) {
  const state = stale ? "Stale" : source === "archive" ? "Archive" : "Live";
  return h("p.row.soft", tag(state.toLowerCase(), state), `as of ${when(as_of)}`);
}

export const notes = ({ notice, stale }) => [
  notice && h("p.note", notice),
  stale && h("p.note.stale", "No update has arrived for a while. This is the last that was heard."),
];

export const posts = (items) =>
  list(items, (post) => [
    h(
      "p.spread.soft",
      name(`@${post.author}`),
      h("span.number", outside(post.url, when(post.created_at))),
    ),
    h("p.post", { dir: "auto" }, post.text),
  ]);

export const coverage = (items) =>
  list(items, (item) => [
    h("p", { dir: "auto" }, outside(item.url, item.title)),
    h("p.soft", name(item.source)),
  ]);
