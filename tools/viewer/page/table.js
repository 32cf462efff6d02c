// A table that sorts, and that makes only the rows in sight, so that it can have any number.
import { NONE } from "./data.js";
import { make, onKeys, withPart } from "./dom.js";

const TABLE_ROW = 24;

/**
 * A row is a number that means something to its columns.
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {(row: number) => string | Node} text
 * @property {(row: number) => number | string} [key] To sort by.
 * @property {(row: number) => number} [part] From 0 to 1, for a bar.
 * @property {(row: number) => string} [tip]
 * @property {number} [width] In pixels. Only a column of words has none.
 */

/**
 * @typedef {object} TableOptions
 * @property {string} title
 * @property {(TableColumn | false)[]} columns
 * @property {(row: number) => boolean} [isChosen]
 * @property {(row: number) => void} [onChoose]
 * @property {(row: number) => void} [onOpen] For Enter, or a double click.
 * @property {(row: number) => number} [heat] From 0 to 1.
 * @property {string} [sortedBy] The title of a column.
 * @property {string} [usuallySortedBy] If there is no such column.
 * @property {(title: string) => void} [onSort]
 */

export class Table {
  /** @type {number[]} */
  rows = [];
  cursor = NONE;
  /** @type {Map<number, HTMLTableRowElement>} By their place in `rows`. */
  lines = new Map();
  above = make("tr", { ariaHidden: "true" });
  below = make("tr", { ariaHidden: "true" });
  body = make("tbody", {}, this.above, this.below);
  head = make("tr");

  /**
   * @param {TableOptions} options
   * @param {number[]} rows
   */
  constructor(options, rows = []) {
    this.options = options;
    this.columns = options.columns.filter((column) => column !== false);
    this.isReversed = options.sortedBy?.startsWith("-") ?? false;
    /** @param {string} [name] */
    const named = (name) => this.columns.find(({ title }) => title === name?.replace(/^-/, ""));
    this.sorter = named(options.sortedBy) ?? named(options.usuallySortedBy);
    for (const column of this.columns) this.head.append(this.makeHeading(column));
    const table = make(
      "table",
      { ariaLabel: options.title },
      make("thead", {}, this.head),
      this.body,
    );
    this.element = make(
      "div",
      { className: "table", tabIndex: 0, onscroll: () => this.draw() },
      table,
    );
    new ResizeObserver(() => this.draw()).observe(this.element);
    const page = () => Math.floor(this.element.clientHeight / TABLE_ROW) - 1;
    onKeys(this.element, {
      ArrowUp: () => this.moveTo(this.cursor - 1),
      ArrowDown: () => this.moveTo(this.cursor + 1),
      PageUp: () => this.moveTo(this.cursor - page()),
      PageDown: () => this.moveTo(this.cursor + page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: () => this.cursor in this.rows && options.onOpen?.(this.rows[this.cursor]),
    });
    this.setRows(rows);
  }

  /** @param {TableColumn} column */
  makeHeading(column) {
    const onclick = () => {
      this.isReversed = this.sorter === column && !this.isReversed;
      this.sorter = column;
      this.setRows(this.rows);
      this.options.onSort?.((this.isReversed ? "-" : "") + column.title);
    };
    const title = column.key
      ? make("button", { type: "button", onclick }, column.title)
      : column.title;
    const heading = make("th", column.width ? "figure" : "", title);
    if (column.width) heading.style.width = `${column.width}px`;
    return heading;
  }

  /**
   * Figures go downwards first, and words upwards.
   * @param {number[]} rows
   */
  setRows(rows) {
    const { key, width } = this.sorter ?? {};
    const direction = !width === this.isReversed ? -1 : 1;
    this.rows = !key
      ? rows
      : rows.toSorted((a, b) => direction * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
    this.columns.forEach((column, i) => {
      const order = direction > 0 ? "ascending" : "descending";
      this.head.children[i].ariaSort = column === this.sorter ? order : null;
    });
    this.lines.clear();
    this.body.replaceChildren(this.above, this.below);
    this.update();
  }

  /** Follows the choice, wherever it was made. */
  update() {
    const { isChosen } = this.options;
    const isThere = this.cursor in this.rows && isChosen?.(this.rows[this.cursor]);
    if (isChosen && !isThere) this.cursor = this.rows.findIndex(isChosen);
    this.draw();
    if (!isThere && this.cursor !== NONE) requestAnimationFrame(() => this.reveal(true));
  }

  reveal(inMiddle = false) {
    const { scrollTop, clientHeight } = this.element;
    const top = this.cursor * TABLE_ROW;
    const least = top + 2 * TABLE_ROW - clientHeight;
    if (scrollTop > top || scrollTop < least)
      this.element.scrollTop = inMiddle
        ? (top + least) / 2
        : Math.min(Math.max(scrollTop, least), top);
    this.draw();
  }

  /** @param {number} place */
  moveTo(place) {
    this.cursor = Math.min(Math.max(place, 0), this.rows.length - 1);
    this.reveal();
    if (this.cursor !== NONE) this.options.onChoose?.(this.rows[this.cursor]);
  }

  /** @param {number} place */
  makeRow(place) {
    const row = this.rows[place];
    const cells = this.columns.map(({ text, part, tip, width }) => {
      const cell = make("td", `${width ? "figure" : ""} ${part ? "bar" : ""}`, text(row));
      if (tip) cell.title = tip(row);
      return part ? withPart(cell, part(row)) : cell;
    });
    const line = make("tr", {}, ...cells);
    line.onclick = () => getSelection()?.isCollapsed && this.moveTo(place);
    line.ondblclick = () => this.options.onOpen?.(row);
    return withPart(line, this.options.heat?.(row) ?? 0);
  }

  /** Rows that stay in sight are kept. */
  draw() {
    const first = Math.min(Math.floor(this.element.scrollTop / TABLE_ROW), this.rows.length);
    const end = Math.min(first + Math.ceil(innerHeight / TABLE_ROW), this.rows.length);
    for (const [place, line] of this.lines)
      if ((place < first || place >= end) && this.lines.delete(place)) line.remove();
    for (let place = end - 1, next = this.below; place >= first; place--) {
      const line = this.lines.get(place) ?? this.body.insertBefore(this.makeRow(place), next);
      const isChosen = String(place === this.cursor);
      if (line.ariaSelected !== isChosen) line.ariaSelected = isChosen;
      this.lines.set(place, (next = line));
    }
    this.above.style.height = `${first * TABLE_ROW}px`;
    this.below.style.height = `${(this.rows.length - end) * TABLE_ROW}px`;
  }
}

/**
 * @param {string} title
 * @param {(row: number) => number} key
 * @param {(value: number) => string} text
 * @returns {TableColumn}
 */
export function figureColumn(title, key, text, width = 88) {
  return { title, key, width, text: (row) => text(key(row)) };
}
