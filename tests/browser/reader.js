// Reads a page as a person does, and the database that it was made from.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { drawn, open } from "./browser.js";

const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9, B: 1, kB: 1e3, MB: 1e6, GB: 1e9, M: 1e6, "%": 1 };

export function dwell(...words) {
  return JSON.parse(
    execFileSync(process.env.PROFILER, [...words, "--format", "json"], { maxBuffer: 1e9 }),
  );
}

export const sql = (query) => dwell("sql", query);
export const value = (query) => Object.values(sql(query)[0])[0];

/** The first figure of a text is `expected`, as far as its digits go. A blank one is null. */
export function assertShows(text, expected) {
  if (expected === null) return assert.equal(text.trim(), "");
  const [, whole, decimals = "", unit] =
    /(\d[\d,]*)(?:\.(\d+))? ?(ns|µs|ms|s|[kMG]?B|M|%)?/.exec(text) ?? [];
  const scale = UNITS[unit] ?? 1;
  const shown = Number(`${whole?.replaceAll(",", "")}.${decimals}`) * scale;
  assert.ok(
    Math.abs(shown - expected) <= (0.501 * scale) / 10 ** decimals.length,
    `"${text}" is not ${expected}`,
  );
}

export class Reader {
  constructor(page) {
    this.page = page;
  }

  open(state, file = "dwell.html") {
    return open(this.page, file, state);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await drawn(this.page);
  }

  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await drawn(this.page);
  }

  async pick(menu, option) {
    await this.page.selectOption(`#${menu}`, option);
    await drawn(this.page);
  }

  text(selector) {
    return this.page.locator(selector).first().textContent();
  }

  fact(name) {
    return this.text(`dt:text-is("${name}") + dd`);
  }

  /** The lines of the tooltip. */
  tip() {
    return this.page.locator("#tip:visible div").allTextContents();
  }

  /** Moves the pointer to a part of the canvas's width, and some pixels down. */
  async point(part, y, margin = 0) {
    const box = await this.page.locator("canvas").boundingBox();
    const at = [box.x + margin + part * (box.width - margin), box.y + y];
    await this.page.mouse.move(...at);
    return at;
  }

  /** All rows of a table, found by scrolling through it. A name is without its place. */
  rows(title) {
    return this.page.getByRole("table", { name: title, exact: true }).evaluate(async (table) => {
      const titles = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
      const textOf = (cell) =>
        (cell.querySelector("span > i:only-of-type")?.nextSibling ?? cell).textContent;
      const rows = [];
      for (let top = 0; top < table.offsetHeight; top += 500) {
        table.parentElement.scrollTop = top;
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        for (const row of table.querySelectorAll("tr[aria-selected]")) {
          const cells = [...row.cells].map((cell, i) => [titles[i], textOf(cell)]);
          const more = {
            full: row.lastChild.title,
            heat: Number(row.style.getPropertyValue("--part")),
          };
          rows[Math.round(row.offsetTop / row.offsetHeight) - 1] = {
            ...Object.fromEntries(cells),
            ...more,
          };
        }
      }
      return rows;
    });
  }

  /** The colour of a pixel of the canvas is the style sheet's of that name. */
  async assertPaint(part, y, name) {
    const [found, wanted] = await this.page.locator("canvas").evaluate(
      (canvas, [part, y, name]) => {
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, -Math.floor(part * canvas.width), -Math.floor(y));
        const pixel = copy.getImageData(0, 0, 1, 1).data;
        const digits = [...pixel.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0"));
        return [`#${digits.join("")}`, getComputedStyle(canvas).getPropertyValue(`--${name}`)];
      },
      [part, y, name],
    );
    assert.equal(found, wanted, `${name} at ${part}, ${y}`);
  }
}
