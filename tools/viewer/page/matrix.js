// The bytes from each rank to each other.
/** @import {Matrix} from "./types.js" */
import { make, onKeys } from "./dom.js";
import { Surface } from "./surface.js";
import { bytesText } from "./units.js";

const MATRIX_MARGIN = 40;

/** @param {Matrix} matrix */
export function drawMatrix({ ranks, block, side, cells }) {
  const most = cells.bytes.reduce((a, b) => Math.max(a, b), 1);
  const cell = () => (Math.min(surface.width, surface.height) - MATRIX_MARGIN) / side;
  /** @param {number} place */
  const edge = (place) => MATRIX_MARGIN + Math.round(place * cell());
  /** @param {number} place */
  const name = (place) =>
    block > 1
      ? `ranks ${place * block}–${Math.min((place + 1) * block, ranks) - 1}`
      : `rank ${place}`;
  /** @param {number[]} places */
  const describe = ([to, from]) =>
    [from, to].every((place) => place >= 0 && place < side)
      ? [`${name(from)} to ${name(to)}`, bytesText(cells.bytes[from * side + to])]
      : [];
  function paint() {
    const gap = cell() > 6 ? 1 : 0;
    cells.bytes.forEach((bytes, i) => {
      const [x, y] = [edge(i % side), edge(Math.floor(i / side))];
      surface.pen.globalAlpha = bytes ? 0.15 + (0.85 * bytes) / most : 1;
      surface.fill(
        bytes ? "running" : "panel",
        x,
        y,
        edge((i % side) + 1) - x - gap,
        edge(Math.floor(i / side) + 1) - y - gap,
      );
    });
    surface.pen.globalAlpha = 1;
    for (let place = 0; place < side; place += Math.ceil(28 / cell())) {
      surface.label(String(place * block), edge(place + 0.5) - 8, MATRIX_MARGIN - 20, 60, "faint");
      surface.label(String(place * block), 4, edge(place + 0.5) - 10, MATRIX_MARGIN, "faint");
    }
    return 0;
  }
  /** @type {Surface} */
  const surface = new Surface("Bytes between ranks", paint, (x, y) =>
    describe([x, y].map((at) => Math.floor((at - MATRIX_MARGIN) / cell()))),
  );
  let cursor = [0, 0];
  /** @param {number[]} steps */
  function move(...steps) {
    cursor = cursor.map((place, i) => Math.min(Math.max(place + steps[i], 0), side - 1));
    surface.tipAt(describe(cursor), edge(cursor[0] + 0.5), edge(cursor[1] + 0.5));
  }
  onKeys(surface.element, {
    ArrowLeft: () => move(-1, 0),
    ArrowRight: () => move(1, 0),
    ArrowUp: () => move(0, -1),
    ArrowDown: () => move(0, 1),
  });
  const hint = make(
    "p",
    "hint",
    `Rows send and columns receive. The strongest colour is ${bytesText(most)}.`,
  );
  return {
    element: make("div", "stack matrix", hint, surface.element),
    update: () => surface.invalidate(),
  };
}
