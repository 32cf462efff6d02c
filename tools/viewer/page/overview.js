/** @import {View} from "./types.js" */
/** @import {Box} from "./tree.js" */
import { choosingFunctions, functionColumn, shareColumn } from "./columns.js";
import { metricMenu, taskMenu } from "./controls.js";
import { data, rowsOf } from "./data.js";
import { facts, make, panel } from "./dom.js";
import { chosenFlat } from "./selection.js";
import { Table, figureColumn } from "./table.js";
import { chosenTask, processes, taskTitle, threads } from "./tasks.js";
import { mergedTree } from "./tree.js";
import { bytesText, countText, counted, dateText, percentText, timeText } from "./units.js";

const HOTTEST = 12;

/** @type {Record<string, string>} */
const AWAITED = {
  lock: "a mutex",
  condition: "a condition, semaphore or barrier",
  peer: "another worker",
  join: "a thread to end",
  sleep: "time to pass",
  io: "a file, pipe or socket",
  child: "a process",
  cpu: "a free core",
  other: "something else",
};

function hottestFunctions() {
  const { rows, all, self, whole, metric } = chosenFlat();
  const hottest = all.filter(self).sort((a, b) => self(b) - self(a));
  /** @param {number} row */
  const functionOf = (row) => rows.fn[row];
  const columns = [
    shareColumn("share", self, whole),
    figureColumn("self", self, metric.text),
    figureColumn("calls", (row) => rows.calls[row], countText, 112),
    functionColumn(functionOf),
  ];
  return new Table(
    { title: "Hottest functions", columns, ...choosingFunctions(functionOf) },
    hottest.slice(0, HOTTEST),
  );
}

/** It goes on for as long as one callee has more than the function itself. */
function hottestPath() {
  const { metric } = chosenFlat();
  const root = mergedTree(metric);
  /** @type {Box[]} */
  const path = [];
  for (let box = root.children()[0]; box;) {
    path.push(box);
    const own = box.children().reduce((rest, child) => rest - child.width, box.width);
    box = box.children()[box.children()[0]?.width >= own ? 0 : -1];
  }
  /** @param {number} row */
  const functionOf = (row) => path[row].fn;
  /** @param {number} row */
  const total = (row) => path[row].width;
  const columns = [
    shareColumn("share", total, root.width),
    figureColumn("total", total, metric.text),
    functionColumn(functionOf),
  ];
  const unsorted = columns.map((column) => ({ ...column, key: undefined }));
  return new Table(
    { title: "Hottest path", columns: unsorted, ...choosingFunctions(functionOf, "flames") },
    rowsOf(path),
  );
}

function waitingByKind() {
  const { waits, wait } = data.run;
  /** @param {number} row */
  const ns = (row) => waits[row].ns;
  const columns = [
    shareColumn("share", ns, wait),
    figureColumn("time", ns, timeText),
    {
      title: "for",
      text: (/** @type {number} */ row) => `${AWAITED[waits[row].kind]} (${waits[row].kind})`,
    },
  ];
  const rows = rowsOf(waits).filter(ns);
  return rows.length
    ? new Table({ title: "Waiting", columns, sortedBy: "time" }, rows).element
    : make("p", {}, "No waiting was recorded.");
}

function describeRun() {
  const { run } = data;
  return facts([
    ["Command", run.command],
    ["Started", run.startedMs > 0 ? dateText(run.startedMs) : ""],
    ["Machine", [run.host, run.processor].filter(Boolean).join(", ")],
    [
      "Tasks",
      `${counted(processes.length, "process", "processes")}, ${counted(threads.length, "thread")}`,
    ],
    ["Repetitions", run.repetitions > 1 ? `${run.repetitions}, added up` : ""],
    ["Recording", run.peakBytes > 0 ? bytesText(run.peakBytes) : ""],
    ["Built with", run.builds.join("\n")],
  ]);
}

/** @type {View} */
export const overviewView = {
  name: "overview",
  title: "Overview",
  madeFrom: ["task", "metric"],
  show() {
    const { run } = data;
    const task = chosenTask();
    const of = task ? ` of ${taskTitle(task)}` : "";
    const tables = [hottestFunctions(), hottestPath()];
    const figures = facts(
      [
        ["Wall time", timeText(run.wall)],
        [`CPU time${of}`, timeText((task ?? run).cpu)],
        [`Waiting${of}`, timeText((task ?? run).wait)],
        [task ? "Calls of all tasks" : "Calls", countText(run.calls)],
        [
          "dwell's cost, left out of the times",
          `${timeText(run.overhead)} (${percentText(run.overheadPercent)})`,
        ],
      ],
      "cards",
    );
    const content = make(
      "div",
      "sheet",
      figures,
      ...run.notes.map((note) => make("p", "note", note)),
      ...tables.map((table) => panel(table.options.title, table.element)),
      panel("The run", describeRun()),
      panel("Waiting, over all threads", waitingByKind()),
    );
    return {
      controls: [taskMenu(), metricMenu()],
      content,
      update: () => tables.forEach((table) => table.update()),
    };
  },
};
