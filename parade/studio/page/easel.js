// The large drawing dialog: for a new drawing's stages, and for correcting a layer.

import { $, button, complain, pressed } from "./dom.js";
import { Pad } from "./pad.js";

let pad;

/** `pageOf(index)` gives the pad's page for each of `stages`. The dialog stays open if `done` fails. */
export function openEasel({ title, hint, stages = [], pageOf, doneLabel, done }) {
  const dialog = $("#easel");
  pad ??= new Pad($("#easel-pad"), { inColour: true });
  $("#easel-title").textContent = title;
  $("#easel-hint").textContent = hint;
  const tabs = stages.map((stage, index) => button(`${index + 1}. ${stage}`, () => turnTo(index)));
  function turnTo(index) {
    tabs.forEach((tab, other) => (tab.ariaPressed = other === index));
    pad.open(pageOf(index));
  }
  $("#easel-stages").replaceChildren(...tabs);
  $("#easel-done").textContent = doneLabel;
  $("#easel-done").onclick = pressed(async () => {
    await done();
    dialog.close();
  });
  $("#easel-close").onclick = () => dialog.close();
  dialog.onclose = () => dialog.contains($("#trouble")) && complain("");
  turnTo(0);
  dialog.showModal();
  pad.equip();
}
