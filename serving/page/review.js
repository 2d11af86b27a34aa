// The token is kept for this tab alone, and is sent as a header: there is no cookie to forge with.

import { call } from "./api.js";
import { chart } from "./charts.js";
import { card, compact, h, list, name, percent, warn, when } from "./dom.js";
import { coverage, posts, tag } from "./parts.js";

const LABELS = { clear: "Clear", approve: "Approve", suppress: "Suppress", spam: "Mark as spam" };

const asModerator = (path, options) =>
  call(path, { ...options, token: sessionStorage.getItem("token") });

export const review = {
  isStill: true, // Cards that moved under the pointer would get the wrong verdict.
  async load() {
    if (!sessionStorage.getItem("token")) return {};
    try {
      const paths = ["internal/review", "internal/trends/suppress"];
      const [queue, { decisions: bans }] = await Promise.all(
        paths.map((path) => asModerator(path)),
      );
      return { queue, bans };
    } catch (error) {
      if (error.status !== 401) throw error;
      sessionStorage.removeItem("token");
      return { refusal: `Not signed in: ${error.message}` };
    }
  },
  title: () => "Review",
  render({ queue, bans, refusal }, refresh) {
    if (!queue) return signIn(refusal, refresh);
    const act = (path, options) =>
      asModerator(path, options).then(refresh, (error) => warn(error.message));
    const signOut = () => (sessionStorage.removeItem("token"), refresh());
    return [
      h(
        "div.spread",
        h("div", h("h1", "Review"), h("p.soft", { role: "status" }, `${queue.total} waiting`)),
        h(
          "div.row",
          h("button", { click: refresh }, "Refresh"),
          h("button", { click: signOut }, "Sign out"),
        ),
      ),
      h(
        "div.columns",
        h(
          "div.stack",
          queue.total
            ? queue.items.map((item) => reviewCase(item, act))
            : h("p.card", "Nothing is waiting."),
        ),
        card("Kept off the boards", suppressForm(act), banList(bans, act)),
      ),
    ];
  },
};

function form(submitted, ...content) {
  const submit = (event) => (
    event.preventDefault(),
    submitted(Object.fromEntries(new FormData(event.target)))
  );
  return h("form.row", { submit }, content);
}

function signIn(refusal, refresh) {
  const field = {
    name: "token",
    type: "password",
    required: "",
    pattern: "[ -~]+",
    "aria-label": "Token",
  };
  return h(
    "section.card.sign-in",
    h("h1", "Sign in"),
    h("p.soft", "Moderators review held topics here. Enter your token."),
    refusal && h("p.note.spam", { role: "alert" }, refusal),
    form(
      ({ token }) => (sessionStorage.setItem("token", token), refresh()),
      h("input", field),
      h("button", "Sign in"),
    ),
  );
}

function reviewCase(item, act) {
  const { topic, standing, suspicion, locations } = item;
  const reason = h("input", {
    placeholder: "Reason (optional)",
    "aria-label": `Reason for ${topic}`,
    dir: "auto",
  });
  const verdict = (action) => {
    const click = () =>
      act("internal/decisions", { method: "POST", body: { topic, action, reason: reason.value } });
    return h(`button.${action}`, { click }, LABELS[action]);
  };
  const places =
    locations
      .slice(0, 4)
      .map((place) => place.name)
      .join(", ") + (locations.length > 4 ? " and more" : "");
  return h(
    "section.card.case",
    { "aria-label": topic },
    h(
      "div.row",
      h("h2", name(topic)),
      tag(standing, standing === "held" ? `held: ${percent(suspicion)} suspect` : standing),
    ),
    h(
      "p.soft",
      `${places} · ${compact(item.tweet_volume_1h)} posts in 1 h · since ${when(item.started_at)}`,
    ),
    item.aliases.length > 0 &&
      h(
        "p.row",
        item.aliases.map((alias) => h("bdi.tag", alias)),
      ),
    item.evidence.length > 0 &&
      h(
        "ul.evidence",
        item.evidence.map((line) => h("li", line)),
      ),
    chart(item.volume_timeseries),
    item.coverage.length > 0 && coverage(item.coverage),
    h(
      "details",
      h("summary", `Sample posts (${item.sample_posts.length})`),
      posts(item.sample_posts),
    ),
    h(
      "div.row",
      reason,
      [standing === "held" ? "clear" : "approve", "suppress", "spam"].map(verdict),
    ),
  );
}

const suppressForm = (act) =>
  form(
    (body) => act("internal/trends/suppress", { method: "POST", body }),
    h("input", {
      name: "topic",
      required: "",
      placeholder: "Any topic",
      "aria-label": "Topic to suppress",
      dir: "auto",
    }),
    h("button.suppress", "Suppress for a day"),
  );

const banList = (bans, act) =>
  list(bans, (ban) =>
    h(
      "div.spread",
      h(
        "div",
        h("p", name(ban.topic)),
        h("p.soft", `${ban.action} by ${ban.moderator}`, ban.until && `, until ${when(ban.until)}`),
        ban.reason && h("p.soft", { dir: "auto" }, ban.reason),
      ),
      h(
        "button",
        {
          click: () => act(`internal/decisions/${ban.id}`, { method: "DELETE" }),
          "aria-label": `Undo ${ban.topic}`,
        },
        "Undo",
      ),
    ),
  );
