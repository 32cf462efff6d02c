// Shows the view that the address names, and the selection under it.
/** @import {Showing} from "./types.js" */
import { NONE, data } from "./data.js";
import { diffView } from "./diff_view.js";
import { button, focusView, make, onKeys, partOfPage, showTip } from "./dom.js";
import { flamesView } from "./flames_view.js";
import { functionsView } from "./functions_view.js";
import { imbalanceView } from "./imbalance_view.js";
import { overviewView } from "./overview.js";
import { regionsView } from "./regions_view.js";
import {
  chooseFunction,
  chosenFlat,
  chosenFunction,
  kindOf,
  placeOf,
  shareText,
} from "./selection.js";
import { sourceView } from "./source_view.js";
import { choose, chosen, chosenOf, watchChoices } from "./state.js";
import { chosenTask, taskTitle } from "./tasks.js";
import { timelineView } from "./timeline_view.js";
import { counted } from "./units.js";

const views = [
  overviewView,
  flamesView,
  timelineView,
  functionsView,
  sourceView,
  imbalanceView,
  regionsView,
  diffView,
];
const tabs = views.map(({ name, title }, i) =>
  button(title, () => choose({ view: name }), "", `${title} (${i + 1})`),
);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** @type {Showing | undefined} */
let showing;
let shownState = "";

function chosenTheme() {
  return chosenOf("theme", prefersDark.matches ? ["dark", "light"] : ["light", "dark"]);
}

function describeSelection() {
  const fn = chosenFunction();
  if (fn === NONE)
    return [
      make(
        "small",
        {},
        "Click a function to follow it through the views. Keys 1 to 8 change the view.",
      ),
    ];
  const { rows, rowOf, self, total, whole, metric } = chosenFlat();
  const [row, task] = [rowOf.get(fn), chosenTask()];
  const figures =
    row === undefined
      ? []
      : [
          `self ${shareText(metric, self(row), whole)}`,
          `total ${shareText(metric, total(row), whole)}`,
        ];
  if (row !== undefined && rows.calls[row] > 0) figures.push(counted(rows.calls[row], "call"));
  if (figures.length && (task || metric.name !== "cpu"))
    figures.push(`${metric.title}${task ? ` in ${taskTitle(task)}` : ""}`);
  return [
    make("strong", { title: data.names[fn] }, make("i", kindOf(fn)), data.names[fn]),
    data.functions.source[fn] === NONE
      ? make("small", {}, placeOf(fn))
      : button(placeOf(fn), () => choose({ view: "source", file: "" }), "link"),
    ...figures.map((text) => make("span", {}, text)),
    button("×", () => chooseFunction(NONE), "link", "Choose no function"),
  ];
}

/** The control that had the focus keeps it; or else the view gets it. */
function replaceShowing(/** @type {Showing} */ next) {
  const focused = document.activeElement?.id;
  showTip([]);
  partOfPage("#controls").replaceChildren(...(next.controls ?? []));
  partOfPage("main").replaceChildren(next.content);
  const heir = document.getElementById(focused ?? "");
  if (heir) heir.focus();
  else focusView();
  showing = next;
}

function render() {
  const view = views.find(({ name }) => name === chosen("view")) ?? views[0];
  const state = JSON.stringify([view.name, ...view.madeFrom.map(chosen)]);
  document.documentElement.dataset.theme = chosenTheme();
  tabs.forEach((tab, i) => (tab.ariaCurrent = views[i] === view ? "page" : null));
  if (state === shownState) showing?.update?.();
  else replaceShowing(view.show());
  shownState = state;
  const search = document.querySelector("input");
  if (search && search.value !== chosen("search")) search.value = chosen("search");
  partOfPage("footer").replaceChildren(...describeSelection());
}

const changeTheme = () => choose({ theme: chosenTheme() === "dark" ? "light" : "dark" });

document.title = `${data.run.command} – dwell`;
partOfPage("#command").textContent = data.run.command;
partOfPage("header nav").append(...tabs);
partOfPage("#theme").onclick = changeTheme;
prefersDark.onchange = render;
onKeys(document, {
  ...Object.fromEntries(tabs.map((tab, i) => [i + 1, () => tab.click()])),
  "/": () => document.querySelector("input")?.select(),
  t: changeTheme,
});
addEventListener("keydown", () => document.body.classList.add("keyed"), {
  once: true,
  capture: true,
});
watchChoices(render);
