/** @import {Showing, View} from "./types.js" */
import { choosingFunctions, functionColumn } from "./columns.js";
import { NONE, data, rowsOf } from "./data.js";
import { make, nothingHere, panel } from "./dom.js";
import { Table, figureColumn } from "./table.js";
import { countText, percentText, realText, timeText } from "./units.js";

/** The page's style sheet takes the place of the drawing's own. */
function roofline() {
  if (data.roofline) {
    const text = data.roofline.replace(/<style>[^<]*<\/style>/, "");
    return make(
      "div",
      "roofline",
      new DOMParser().parseFromString(text, "image/svg+xml").documentElement,
    );
  }
  if (data.regions.some(({ intensity }) => intensity >= 0))
    return nothingHere(
      "The ceilings are measured where the page is made, so make it on the machine that ran the program.",
      "dwell html",
    );
  return nothingHere(
    "A roofline needs each region's flops and bytes. Declare them, or count them:",
    'dwell_region_work("solve", flops, bytes);',
    "dwell run --counters flops,memory ./prog",
  );
}

/** @returns {Showing} */
function showRegions() {
  const { regions } = data;
  if (!regions.length)
    return {
      content: nothingHere(
        "This program marks no regions. Include dwell.h, and mark one like this:",
        'dwell_region_begin("solve");',
        'dwell_region_work("solve", flops, bytes);',
        'dwell_region_end("solve");',
      ),
    };
  /** @param {number} row */
  const functionOf = (row) => regions[row].fn;
  const table = new Table(
    {
      title: "Regions",
      columns: [
        functionColumn(functionOf, "region"),
        {
          title: "thread",
          width: 64,
          text: (row) => (regions[row].thread === NONE ? "all" : String(regions[row].thread + 1)),
        },
        figureColumn("calls", (row) => regions[row].calls, countText),
        figureColumn("elapsed", (row) => regions[row].elapsed, timeText),
        figureColumn("GFLOP/s", (row) => regions[row].gflops, realText),
        figureColumn("GB/s", (row) => regions[row].gigabytes, realText),
        figureColumn("flops/byte", (row) => regions[row].intensity, realText, 96),
        { title: "bound by", width: 88, text: (row) => regions[row].bound },
        figureColumn("of the roof", (row) => regions[row].percent, percentText, 100),
      ],
      ...choosingFunctions(functionOf, "flames"),
    },
    rowsOf(regions),
  );
  return {
    content: make(
      "div",
      "sheet single",
      panel("Regions", table.element),
      panel("Roofline", roofline()),
    ),
    update: () => table.update(),
  };
}

/** @type {View} */
export const regionsView = { name: "regions", title: "Roofline", madeFrom: [], show: showRegions };
