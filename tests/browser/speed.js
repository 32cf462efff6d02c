// Prints, as JSON, the milliseconds that a page takes to open and to answer keys: speed.js FILE
import { open, withPage } from "./browser.js";

const STEPS = {
  "flame graph": [
    "view=flames",
    ["ArrowDown", "ArrowDown", "Enter", "ArrowRight", "Escape", "ArrowUp", "ArrowUp"],
  ],
  inverted: [
    "view=flames&shape=inverted",
    ["ArrowDown", "ArrowRight", "Enter", "Escape", "ArrowUp"],
  ],
  timeline: ["view=timeline", [..."wwwwwwddaassssss"]],
  functions: ["view=functions", ["ArrowDown", "PageDown", "End", "Home"]],
};

/** Runs in the page. From the key to laid-out elements and finished pixels. */
function timeKey(key) {
  const [frames, request] = [[], window.requestAnimationFrame];
  window.requestAnimationFrame = (frame) => frames.push(frame);
  const start = performance.now();
  document
    .querySelector("main [tabindex]")
    .dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  for (const frame of frames) frame();
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  for (const canvas of document.querySelectorAll("canvas")) copy.drawImage(canvas, 0, 0);
  copy.getImageData(0, 0, 1, 1);
  document.body.getBoundingClientRect();
  window.requestAnimationFrame = request;
  return performance.now() - start;
}

await withPage(async (page) => {
  const figures = {};
  for (const [name, [state, keys]] of Object.entries(STEPS)) {
    const start = performance.now();
    await open(page, process.argv[2], state);
    figures[name] = { open: performance.now() - start, redraws: [] };
    for (let round = 0; round < 5; round++)
      for (const key of keys) figures[name].redraws.push(await page.evaluate(timeKey, key));
  }
  console.log(JSON.stringify(figures));
});
