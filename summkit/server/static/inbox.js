// What is to be summarized: pasted text, or files, which take its place until the last is removed.

import { byId, element } from "./dom.js";
import { SAMPLE } from "./sample.js";

const text = byId("text");
const list = byId("files");
const chooser = byId("chooser");
let files = [];

/** `{name, text}` or `{name, files}`, or null if there is nothing yet. */
export function source() {
  if (files.length) return { name: files.length > 1 ? `${files.length} files` : files[0].name, files };
  if (!text.value.trim()) return null;
  return { name: text.value === SAMPLE ? "A model-written sample" : "Pasted text", text: text.value };
}

export function useSample() {
  text.value = SAMPLE;
  setFiles([]);
}

/** `announce` tells a screen reader what changed. */
export function watchInbox(announce) {
  function add(added) {
    const isListed = (file) => files.some((each) => ["name", "size", "lastModified"].every((key) => each[key] === file[key]));
    setFiles([...files, ...added.filter((file) => !isListed(file))]);
    announce(`${files.length} ${files.length === 1 ? "file is" : "files are"} ready to summarize.`);
  }

  text.addEventListener("input", offerSample);
  byId("choose").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files.length) add([...chooser.files]);
    chooser.value = ""; // Or the same file, once removed, could not be chosen again.
  });
  list.addEventListener("click", (event) => {
    const buttons = () => [...list.querySelectorAll("button")];
    const place = buttons().indexOf(event.target);
    if (place < 0) return;
    announce(`Removed ${files[place].name}.`);
    setFiles(files.filter((_, each) => each !== place));
    (buttons()[place] ?? buttons().at(-1) ?? text).focus();
  });
  watchDrops(add);
}

// The whole page takes a drop, since a near miss would make the browser leave it for the file.
function watchDrops(add) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const light = (on) => document.body.classList.toggle("dropping", on);
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    light(true);
  });
  document.addEventListener("dragleave", () => light(false));
  document.addEventListener("drop", (event) => {
    light(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    add([...event.dataTransfer.files]);
  });
}

function setFiles(chosen) {
  files = chosen;
  list.replaceChildren(...files.map(item));
  list.hidden = !files.length;
  text.hidden = !list.hidden;
  byId("choose").textContent = files.length ? "Add files" : "Choose files";
  byId("inbox-hint").textContent = files.length > 1 ? "Several files make one digest." : "";
  offerSample();
}

// The sample would overwrite what the user has given.
function offerSample() {
  byId("sample").hidden = files.length > 0 || !["", SAMPLE].includes(text.value.trim());
}

function item(file) {
  const remove = element("button", { type: "button", ariaLabel: `Remove ${file.name}` }, "×");
  return element("li", {}, element("bdi", {}, file.name), element("span", { className: "quiet" }, size(file.size)), remove);
}

function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
