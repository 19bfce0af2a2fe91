// How to summarize. The controls offer only what the chosen model honours.

import { byId } from "./dom.js";

const [model, unit, amount, focus, topic, language, verify] = "model unit amount focus topic language verify".split(" ").map(byId);
const USUAL_AMOUNTS = { sentences: 3, words: 100, ratio: 10 };
const LABELS = new Map(Object.entries(JSON.parse(model.dataset.labels)));
const TOPIC_WORDS = 4;
let models = [];

export function setModels(loaded) {
  const chosen = model.value;
  models = loaded;
  model.replaceChildren(...models.map(({ name }) => new Option(LABELS.get(name) ?? name, name, false, name === chosen)));
  fitToModel();
}

/** The fields of a request, without those that are left to the server. */
export function options() {
  const fields = {
    model: model.value,
    focus: focus.disabled ? "" : focus.value.trim(),
    topic: topic.value && Number(topic.value),
    language: language.value.trim(),
    verify: verify.checked || "",
  };
  if (unit.value) fields[unit.value] = amount.valueAsNumber / (unit.value === "ratio" ? 100 : 1);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}

export function canSteer(name) {
  const found = models.find((each) => each.name === name);
  return Boolean(found?.honours.includes("topic") && found.topics.length);
}

/** A topic's number means something only with its model, so both are set. "" is no topic. */
export function chooseTopic(name, number) {
  model.value = name;
  fitToModel();
  topic.value = number;
}

export function watchOptions() {
  model.addEventListener("change", fitToModel);
  unit.addEventListener("change", () => {
    amount.hidden = amount.disabled = !unit.value;
    amount.value = USUAL_AMOUNTS[unit.value] ?? "";
    amount.max = unit.value === "ratio" ? 100 : 1e6;
    amount.ariaLabel = unit.value === "ratio" ? "Percent of the document" : `Number of ${unit.value}`;
  });
  byId("more").addEventListener("click", ({ target }) => {
    byId("further").hidden = !byId("further").hidden;
    target.ariaExpanded = String(!byId("further").hidden);
  });
}

function fitToModel() {
  const { name, honours, topics } = models[model.selectedIndex];
  focus.disabled = !honours.includes("focus");
  focus.placeholder = focus.disabled ? "This model takes no focus" : "A question or subject (optional)";
  const choices = topics.map((words, number) => new Option(`${number}: ${words.slice(0, TOPIC_WORDS).join(", ")}`, number));
  topic.replaceChildren(new Option("Any", ""), ...choices);
  byId("topic-field").hidden = !canSteer(name);
}
