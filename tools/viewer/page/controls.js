// The controls above a view.
import { focusView, make } from "./dom.js";
import { metrics } from "./selection.js";
import { choose, chosen, chosenOf } from "./state.js";
import { shownTasks, taskKey, taskLabel, threadsOf } from "./tasks.js";

/** @typedef {[value: string, text: string][]} Options The first is the default. */

/**
 * @param {string} name
 * @param {Options} options
 */
export function chosenOption(name, options) {
  return chosenOf(
    name,
    options.map(([value]) => value),
  );
}

/**
 * @param {string} title
 * @param {string} name
 * @param {Options} options
 */
export function menu(title, name, options) {
  const select = make("select", { id: name, disabled: options.length < 2 });
  for (const [value, text] of options) select.add(new Option(text, value));
  select.value = chosenOption(name, options);
  select.onchange = () => choose({ [name]: select.value });
  return make("label", {}, title, select);
}

/**
 * @param {string} name
 * @param {Options} options
 * @param {Record<string, string>} others What else changes with it.
 */
export function switches(name, options, others = {}) {
  const buttons = options.map(([value, text]) => {
    const ariaPressed = String(value === chosenOption(name, options));
    const onclick = () => choose({ [name]: value, ...others });
    return make("button", { type: "button", id: `${name}-${value}`, ariaPressed, onclick }, text);
  });
  return make("span", "switches", ...buttons);
}

export function taskMenu() {
  const tasks = shownTasks.filter((task) => threadsOf(task).length);
  /** @type {Options} */
  const options = tasks.map((task) => [taskKey(task), taskLabel(task)]);
  return menu("Task", "task", [["", "all"], ...(tasks.length > 1 ? options : [])]);
}

export function metricMenu() {
  return menu(
    "Metric",
    "metric",
    metrics.map(({ name, title }) => [name, title]),
  );
}

export function searchBox() {
  const input = make("input", {
    id: "search",
    type: "search",
    placeholder: "Search (/)",
    ariaLabel: "Search",
  });
  input.value = chosen("search");
  input.oninput = () => choose({ search: input.value }, true);
  input.onkeydown = ({ key }) => void (key === "Enter" && focusView());
  return input;
}
