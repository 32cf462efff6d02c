/** @import {Showing, Task, View} from "./types.js" */
import { searchBox } from "./controls.js";
import { NONE, data } from "./data.js";
import { button, facts, legend, make, nothingHere, panel } from "./dom.js";
import { events } from "./events.js";
import { Lanes, originOf } from "./lanes.js";
import { chooseFunction } from "./selection.js";
import { choose } from "./state.js";
import {
  chosenTask,
  isProcess,
  processes,
  shownTasks,
  taskLabel,
  taskTitle,
  threads,
} from "./tasks.js";
import { countText, timeText } from "./units.js";

export function noTimeline() {
  if (data.timeline.isPart)
    return nothingHere("The options of this page leave no events. For all of them:", "dwell html");
  return nothingHere(
    "This profile has no timeline. To record one with every call:",
    "dwell run --trace ./prog",
  );
}

/**
 * The lanes, under a line that says what they lack.
 * @param {Lanes} lanes
 */
export function withOmissions(lanes) {
  const { calls, isPart, isThinned } = data.timeline;
  let why = isPart
    ? "The page was made with --from, --to or --hide."
    : "dwell run --trace keeps them all.";
  if (isThinned)
    why = "The page leaves out the shortest; dwell html --from and --to choose a part.";
  const lack =
    calls < data.run.calls
      ? `It has ${countText(calls)} of the ${countText(data.run.calls)} calls. ${why}`
      : "";
  const hint = make(
    "small",
    {},
    `Drag to move, Ctrl and the wheel to zoom, and double-click a call to see it. ${lack}`,
  );
  return make("div", "stack", make("div", "crumbs", hint), lanes.surface.element);
}

/** @param {Task} task */
function describeTask(task) {
  const { name, host, exitCode, signal } = processes[task.process];
  const { creator, stack } = originOf(task);
  const calls = stack.map((fn) =>
    make(
      "li",
      {},
      button(data.labels[fn], () => chooseFunction(fn), "link", data.names[fn]),
    ),
  );
  return [
    panel(
      taskTitle(task),
      facts([
        [isProcess(task) ? "Command" : "Name", isProcess(task) ? name : task.name],
        ["Host", host ?? ""],
        ["Started at", timeText(task.start)],
        ["Lasted", timeText(task.end - task.start)],
        ["CPU time", timeText(task.cpu)],
        ["Waiting", timeText(task.wait)],
        [
          "Ended with",
          !isProcess(task)
            ? ""
            : signal > 0
              ? `signal ${signal}`
              : exitCode >= 0
                ? `status ${exitCode}`
                : "",
        ],
      ]),
      button("Back to all tasks", () => choose({ task: "" }), "link"),
    ),
    creator === NONE
      ? ""
      : panel(
          "Started by",
          make("p", {}, taskLabel(threads[creator])),
          make("ol", "calls", ...calls),
        ),
  ];
}

/** @returns {Showing} */
function showTimeline() {
  if (!events.length) return { content: noTimeline() };
  const lanes = new Lanes(shownTasks, false);
  const details = make("aside");
  /** @type {Task | undefined} */
  let described;
  function update() {
    const task = chosenTask();
    details.hidden = !task;
    if (task !== described) details.replaceChildren(...(task ? describeTask(task) : []));
    described = task;
    lanes.update();
  }
  update();
  const opening = make(
    "span",
    "switches",
    button("Open all", () => choose({ open: "all" })),
    button("Close all", () => choose({ open: "none" })),
  );
  const key = legend([
    ["running", "running"],
    ["waiting", "waiting"],
    ["own", "your code"],
    ["library", "library"],
    ["region", "region"],
  ]);
  return {
    controls: [lanes.buttons, opening, searchBox(), key],
    content: make("div", "beside", withOmissions(lanes), details),
    update,
  };
}

/** @type {View} */
export const timelineView = {
  name: "timeline",
  title: "Timeline",
  madeFrom: [],
  show: showTimeline,
};
