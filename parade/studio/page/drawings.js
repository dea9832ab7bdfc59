// Step 1: the character's own drawings, and their check sheet.

import { get, send, url } from "./api.js";
import { $, busy, counted, element, iconButton, latest, tile } from "./dom.js";
import { openEasel } from "./easel.js";
import { encoded, flatten, whitePaper } from "./paint.js";
import { character, memory, refresh, remember } from "./state.js";
import { formOf, intake } from "./uploads.js";
import * as vary from "./vary.js";

export function setUp() {
  $("#draw-new").onclick = draw;
  intake($("#drawings"), add);
}

export function show() {
  const { drawings, stages } = character;
  $("#tally").textContent = `${counted(drawings.length, "drawing")} in stages: ${stages.join(", ")}. About nine is enough.`;
  $("#draw-new").textContent = drawings.length ? "Draw another" : "Draw the first";
  $("#originals").replaceChildren(...drawings.map(original));
  $("#no-drawings").hidden = drawings.length > 0;
  $("#check").hidden = !drawings.length;
  return check();
}

function original(file) {
  const name = file.replace(/\.\w+$/, "");
  const path = `drawings/${encodeURIComponent(file)}`;
  const remove = iconButton("clear", `Remove ${name}`, async () => {
    if (!confirm(`Remove ${name}? Its files go to the character's “removed” folder.`)) return;
    await send("DELETE", path);
    await changed([]);
    $("#draw-new").focus();
  });
  return tile(element("img", { src: url(path, { stamp: character.stamp }), alt: name, title: name }), remove);
}

const remark = (className, text) => element("li", { className }, text);

const check = latest(async () => {
  if (!character.drawings.length) return;
  const src = url("check.png", { stamp: character.stamp });
  if ($("#check-sheet").getAttribute("src") === src) return;
  $("#check-sheet").hidden = true;
  $("#remarks").replaceChildren(remark("notes", "Tracing your lines…"));
  const checked = await busy($("#check"), () => get("check"));
  const isFine = !checked.problems.length && !checked.warnings.length;
  $("#remarks").replaceChildren(
    ...(isFine ? [remark("fine", "Nothing was found that would spoil training.")] : []),
    ...["problems", "warnings", "notes"].flatMap((kind) => checked[kind].map((text) => remark(kind, text))),
    ...(memory.remarks ?? []).map((text) => remark("notes", `Of the files last added: ${text}`)),
  );
  if (checked.drawings) Object.assign($("#check-sheet"), { src, hidden: false });
  $("#check a").href = src;
  // The first sheet of variations is the slow one, so it is begun while this one is looked at.
  // If that fails, the Vary step says so when it is opened.
  if (!checked.problems.length) vary.show().catch(() => {});
});

async function add(form) {
  await changed((await send("POST", "drawings", form)).notes);
}

async function changed(remarks) {
  memory.remarks = remarks;
  remember();
  await refresh();
  show();
}

function draw() {
  const { stages } = character;
  const marks = (memory.unfinished = stages.map((_, index) => memory.unfinished?.[index] ?? []));
  const pageOf = (index) => ({
    under: index ? flatten(pageOf(index - 1)) : whitePaper(),
    marks: marks[index],
    isFirst: !index,
  });
  async function done() {
    const empty = stages.find((_, index) => !marks[index].length);
    if (empty) throw new Error(`Nothing is drawn in ${empty} yet. Every drawing needs all its stages.`);
    const files = stages.map(async (stage, index) => [
      `${index + 1}-${stage}/drawing.png`,
      await encoded(flatten(pageOf(index))),
    ]);
    const { notes } = await send("POST", "drawings", formOf(await Promise.all(files)));
    memory.unfinished = null;
    await changed(notes);
  }
  const hint = "Draw each stage over the last. Your strokes are kept, even if you close this.";
  openEasel({ title: "A new drawing", hint, stages, pageOf, doneLabel: "Add the drawing", done });
}
