// Makes elements. A string only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or its class.
 * @param {...Child} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function makeShape(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.append(...children);
  return shape;
}

/** @param {string} selector Of an element that page.html has. */
export function partOfPage(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
export function button(text, onclick, className = "", title = "") {
  return make("button", { type: "button", className, title, onclick }, text);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  return make("section", { ariaLabel: title }, make("h2", {}, title), ...children);
}

/** @param {[string, string][]} pairs Names and values; those with no value are left out. */
export function facts(pairs, className = "facts") {
  const items = pairs
    .filter(([, value]) => value)
    .map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  return make("dl", className, ...items);
}

/** @param {[string, string][]} entries Classes and meanings. */
export function legend(entries) {
  return make(
    "span",
    "legend",
    ...entries.map(([kind, text]) => make("span", {}, make("i", kind), text)),
  );
}

/**
 * Says what is missing, and the commands that record it.
 * @param {string} reason
 * @param {...string} commands
 */
export function nothingHere(reason, ...commands) {
  return make(
    "div",
    "empty",
    make("p", {}, reason),
    commands.length > 0 && make("pre", {}, commands.join("\n")),
  );
}

/**
 * Lets a style sheet use a number from 0 to 1.
 * @template {HTMLElement | SVGElement} Styled
 * @param {Styled} element
 * @param {number} part
 */
export function withPart(element, part) {
  element.style.setProperty("--part", String(Math.min(part || 0, 1)));
  return element;
}

/**
 * Shows a title and more lines beside a point of the window; or, with no lines, nothing.
 * @param {string[]} lines
 */
export function showTip(lines, x = 0, y = 0) {
  const tip = partOfPage("#tip");
  tip.hidden = !lines.length;
  tip.replaceChildren(...lines.filter(Boolean).map((line) => make("div", {}, line)));
  if (tip.hidden) return;
  const gap = 14;
  const left = Math.max(0, Math.min(x + gap, innerWidth - tip.offsetWidth - gap));
  const top = y + gap + tip.offsetHeight > innerHeight ? y - gap - tip.offsetHeight : y + gap;
  tip.style.translate = `${left}px ${Math.max(top, 0)}px`;
}

/**
 * @param {HTMLElement | SVGElement | Document} target
 * @param {Record<string, () => unknown>} actions By the name of a key.
 */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    const isPressing = event.target instanceof HTMLButtonElement && key === "Enter";
    if (ctrlKey || metaKey || altKey || isTyping || isPressing || !Object.hasOwn(actions, key))
      return;
    event.preventDefault();
    actions[key]();
  });
}

/** Gives the keys to the main part of the view. */
export function focusView() {
  (partOfPage("main .stack:not([hidden]) > [tabindex]") ?? partOfPage("main [tabindex]"))?.focus({
    preventScroll: true,
  });
}
