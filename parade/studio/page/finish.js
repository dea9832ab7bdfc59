// Step 4: a new sketch, finished layer by layer.
//
// `memory.passes` is the work so far. A pass is {sketch, depth, rolls}: a picture that has `depth` stages,
// and how often each later layer was rolled again. A correction by hand starts a new pass, and keeps its marks.

import { download, get, picture, release, send } from "./api.js";
import { $, busy, button, element, iconButton, latest, pressed } from "./dom.js";
import { openEasel } from "./easel.js";
import { heart, loadFavourites } from "./favourites.js";
import { Pad } from "./pad.js";
import { encoded, flatten, whitePaper } from "./paint.js";
import { character, memory, remember } from "./state.js";
import { formOf, onChosen, onDropped } from "./uploads.js";

let pad, sketch, shownModel;
/** The model's stages, and a picture of the result up to each. */
let stages = [];
let pictures = [];

export function setUp() {
  sketch = { under: whitePaper(), marks: memory.sketch, isFirst: true };
  pad = new Pad($("#sketch-pad"), { inColour: false });
  pad.open(sketch);
  $("#first-stage").textContent = character.stages[0];
  $("#finish-it").onclick = pressed(async () => {
    if (!sketch.marks.length) throw new Error(`Draw the ${character.stages[0]} first, in outline.`);
    await begin(formOf([["sketch.png", await encoded(flatten(sketch))]]));
  });
  $("#open-sketch").onclick = () => $("#sketch-file").click();
  onChosen($("#sketch-file"), (files) => begin(formOf(files)));
  onDropped($("#finish"), (files) => {
    if (files.length > 1) throw new Error("Drop one sketch at a time.");
    return begin(formOf(files));
  });
  let sample = 0;
  $("#sample").hidden = !character.has_samples;
  $("#sample").onclick = pressed(() => begin({ sample: sample++ }));
}

export async function show() {
  if (shownModel === character.model) return;
  pad.equip();
  await Promise.all([loadStages(), loadFavourites()]);
  shownModel = character.model;
  if (memory.passes) await draw();
}

async function loadStages() {
  stages = (await busy($("#outcome"), () => get("model"))).stages;
}

async function begin(values) {
  if (shownModel !== character.model) await loadStages();
  const { sketch } = await busy($("#outcome"), () => send("POST", "sketches", values));
  await adopt([{ sketch, depth: 1, rolls: {} }]);
}

/** The work so far is replaced only by passes that can be drawn. */
async function adopt(passes) {
  await busy($("#outcome"), () => pictureOf(passes.at(-1), stages.length - 1).then(release));
  memory.passes = passes;
  remember();
  await draw();
}

function wishOf({ sketch, depth, rolls }) {
  const layers = stages.slice(depth);
  const reroll = layers.filter((layer) => Object.hasOwn(rolls, layer)).map((layer) => `${layer}:${rolls[layer]}`);
  return { sketch, layers: layers.join(), reroll: reroll.join() };
}

function pictureOf(pass, index) {
  if (pass.depth >= stages.length) return picture(`sketches/${pass.sketch}`);
  return picture("figure", { ...wishOf(pass), count: index + 1 - pass.depth });
}

const draw = latest(async () => {
  const { passes } = memory;
  const focused = $("#layers :focus")?.ariaLabel;
  const old = pictures;
  const passFor = (index) => passes.findLast(({ depth }) => depth <= index + 1);
  pictures = await busy($("#outcome"), () => Promise.all(stages.map((_, index) => pictureOf(passFor(index), index))));
  $("#layers").replaceChildren(...stages.map(layer));
  showTools();
  view(stages.length - 1);
  [...document.querySelectorAll("#layers button")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  old.forEach(release);
});

function view(index) {
  Object.assign($("#result"), { src: pictures[index].src, hidden: false });
  $("#no-result").hidden = true;
  document.querySelectorAll("#layers .view").forEach((tab, other) => (tab.ariaPressed = other === index));
}

function layer(name, index) {
  const { passes } = memory;
  const pass = passes.at(-1);
  const actions = element("div", { className: "actions" });
  if (index >= pass.depth) {
    const rolls = { ...pass.rolls, [name]: (Object.hasOwn(pass.rolls, name) ? pass.rolls[name] : 0) + 1 };
    actions.append(
      iconButton("roll", `Roll ${name} again`, () => adopt(passes.with(-1, { ...pass, rolls }))),
      iconButton("pen", `Correct ${name}`, () => correct(index, passes, [])),
    );
  } else if (index && index === pass.depth - 1) {
    actions.append(
      iconButton("undo", `Undo the correction of ${name}`, () => adopt(passes.slice(0, -1))),
      iconButton("pen", `Correct ${name}`, () => correct(index, passes.slice(0, -1), [...pass.marks])),
    );
  }
  const tab = button(index ? `+ ${name}` : name, () => view(index), "view");
  tab.ariaLabel = `Show up to ${name}`;
  tab.prepend(pictures[index]);
  return element("li", {}, tab, actions);
}

async function correct(index, passes, marks) {
  const [under, start] = await Promise.all([index - 1, index].map((at) => pictureOf(passes.at(-1), at)));
  // A correction that was closed half done is taken up again, for as long as its layer stays the same.
  const key = `${start.dataset.mark} ${index}`;
  if (memory.correction?.key !== key) memory.correction = { key, marks };
  const page = { under, start, marks: memory.correction.marks };
  async function done() {
    const { sketch } = await send("POST", "sketches", formOf([["corrected.png", await encoded(flatten(page))]]));
    await adopt([...passes, { sketch, depth: index + 1, rolls: {}, marks: [...page.marks] }]);
  }
  const hint = "The eraser takes away this layer alone. Any later layers are drawn again to fit.";
  openEasel({ title: `Correct the ${stages[index]}`, hint, pageOf: () => page, doneLabel: "Go on", done });
}

function showTools() {
  const pass = memory.passes.at(-1);
  // With its last layer corrected by hand, the result is pixels, not strokes.
  const isPixels = pass.depth >= stages.length;
  const mark = isPixels ? pass.sketch.match(/-(\w+)\.png/)[1] : pictures.at(-1).dataset.mark;
  const saves = (isPixels ? ["png"] : ["png", "svg", "pdf", "ora"]).map((format) => {
    const save = () => (isPixels ? download(`sketches/${pass.sketch}`) : download("figure", { ...wishOf(pass), format }));
    return Object.assign(button(format.toUpperCase(), save), { ariaLabel: `Download as ${format.toUpperCase()}` });
  });
  $("#result-tools").replaceChildren(heart("the result", mark, isPixels ? { as_drawn: pass.sketch } : wishOf(pass)), ...saves);
}
