// Showing a summary. The server renders it as it does the stand-alone page, with users' text already escaped.

import { byId, element } from "./dom.js";

const result = byId("result");

/** `steer`, unless it is null, is called with a topic's number, or with "" to stop steering. */
export function showResult(page, title, steer) {
  const section = sectionOf(page);
  if (title) section.querySelector(".name bdi").textContent = title;
  for (const heading of section.querySelectorAll("h1, h2")) retag(heading, heading.matches("h1") ? "h2" : "h3");
  if (steer) offerTopics(section, steer);

  const focused = document.activeElement.dataset.topic;
  result.replaceChildren(section);
  byId("actions").hidden = false;
  // The topic that was pressed has just been replaced. One outside the largest leaves the list once it is let go.
  if (focused) (section.querySelector(`[data-topic="${focused}"]`) ?? section.querySelector("[data-topic]"))?.focus({ preventScroll: true });
  if (!isInView(section.querySelector(".summary"))) byId("bar").scrollIntoView();
}

// A summary that is not beside its document, as on a phone, has room only at the top of the screen.
function isInView(summary) {
  const start = summary.querySelector("ol li") ?? summary;
  const isBeside = getComputedStyle(summary).position === "sticky";
  return isBeside && summary.getBoundingClientRect().top >= 0 && start.getBoundingClientRect().bottom <= innerHeight;
}

export function clearResult() {
  result.replaceChildren();
  byId("actions").hidden = byId("views").hidden = true;
}

// The page's head is cut off unparsed, as its inline style would be reported as a breach of this page's policy.
function sectionOf(page) {
  return new DOMParser().parseFromString(page.slice(page.indexOf("<body>")), "text/html").querySelector("section");
}

function offerTopics(section, steer) {
  for (const topic of section.querySelectorAll("[data-topic]")) {
    const followed = topic.matches(".followed");
    const button = Object.assign(retag(topic, "button"), { type: "button", ariaPressed: String(followed) });
    button.addEventListener("click", () => steer(followed ? "" : button.dataset.topic));
  }
  const hint = section.querySelector(".followed") ? "Click the chosen topic again for a general summary." : "Click a topic to steer the summary to it.";
  section.querySelector(".shares")?.after(element("p", { className: "quiet" }, hint));
}

function retag(old, tag) {
  const made = element(tag, {}, ...old.childNodes);
  for (const { name, value } of old.attributes) made.setAttribute(name, value);
  old.replaceWith(made);
  return made;
}
