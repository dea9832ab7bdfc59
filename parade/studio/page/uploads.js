// Files from a chooser or a drop, as a form to send.

import { $, busy, complain } from "./dom.js";
import { studio } from "./state.js";

/** `files` are pairs of a relative path and its content. */
export function formOf(files, fields = {}) {
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (size > studio.max_upload) {
    throw new Error(`That is over ${studio.max_upload / 1e6} MB. Add fewer or smaller files at a time.`);
  }
  const form = new FormData();
  for (const [path, file] of files) form.append("files", file, path);
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

export function onChosen(input, take) {
  input.onchange = () => {
    const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
    input.value = "";
    complain("");
    if (files.length) return take(files);
  };
}

export function onDropped(area, take) {
  area.ondragover = () => area.classList.add("dropping");
  area.ondragleave = () => area.classList.remove("dropping");
  area.ondrop = async ({ dataTransfer }) => {
    area.classList.remove("dropping");
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    complain("");
    if (found.length) await take((await Promise.all(found)).flat());
  };
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const files = [];
  // A reader gives a folder's entries a hundred at a time.
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return files;
}

/** Fills in a section's place for drawings. They may be dropped anywhere on the section. */
export function intake(section, take) {
  const place = $(".intake", section);
  place.append($("#intake").content.cloneNode(true));
  const options = () => Object.fromEntries(["name", "stages"].map((name) => [name, $(`[name=${name}]`, place).value]));
  const upload = (files) => busy(place, () => take(formOf(files, options())));
  for (const opener of place.querySelectorAll("[data-opens]")) {
    const input = $(`[name=${opener.dataset.opens}]`, place);
    opener.onclick = () => input.click();
    onChosen(input, upload);
  }
  onDropped(section, upload);
}
