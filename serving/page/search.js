import { call } from "./api.js";
import { h, warn } from "./dom.js";

const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").trim().toLowerCase();

export async function offerPlaces(form) {
  const loading = call("api/v1/trends/available").then(({ locations }) => labelled(locations));
  const go = async (event) => {
    event.preventDefault();
    const [places, typed] = [await loading, bare(form.place.value)];
    if (!typed) return;
    const place =
      places.find(({ name }) => bare(name) === typed) ??
      places.find(({ label }) => bare(label).startsWith(typed)) ??
      places.find(({ label }) => bare(label).includes(typed));
    if (!place) return warn(`No place is called “${form.place.value}”.`);
    form.reset();
    location.hash = `#/${place.woeid}`;
  };
  form.addEventListener("submit", go);
  form.addEventListener(
    "input",
    (event) => event.inputType === "insertReplacementText" && go(event),
  );
  form.place.list.append(...(await loading).map(({ label }) => h("option", { value: label })));
}

function labelled(places) {
  const names = new Map(places.map((place) => [place.woeid, place.name]));
  return places
    .map((place) => ({
      ...place,
      label: place.parent > 1 ? `${place.name}, ${names.get(place.parent)}` : place.name,
    }))
    .sort((a, b) => a.label.localeCompare(b.label));
}
