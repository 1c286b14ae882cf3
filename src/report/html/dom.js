// Making elements. Text only ever becomes a text node, so nothing that a user wrote is markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} traits its classes, or its properties
 * @param {Child[]} children
 */
export function make(tag, traits = "", ...children) {
  const element = document.createElement(tag);
  if (traits) Object.assign(element, typeof traits === "string" ? { className: traits } : traits);
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {string} className @param {() => void} onclick @param {Child[]} children */
export const button = (className, onclick, ...children) =>
  make("button", { className, onclick, type: "button" }, ...children);

/** @param {string} id @param {string} title @param {Child[]} children */
export const card = (id, title, ...children) =>
  make("section", { id, className: "card" }, make("h2", "", title), ...children);

/** @param {string} colour */
export function swatch(colour) {
  const element = make("i", "swatch");
  element.style.background = colour;
  return element;
}

/** A bar that fills a part of its width. @param {number} part @param {string} className */
export function meter(part, className = "") {
  const bar = make("i", className);
  bar.style.width = `${Math.min(part, 1) * 100}%`;
  return make("span", "meter", bar);
}

/**
 * @param {Child[]} headings
 * @param {Child[][]} rows
 * @param {string} classes one letter a column: `t` for text, `c` for code, `m` for a meter, `n` for
 *   numbers, and `w` for numbers that only a wide screen has room for
 */
export function table(headings, rows, classes) {
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const row = (tag, cells) =>
    make("tr", "", ...cells.map((cell, i) => make(tag, classes[i], cell)));
  const body = make("tbody");
  for (const cells of rows) body.append(row("td", cells));
  return make("table", "", make("thead", "", row("th", headings)), body);
}

/** @param {Child[]} children */
export const scroller = (...children) =>
  make("div", { className: "scroller", tabIndex: 0 }, ...children);

/**
 * Lists a batch at a time, for there may be thousands.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Node} show
 */
export function batches(items, show) {
  const size = 50;
  const list = make("div");
  const more = button("", () => add());
  const add = () => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + size).map(show));
    more.hidden = shown + size >= items.length;
    more.textContent = `Show more of the ${items.length}`;
  };
  add();
  return make("div", "", list, more);
}

/** Marks one of several as chosen. @param {Element[]} choices @param {number | null} index */
export function choose(choices, index) {
  choices.forEach((choice, i) => (choice.ariaPressed = String(i === index)));
}

const tip = make("div", { id: "tip", role: "status" });

/**
 * @param {Element} over
 * @param {number} x within it
 * @param {number} y
 * @param {Child[]} lines
 */
export function showTip(over, x, y, ...lines) {
  if (!tip.isConnected) document.body.append(tip);
  fill(tip, ...lines.map((line) => line && make("div", "", line))).className = "shown";
  const box = over.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const below = box.top + y + 18;
  const top = below + tip.offsetHeight > innerHeight ? below - tip.offsetHeight - 36 : below;
  tip.style.left = `${Math.max(8, Math.min(box.left + x + 14, room)) + scrollX}px`;
  tip.style.top = `${top + scrollY}px`;
}

export function hideTip() {
  fill(tip).className = "";
  tip.style.left = "0";
}
