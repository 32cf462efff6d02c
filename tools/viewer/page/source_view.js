/** @import {Showing, View} from "./types.js" */
import { shareColumn } from "./columns.js";
import { NONE, data, grouped, largestOf, rowsOf, sumOf } from "./data.js";
import { make, nothingHere } from "./dom.js";
import { chooseFunction, chosenFunction } from "./selection.js";
import { choose, chosen } from "./state.js";
import { Table } from "./table.js";
import { countText, percentText, timeText } from "./units.js";

const { lines, branches } = data;

/** @param {number} row */
const timeOfLine = (row) => lines.self[row];

/**
 * @param {number} source
 * @param {number[]} rows Its rows of `lines`.
 */
function listing(source, rows) {
  const { path, text, remark } = data.sources[source];
  const texts = text?.split("\n") ?? [];
  const byLine = grouped(rows, (row) => lines.line[row]);
  const forks = grouped(
    rowsOf(branches).filter((row) => branches.source[row] === source),
    (row) => branches.line[row],
  );
  const numbers = [...new Set([...rowsOf(texts).map((i) => i + 1), ...byLine.keys()])].sort(
    (a, b) => a - b,
  );
  /** @param {number} line */
  const time = (line) => sumOf(byLine.get(line) ?? [], timeOfLine);
  /** @param {number} line */
  const count = (line) =>
    (byLine.get(line) ?? []).reduce((most, row) => Math.max(most, lines.count[row]), NONE);
  /** @param {number} line */
  function taken(line) {
    const counts = (forks.get(line) ?? []).map((row) => branches.taken[row]);
    return counts.map(countText).join(" / ");
  }
  const hottest = largestOf(numbers, time) ?? 0;
  let place = hottest;
  const table = new Table(
    {
      title: "Source",
      columns: [
        {
          title: "share",
          width: 60,
          text: (line) => (time(line) ? percentText(time(line), data.run.cpu) : ""),
        },
        { title: "CPU time", width: 80, text: (line) => (time(line) ? timeText(time(line)) : "") },
        rows.some((row) => lines.count[row] >= 0) && {
          title: "count",
          width: 104,
          text: (line) => countText(count(line)),
        },
        forks.size > 0 && { title: "branches taken", width: 170, text: taken, tip: taken },
        { title: "line", width: 56, text: (line) => make("small", {}, String(line)) },
        {
          title: path,
          text: (line) => make("code", {}, texts[line - 1] ?? ""),
          tip: (line) => (texts[line - 1]?.length > 90 ? texts[line - 1].trim() : ""),
        },
      ],
      heat: (line) => Math.sqrt(time(line) / time(hottest)),
      isChosen: (line) => line === place,
      onChoose(line) {
        const row = largestOf(byLine.get(line) ?? [], timeOfLine);
        place = line;
        if (row !== undefined && lines.fn[row] !== NONE)
          chooseFunction((shownFunction = lines.fn[row]), { file: source + 1 });
      },
    },
    numbers,
  );
  let shownFunction = NONE;
  function update() {
    const fn = chosenFunction();
    const own = largestOf(
      rows.filter((row) => lines.fn[row] === fn && lines.self[row]),
      timeOfLine,
    );
    if (fn !== shownFunction && fn !== NONE)
      place =
        own !== undefined
          ? lines.line[own]
          : data.functions.source[fn] === source
            ? data.functions.line[fn]
            : place;
    shownFunction = fn;
    table.update();
  }
  return {
    source,
    element: make("div", "stack", remark && make("p", "note", `${path} ${remark}.`), table.element),
    update,
  };
}

/** @returns {Showing} */
function showSource() {
  if (!data.sources.length)
    return {
      content: nothingHere(
        "This profile has no source lines. They need debug information; --coverage adds counts and branches.",
        "dwell compile gcc -O2 -g --coverage prog.c -o prog",
        "dwell run ./prog",
      ),
    };
  const lack = nothingHere("");
  const bySource = grouped(rowsOf(lines), (row) => lines.source[row]);
  const times = data.sources.map((_, source) => sumOf(bySource.get(source) ?? [], timeOfLine));
  function chosenSource() {
    const candidates = [Number(chosen("file")) - 1, data.functions.source[chosenFunction()]];
    return (
      candidates.find((source) => source in data.sources) ??
      largestOf(rowsOf(times), (source) => times[source]) ??
      0
    );
  }
  const files = new Table(
    {
      title: "Files",
      columns: [
        shareColumn("share", (source) => times[source], data.run.cpu),
        {
          title: "file",
          text: (source) => data.sources[source].path.split("/").pop() ?? "",
          tip: (source) => data.sources[source].path,
        },
      ],
      sortedBy: "share",
      isChosen: (source) => source === chosenSource() && lack.hidden,
      onChoose: (source) => choose({ file: source + 1 }),
    },
    rowsOf(times),
  );
  const open = () => listing(chosenSource(), bySource.get(chosenSource()) ?? []);
  let shown = open();
  const content = make(
    "div",
    "beside",
    make("aside", "narrow", files.element),
    shown.element,
    lack,
  );
  function update() {
    const fn = chosenFunction();
    if (shown.source !== chosenSource()) shown.element.replaceWith((shown = open()).element);
    lack.hidden = fn === NONE || chosen("file") !== "" || data.functions.source[fn] !== NONE;
    lack.firstChild?.replaceWith(
      make(
        "p",
        {},
        `${data.labels[fn]} has no source here. Choose a file, or a function that was built with -g.`,
      ),
    );
    shown.element.hidden = !lack.hidden;
    files.update();
    shown.update();
  }
  update();
  const counts = lines.count.some((count) => count >= 0)
    ? ""
    : " Build with --coverage for counts and branches.";
  return {
    controls: [make("small", {}, `Lines have the CPU time of all tasks, from samples.${counts}`)],
    content,
    update,
  };
}

/** @type {View} */
export const sourceView = { name: "source", title: "Source", madeFrom: [], show: showSource };
