import { compact, h, when } from "./dom.js";

// Every chart is drawn in a box of 100 by 100, which CSS then stretches.
const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };

function line(values, top) {
  const step = 100 / Math.max(values.length - 1, 1);
  return "M" + values.map((value, i) => `${i * step},${100 - (100 * value) / top}`).join("L");
}

function filled(values, top) {
  const d = line(values, top);
  return [h("path.area", { d: `${d}L100,100L0,100Z` }), h("path", { d })];
}

export function sparkline(hours) {
  const [top, width] = [Math.max(...hours, 1), 100 / hours.length];
  const bar = (posts, i) =>
    `M${(i + 0.2) * width},100V${94 - (94 * posts) / top}H${(i + 1) * width}V100Z`;
  const label = `Posts in each of the last hours: ${hours.join(", ")}`;
  return h(
    "svg.sparkline",
    { ...box, role: "img", "aria-label": label },
    h("path.bars", { d: hours.map(bar).join("") }),
  );
}

/** Posts a minute, against what would have been normal. */
export function chart(minutes) {
  if (minutes.length < 2) return h("p.soft", "There are no counts by the minute yet.");
  const observed = minutes.map((minute) => minute.count);
  const expected = minutes.map((minute) => minute.expected);
  const top = Math.max(...observed, ...expected, 1);
  const scale = `Peak ${compact(Math.max(...observed))} posts a minute`;
  const readout = h("span.number", scale);
  const pointermove = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const minute = minutes[Math.round(((clientX - left) / width) * (minutes.length - 1))];
    if (minute)
      readout.textContent = `${when(minute.time)}: ${minute.count}, expected ${compact(minute.expected)}`;
  };
  const pointerleave = () => (readout.textContent = scale);
  return h(
    "figure.stack.tight",
    h(
      "figcaption.spread.soft",
      readout,
      h("span.row", h("span.key", "Observed"), h("span.key.expected", "Expected")),
    ),
    h(
      "svg.plot",
      {
        ...box,
        role: "img",
        "aria-label": `Observed against expected posts. ${scale}.`,
        pointermove,
        pointerleave,
      },
      h("path.grid", { d: "M0,0H100M0,50H100" }),
      filled(observed, top),
      h("path.expected", { d: line(expected, top) }),
    ),
    h("div.spread.soft", h("span", when(minutes[0].time)), h("span", when(minutes.at(-1).time))),
  );
}
