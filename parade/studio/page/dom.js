// Building the page. Text is only ever set as text, never as markup.

export const $ = (selector, within = document) => within.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, action, className = "") {
  return element("button", { type: "button", className, onclick: pressed(action) }, label);
}

export function iconButton(icon, label, action) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${icon}`);
  svg.append(use);
  return Object.assign(button(svg, action, `icon ${icon}`), { ariaLabel: label, title: label });
}

export function tile(picture, ...buttons) {
  return element("li", {}, picture, element("div", { className: "actions" }, ...buttons));
}

/** A handler that shows its control as busy, and takes no second press meanwhile. */
export function pressed(action) {
  return (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.ariaBusy === "true") return;
    complain("");
    const outcome = action(event);
    if (outcome instanceof Promise) return busy(control, () => outcome);
  };
}

export async function busy(where, work) {
  where.ariaBusy = "true";
  try {
    return await work();
  } finally {
    where.ariaBusy = null;
  }
}

/** `work` is never run twice at once. Calls that come meanwhile lead to one more run. */
export function latest(work) {
  let running = null;
  let isWanted = false;
  async function run() {
    try {
      while (isWanted) {
        isWanted = false;
        await work().catch((error) => {
          if (!isWanted) throw error;
        });
      }
    } finally {
      running = null;
    }
  }
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}

export function complain(message) {
  const trouble = $("#trouble");
  // A modal dialog hides all else, from eyes and from the keyboard.
  if (message) ($("dialog[open]") ?? document.body).append(trouble);
  $("p", trouble).textContent = message;
  trouble.hidden = !message;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
