// Step 6: a tile, repeated live, and its files for print.

import { download, picture, release } from "./api.js";
import { $, busy, button, complain, element, latest } from "./dom.js";
import { character, keepForm, memory, studio, valuesOf } from "./state.js";

const DYES = ["ink", "ground", "fill"];
const form = $("#wall");
let shown;

export function setUp() {
  form.elements.repeat.append(...studio.repeats.map((repeat) => new Option(repeat)));
  $("#palettes").append(...["", ...Object.keys(studio.palettes)].map(swatch));
  keepForm(form, (control) => {
    // The three wells show the palette's colours until one is picked by hand.
    if (control.name === "palette") memory.dyes = {};
    if (DYES.includes(control.name)) memory.dyes = { ...memory.dyes, [control.name]: control.value };
    complain("");
    draw();
  });
  $("#zoom").oninput = zoom;
  for (const format of ["png", "svg", "pdf"]) {
    const save = button(format.toUpperCase(), () => download("wallpaper", { ...settings(), format }, "POST"), "primary");
    $("#prints").append(Object.assign(save, { ariaLabel: `Download the tile as ${format.toUpperCase()}` }));
  }
  zoom();
}

export function show() {
  const { source } = form.elements;
  $("[value=model]", source).disabled = !character.model;
  if (!character.model && source.value === "model") source.value = "drawings";
  return draw();
}

function coloursOf(name) {
  const [ink, ground, fills] = studio.palettes[name] ?? ["#000000", "#ffffff", "#ffffff"];
  return { ink, ground, fill: fills.split(",")[0] };
}

function swatch(name) {
  const { ink, ground, fill } = coloursOf(name);
  const label = name || "as drawn";
  const radio = element("input", { type: "radio", name: "palette", value: name, checked: !name, ariaLabel: label, title: label });
  radio.style.background = `radial-gradient(${fill} 30%, ${ink} 33% 39%, ${ground} 42%)`;
  return radio;
}

const settings = () => ({ ...valuesOf(form), ink: null, ground: null, fill: null, ...memory.dyes });

function zoom() {
  $("#wall-view").style.backgroundSize = `${$("#zoom").value}px`;
}

const draw = latest(async () => {
  const colours = { ...coloursOf(form.elements.palette.value), ...memory.dyes };
  for (const dye of DYES) form.elements[dye].value = colours[dye];
  form.elements.turn.disabled = form.elements.repeat.value !== "tossed";
  const tile = await busy($("#wall-frame"), () => picture("wallpaper", settings()));
  $("#wall-view").style.backgroundImage = `url(${tile.src})`;
  release(shown);
  shown = tile;
});
