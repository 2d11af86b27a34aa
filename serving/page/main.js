// Addresses: #/WOEID, #/WOEID/trend/TOPIC and #/review. A view has load, title and render.

import { board } from "./board.js";
import { h, name, nodes, warn } from "./dom.js";
import { review } from "./review.js";
import { offerPlaces } from "./search.js";
import { trend } from "./trend.js";

const REFRESH_MS = 5000;

const main = document.querySelector("main");
let latest = 0; // Of loads that overlap, only the last is shown.
let shown = "";

function route() {
  if (location.hash === "#/review") return { view: review };
  const [, woeid = "1", topic] = location.hash.match(/^#\/(\d+)(?:\/trend\/(.+))?/) ?? [];
  const typed = topic && new URLSearchParams(`topic=${topic.replace(/[+&]/g, encodeURIComponent)}`);
  return topic ? { view: trend, woeid, topic: typed.get("topic") } : { view: board, woeid };
}

async function refresh() {
  const [turn, here] = [++latest, route()];
  try {
    const data = await here.view.load(here);
    if (turn !== latest) return;
    warn(null);
    document.title = `${here.view.title(data)} · Groundswell`;
    show(JSON.stringify(data), () => here.view.render(data, refresh));
  } catch (error) {
    if (turn !== latest) return;
    if (error.status === 404 || error.status === 400)
      show(location.hash, () => missing(here, error));
    else warn("The service does not answer. Trying again.");
  }
}

/** Draw only what has changed, and leave the keyboard's focus where it was. */
function show(content, render) {
  if (content === shown) return;
  shown = content;
  const focused = main.contains(document.activeElement) && document.activeElement;
  main.replaceChildren(...nodes([render()]));
  if (focused) {
    const twin = [...main.querySelectorAll("a")].find((link) => link.href === focused.href);
    (twin ?? main).focus({ preventScroll: true });
  }
}

const missing = ({ woeid, topic }, error) =>
  h(
    "section.card",
    h("h1", topic ? name(topic) : "No such place"),
    h("p", `Nothing to show: ${error.message}.`),
    h("p", h("a", { href: topic ? `#/${woeid}` : "#/" }, "← Back to the board")),
  );

function navigate() {
  const { view, woeid } = route();
  const [toBoard, toReview] = ["to-board", "to-review"].map((id) => document.getElementById(id));
  if (woeid) toBoard.href = `#/${woeid}`;
  toBoard.ariaCurrent = view === review ? null : "page";
  toReview.ariaCurrent = view === review ? "page" : null;
  return refresh();
}

addEventListener("hashchange", () =>
  navigate().then(() => (scrollTo(0, 0), main.focus({ preventScroll: true }))),
);
setInterval(() => document.hidden || route().view.isStill || refresh(), REFRESH_MS);
navigate();
offerPlaces(document.getElementById("search"));
