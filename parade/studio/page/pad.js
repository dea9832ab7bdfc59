// A drawing surface for mouse, pen and touch, with its tools.

import { get } from "./api.js";
import { button, element, iconButton } from "./dom.js";
import { SIDE, apply, layerOf, sheet } from "./paint.js";
import { character, memory, remember } from "./state.js";

const TOOLS = { pen: "Pen", eraser: "Eraser", fill: "Fill" };
const ERASER_END = 32;
const FADED = 0.35;

export class Pad {
  #canvas = element("canvas", { role: "img", ariaLabel: "Drawing surface" });
  #width = element("input", { type: "range", min: 2, max: 40, step: 0.5, value: 8, ariaLabel: "Pen width", title: "Pen width" });
  #colour = element("input", { type: "color", value: "#000000", ariaLabel: "Colour", title: "Colour" });
  #swatches = element("span", { className: "swatches" });
  #tools = Object.entries(TOOLS).map(([tool, label]) => [tool, iconButton(tool, label, () => this.#choose(tool))]);
  #tool = "pen";
  /** The pen and the fill each keep their own colour. This is the one that is not in use. */
  #otherColour = "#f2bd5c";
  #page;
  #layer;
  /** Each is the page's whole list of marks at some time. */
  #past = [];
  #future = [];
  #stroke = null;
  #hasPen = false;

  constructor(place, { inColour }) {
    const tools = element(
      "div",
      { className: "tools", role: "group", ariaLabel: "Drawing tools" },
      ...this.#tools.filter(([tool]) => inColour || tool !== "fill").map(([, control]) => control),
      this.#width,
      this.#colour,
      iconButton("undo", "Undo", () => this.#travel(this.#past, this.#future)),
      iconButton("redo", "Redo", () => this.#travel(this.#future, this.#past)),
      iconButton("clear", "Clear", () => this.#change([])),
      ...(inColour ? [this.#swatches] : []),
    );
    const hint = element("p", { className: "empty" }, "Draw here, with a mouse, a pen or a finger.");
    place.append(element("div", { className: "pad" }, tools, element("div", { className: "paper" }, this.#canvas, hint)));
    this.#choose("pen");
    this.#width.onchange = () => {
      memory.pen = this.#width.valueAsNumber;
      remember();
    };
    this.#canvas.onpointerdown = (event) => this.#press(event);
    this.#canvas.onpointermove = (event) => this.#move(event);
    this.#canvas.onpointerup = this.#canvas.onpointercancel = (event) => this.#lift(event);
    addEventListener("keydown", (event) => this.#key(event));
  }

  /** `page` is {under, start, marks, isFirst}. Its list of marks is changed in place, and remembered. */
  open(page) {
    this.#page = page;
    this.#past = page.marks.map((_, count) => page.marks.slice(0, count));
    this.#future = [];
    Object.assign(this.#canvas, { width: page.under.width, height: page.under.height });
    this.#canvas.style.setProperty("--aspect", page.under.width / page.under.height);
    this.#choose("pen");
    this.#replay();
  }

  /** Take up the pen and the colours of the character's own drawings, if those can be read. */
  async equip() {
    if (memory.pen) this.#width.value = memory.pen;
    const kit = character.drawings.length ? await get("kit").catch(() => null) : null;
    if (!kit) return;
    this.#width.value = memory.pen ?? kit.pen * SIDE;
    const isUntouched = !this.#swatches.children.length && !this.#page.marks.length && this.#tool === "pen";
    if (isUntouched) this.#colour.value = kit.colours[0];
    const swatches = kit.colours.map((colour) => {
      const swatch = button("", () => void (this.#colour.value = colour), "swatch");
      swatch.style.background = colour;
      return Object.assign(swatch, { ariaLabel: `Use ${colour}` });
    });
    this.#swatches.replaceChildren(...swatches);
  }

  #choose(chosen) {
    if ((chosen === "fill") !== (this.#tool === "fill")) {
      [this.#colour.value, this.#otherColour] = [this.#otherColour, this.#colour.value];
    }
    this.#tool = chosen;
    for (const [tool, control] of this.#tools) control.ariaPressed = tool === chosen;
  }

  #key(event) {
    const isTyping = event.target.matches("input:not([type])");
    if (!(event.ctrlKey || event.metaKey) || isTyping || !this.#canvas.checkVisibility()) return;
    if (document.querySelector("dialog[open]") !== this.#canvas.closest("dialog")) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.#travel(this.#future, this.#past);
    else this.#travel(this.#past, this.#future);
  }

  #press(event) {
    // Once a pen has been used, a touch is the hand resting on the glass.
    this.#hasPen ||= event.pointerType === "pen";
    const isPalm = this.#hasPen && event.pointerType === "touch";
    if (!this.#page || isPalm || !(event.buttons & (1 | ERASER_END))) return;
    if (this.#stroke && event.pointerType !== "pen") return;
    const tool = event.buttons & ERASER_END ? "eraser" : this.#tool;
    const width = this.#width.valueAsNumber * (tool === "eraser" ? 4 : 1);
    const mark = { tool, width, colour: this.#colour.value, points: [this.#pointOf(event)] };
    this.#stroke = { pointer: event.pointerId, mark };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#show();
  }

  #move(event) {
    if (this.#stroke?.pointer !== event.pointerId || this.#stroke.mark.tool === "fill") return;
    const samples = event.getCoalescedEvents?.() ?? [];
    this.#stroke.mark.points.push(...(samples.length ? samples : [event]).map((sample) => this.#pointOf(sample)));
    this.#show();
  }

  #lift(event) {
    if (this.#stroke?.pointer !== event.pointerId) return;
    const { mark } = this.#stroke;
    this.#stroke = null;
    if (event.type === "pointerup") {
      mark.points.push(this.#pointOf(event));
      // The pen must not change under a hand that has begun, when the character's own arrives late.
      memory.pen ??= this.#width.valueAsNumber;
      this.#past.push([...this.#page.marks]);
      this.#future = [];
      this.#page.marks.push(mark);
      apply(mark, this.#layer, this.#page.under);
      remember();
    }
    this.#show();
  }

  #pointOf({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const scale = SIDE / Math.max(box.width, box.height);
    return [clientX - box.x, clientY - box.y].map((length) => Math.round(length * scale * 10) / 10);
  }

  #change(marks) {
    this.#future = [marks];
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#page.marks.splice(0, Infinity, ...from.pop()));
    this.#replay();
    remember();
  }

  #replay() {
    this.#layer = layerOf(this.#page);
    this.#show();
  }

  #show() {
    const { under, start, marks } = this.#page;
    const mark = this.#stroke?.mark;
    const layer = mark?.tool === "eraser" ? sheet(under, this.#layer) : this.#layer;
    if (mark?.tool === "eraser") apply(mark, layer, under);
    this.#canvas.classList.toggle("blank", Boolean(this.#page.isFirst) && !marks.length && !mark);
    const context = this.#canvas.getContext("2d");
    context.clearRect(0, 0, under.width, under.height);
    // Earlier stages show through faintly, except beside colour, which is judged against the true lines.
    context.globalAlpha = start || marks.some(({ tool }) => tool === "fill") ? 1 : FADED;
    context.drawImage(under, 0, 0);
    context.globalAlpha = 1;
    context.drawImage(layer, 0, 0);
    if (mark?.tool === "pen") apply(mark, this.#canvas, under);
  }
}
