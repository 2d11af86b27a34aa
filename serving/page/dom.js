// Elements are only ever built from nodes and strings, never from markup, so a post stays text.

/** `h("a.name", {href}, "text")`. Children that are false, null or empty are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...nodes(rest));
  return element;
}

export const nodes = (children) => children.flat(Infinity).filter(Boolean);

/** A name that keeps its own direction inside a line of ours. */
export const name = (text) => h("bdi", text);

export const card = (title, ...content) => h("section.card", h("h2", title), content);

export const list = (items, render) =>
  h(
    "ul.plain",
    items.map((item) => h("li", render(item))),
  );

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

export function when(iso) {
  const time = new Date(iso);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

/** A link to another site, if the address is a web page's. */
export function outside(url, ...content) {
  const isWeb = /^(https?:\/)?\//.test(url ?? "");
  return isWeb ? h("a", { href: url, rel: "noreferrer" }, content) : content;
}

export function warn(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message ?? "";
  alert.hidden = !message;
}
