import { characterName, get } from "./api.js";
import { $, complain } from "./dom.js";
import * as drawings from "./drawings.js";
import * as finish from "./finish.js";
import * as home from "./home.js";
import * as parade from "./parade.js";
import { character, recall, refresh, studio } from "./state.js";
import * as train from "./train.js";
import * as vary from "./vary.js";
import * as wallpaper from "./wallpaper.js";

/** Each step has `setUp`, called once, and `show`, called whenever it comes into view. */
const STEPS = { drawings, vary, train, finish, parade, wallpaper };

addEventListener("unhandledrejection", (event) => complain(event.reason.message));
addEventListener("error", (event) => complain(event.message));
// A file dropped in the wrong place would otherwise replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
$("#trouble button").onclick = () => complain("");

async function turn() {
  await refresh();
  const name = Object.keys(STEPS).find((step) => `#${step}` === location.hash) ?? "drawings";
  for (const link of $("nav").children) link.ariaCurrent = link.hash === `#${name}` ? "step" : null;
  for (const step in STEPS) $(`#${step}`).hidden = step !== name;
  for (const part of document.querySelectorAll(".trained, .untrained")) {
    part.hidden = part.matches(".trained") !== Boolean(character.model);
  }
  if (character.model || !$(`#${name} .trained`)) await STEPS[name].show();
}

async function start() {
  Object.assign(studio, await get("/studio"));
  if (!studio.characters.some(({ name }) => name === characterName)) return home.show();
  $("#title").textContent = characterName;
  document.title = `${characterName} · Parade studio`;
  await recall();
  await refresh();
  for (const step of Object.values(STEPS)) step.setUp();
  $("nav").hidden = false;
  addEventListener("trained", turn);
  addEventListener("hashchange", () => {
    complain("");
    return turn();
  });
  await turn();
}

start();
