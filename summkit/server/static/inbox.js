// What is to be summarized: pasted text, or files, which take its place until the last is removed.

import { byId, element } from "./dom.js";
import { SAMPLE } from "./sample.js";

const text = byId("text");
const list = byId("files");
const chooser = byId("chooser");
let files = []; // Each is `{file, label}`, and no two have the same label. A change makes a new array.

/** `{text}` or `{files}`, or null if there is nothing yet. The sample also has a `title`. */
export function source() {
  if (files.length) return { files };
  if (!text.value.trim()) return null;
  return { text: text.value, title: text.value === SAMPLE ? "A model-written sample" : null };
}

export const isCurrent = (from) => (from.files ? from.files === files : from.text === source()?.text);

/** A browser can't read a folder, or a file that has changed since it was chosen. */
export const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

export function useSample() {
  text.value = SAMPLE;
  setFiles([]);
}

/** `announce` tells a screen reader what changed. */
export function watchInbox(announce) {
  async function add(added) {
    const all = new Map(files.map((each) => [each.label, each]));
    for (const file of added) {
      const label = (await replacedBy(file, [...all.values()]))?.label ?? freeLabel(file.name, all);
      all.set(label, { file, label });
    }
    setFiles([...all.values()]);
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
    announce(`Removed ${files[place].label}.`);
    setFiles(files.filter((_, each) => each !== place));
    (buttons()[place] ?? buttons().at(-1) ?? text).focus();
  });
  watchDrops(add);
}

// It is that file again, or its mended version. Size and date don't tell, as files from one archive may share both.
async function replacedBy(file, listed) {
  for (const each of listed.filter((each) => each.file.name === file.name)) {
    if (!(await isReadable(each.file))) return each;
    if (each.file.size !== file.size || !(await isReadable(file))) continue;
    const [before, now] = await Promise.all([each.file, file].map(async (one) => new Uint8Array(await one.arrayBuffer())));
    if (before.every((byte, place) => byte === now[place])) return each;
  }
}

// A second "report.txt" is "report (2).txt". It is sent under that name, so messages and the result use it too.
function freeLabel(name, taken) {
  let label = name;
  for (let number = 2; taken.has(label); number++) label = name.replace(/(\.\w+\.(gz|bz2|xz|zst)|\.\w+)?$/i, ` (${number})$&`);
  return label;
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
  list.dispatchEvent(new Event("input", { bubbles: true })); // As the form's own controls do.
}

// The sample would overwrite what the user has given.
function offerSample() {
  byId("sample").hidden = files.length > 0 || !["", SAMPLE].includes(text.value.trim());
}

function item({ file, label }) {
  const remove = element("button", { type: "button", ariaLabel: `Remove ${label}` }, "×");
  return element("li", {}, element("bdi", {}, label), element("span", { className: "quiet" }, size(file.size)), remove);
}

export function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
