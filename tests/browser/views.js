// Drives dwell.html, and checks it against dwell.db: PROFILER=dwell node views.js CHECK...
import assert from "node:assert/strict";
import { drawn, withPage } from "./browser.js";
import { Reader, assertShows, dwell, sql, value } from "./reader.js";

const VIEWS = [
  "Overview",
  "Flame graph",
  "Timeline",
  "Functions",
  "Source",
  "Imbalance",
  "Roofline",
  "Difference",
];
const ROW = 19;
const GUTTER = 210;

const idOf = (name) => value(`SELECT function_id FROM flat WHERE name = '${name}'`);
const sumOf = (what, where) => value(`SELECT sum(${what}) FROM stacks WHERE ${where}`);

async function overview(reader) {
  await reader.open();
  assertShows(await reader.fact("Wall time"), value("SELECT wall_ns FROM run"));
  assertShows(await reader.fact("CPU time"), value("SELECT sum(cpu_ns) FROM threads"));
  assertShows(await reader.fact("Waiting"), value("SELECT sum(wait_ns) FROM threads"));
  assertShows(await reader.fact("Calls"), value("SELECT calls FROM run"));
  assertShows(
    await reader.fact("dwell's cost, left out of the times"),
    value("SELECT sum(overhead_ns) FROM threads"),
  );
  assert.equal(await reader.fact("Command"), value("SELECT command FROM run"));
  const [hottest] = await reader.rows("Hottest functions");
  assertShows(hottest.self, value("SELECT max(self_ns) FROM flat"));
  const path = await reader.rows("Hottest path");
  const names = path
    .map((row) => row.full)
    .join(";")
    .replaceAll("'", "''");
  assertShows(path.at(-1).total, sumOf("total_ns", `path = '${names}'`));
}

async function flatProfile(reader) {
  await reader.open("view=functions");
  const rows = await reader.rows("Functions");
  const expected = sql("SELECT * FROM flat ORDER BY self_ns DESC, function_id");
  assert.deepEqual(
    rows.map((row) => row.full),
    expected.map((row) => row.name),
  );
  rows.forEach((row, i) => {
    assertShows(row.self, expected[i].self_ns);
    assertShows(row.total, expected[i].total_ns);
    assertShows(row.calls, expected[i].calls);
  });
  await reader.click("calls");
  await reader.page.reload();
  assertShows((await reader.rows("Functions"))[0].calls, value("SELECT max(calls) FROM flat"));
}

async function callersAndGraph(reader) {
  await reader.open(`view=functions&fn=${idOf("works")}`);
  const callers = await reader.rows("Callers");
  const arcs = sql("SELECT * FROM arcs WHERE callee = 'works' ORDER BY total_ns DESC");
  assert.deepEqual(
    callers.map((row) => row.caller),
    arcs.map((arc) => arc.caller),
  );
  callers.forEach((row, i) => assertShows(row.total, arcs[i].total_ns));
  callers.forEach((row, i) => assertShows(row.calls, arcs[i].calls));
  await reader.page.getByRole("table", { name: "Callers" }).getByText("lightly").dblclick();
  assert.equal((await reader.rows("Callees")).find((row) => row.callee === "works").calls, "14");
  await reader.pick("task", "t2");
  assert.equal((await reader.rows("Callees")).find((row) => row.callee === "works").calls, "7");
  await reader.pick("task", "");
  await reader.click("Call graph");
  assert.match(await reader.text('.node[aria-pressed="true"]'), /^lightly/);
  const share = value("SELECT 100.0 * max(total_ns * (name = 'heavily')) / sum(self_ns) FROM flat");
  assertShows(await reader.text('.node:has-text("heavily") .small'), share);
  await reader.page.locator('.node:has-text("heavily")').click();
  assert.match(await reader.text("footer"), /^heavily/);
}

async function flames(reader) {
  await reader.open();
  await reader.press("2", "ArrowDown", "ArrowDown", "ArrowDown");
  const [name, total, self, calls] = await reader.tip();
  assert.deepEqual([name, calls], ["heavily", "1 call"]);
  assertShows(total, sumOf("total_ns", "path = 'main;solve;heavily'"));
  assertShows(self, sumOf("self_ns", "path = 'main;solve;heavily'"));
  const part = sumOf("total_ns", "path = 'main;solve'") / sumOf("self_ns", "true");
  await reader.assertPaint(part - 0.01, 2.5 * ROW, "region");
  await reader.point(part + 0.01, 2.5 * ROW);
  assert.notEqual((await reader.tip())[0], "solve");

  await reader.page.mouse.dblclick(...(await reader.point(part / 2, 2.5 * ROW)));
  await reader.page.reload();
  await reader.page.locator(".crumbs button").first().waitFor();
  await drawn(reader.page);
  assert.deepEqual(await reader.page.locator(".crumbs button").allTextContents(), [
    "all",
    "main",
    "solve",
  ]);
  await reader.point(0.9, 3.5 * ROW);
  assert.equal((await reader.tip())[0], "heavily");
  await reader.press("ArrowDown");
  assert.equal((await reader.tip())[0], "heavily");
  await reader.click("all");

  await reader.press("/", ..."LIGHT");
  assertShows(await reader.text("output"), sumOf("total_ns", "name = 'lightly'"));
  await reader.page.fill("#search", "main");
  await drawn(reader.page);
  await reader.assertPaint(0.3, 1.5 * ROW, "match");
}

async function flamesOfOtherKinds(reader) {
  async function topBox(state) {
    await reader.open(`view=flames&${state}`);
    await reader.point(0.01, 1.5 * ROW);
    return reader.tip();
  }
  let [name, amount] = await topBox("shape=inverted");
  assert.equal(name, "works");
  assertShows(amount, sumOf("self_ns", "name = 'works'"));
  await reader.point(0.01, 2.5 * ROW);
  assertShows((await reader.tip())[1], sumOf("self_ns", "path GLOB '*;heavily;works'"));
  [name, amount] = await topBox("shape=inverted&metric=page_faults");
  assert.equal(name, "touches");
  assertShows(amount, sumOf("self_page_faults", "name = 'touches'"));
  const both = await topBox("task=t2&metric=both");
  assertShows(both[1], sumOf("total_ns + total_wait_ns", "name = 'helps'"));
  assertShows(both[3], sumOf("total_wait_ns", "name = 'helps'"));
  await reader.click("Time order");
  await reader.page.locator(".surface").focus();
  await reader.press("ArrowDown");
  assert.deepEqual(
    [(await reader.tip())[0], (await reader.tip())[2]],
    ["helps", "thread 2: helper"],
  );
}

async function timeline(reader) {
  await reader.open("view=timeline&open=none");
  const lane = (place) => reader.point(0.1, 24 + 26 * (place + 0.5));
  await lane(1);
  assertShows((await reader.tip())[1], value("SELECT cpu_ns FROM threads WHERE id = 1"));
  await reader.page.mouse.dblclick(...(await lane(2)));
  assert.equal(await reader.fact("Name"), "helper");
  const stack = await reader.page.locator(".calls li").allTextContents();
  assert.equal(stack.reverse().join(";"), value("SELECT creator_path FROM threads WHERE id = 2"));

  await reader.press("ArrowDown", "ArrowDown");
  const [name, length] = await reader.tip();
  const [call] = sql(`SELECT * FROM timeline WHERE thread_id = 2 AND name = '${name}'`);
  assertShows(length, call.end_ns - call.start_ns);
  assertShows(length.split("from")[1], call.start_ns);
  await reader.press("Enter");
  await reader.page.waitForURL(/from=/);
  const state = new URLSearchParams(reader.page.url().split("#")[1]);
  assert.ok(state.get("from") <= call.start_ns && state.get("to") >= call.end_ns);
  assert.ok(state.get("to") - state.get("from") < 1.2 * (call.end_ns - call.start_ns));
  await reader.point(0.5, 24 + 3 * 26 + 1.5 * ROW, GUTTER);
  assert.equal((await reader.tip())[0], name);

  const [nap] = sql(
    "SELECT * FROM timeline WHERE thread_id = 2 AND kind = 'wait' AND name = 'sleep'",
  );
  await reader.open(`view=timeline&open=t2&from=${nap.start_ns}&to=${nap.end_ns}`);
  await reader.point(0.5, 24 + 3 * 26 + 2.5 * ROW, GUTTER);
  assert.equal((await reader.tip())[0], "waiting: sleep, in naps");
  await reader.open("view=timeline&task=p2");
  assert.equal(await reader.fact("Ended with"), "status 3");
  assert.deepEqual(await reader.page.locator(".calls li").allTextContents(), ["forks", "main"]);
}

async function source(reader) {
  const [{ file, function_id }] = sql(
    "SELECT * FROM lines WHERE file GLOB '*/primes.c' ORDER BY self_ns DESC",
  );
  await reader.open(`view=source&fn=${function_id}`);
  const rows = await reader.rows("Source");
  const text = value(`SELECT text FROM sources WHERE file = '${file}'`);
  assert.deepEqual(
    rows.map((row) => row[file]),
    text.trimEnd().split("\n"),
  );
  const lines = sql(
    `SELECT line, nullif(sum(self_ns), 0) AS ns, max(count) AS count FROM lines WHERE file = '${file}' GROUP BY 1 ORDER BY 2 DESC`,
  );
  assert.equal(rows[lines[0].line - 1].heat, 1);
  for (const { line, ns, count } of lines) {
    assertShows(rows[line - 1]["CPU time"], ns);
    assertShows(rows[line - 1].count, count);
  }
  const forks = sql(
    `SELECT line, group_concat(count, ' / ') AS counts FROM branches WHERE file = '${file}' GROUP BY 1`,
  );
  assert.ok(forks.length > 2);
  for (const { line, counts } of forks)
    assert.equal(rows[line - 1]["branches taken"].replaceAll(",", ""), counts);

  await reader.open("view=source", "bare.html");
  assert.match(await reader.text(".note"), /left out by --no-source/);
  const bare = await reader.rows("Source");
  assert.deepEqual([bare.length, bare.map((row) => row[file]).join("")], [lines.length, ""]);
}

async function imbalance(reader) {
  await reader.open("view=imbalance");
  const shares = await reader.rows("Each worker's share");
  const expected = dwell("imbalance", "--shares");
  assert.equal(shares.length, expected.length);
  for (const part of ["compute", "comm", "idle"])
    shares.forEach((row, i) => assertShows(row[part], expected[i][`${part}_ns`]));
  const [sums] = sql("SELECT max(syncs) AS syncs FROM imbalance");
  assertShows(await reader.fact("Supersteps"), sums.syncs);
  for (const [cost, by] of [
    ["compute", "weighted"],
    ["idle", "absolute"],
    ["h", "relative-imbalance"],
  ]) {
    await reader.pick("cost", cost);
    await reader.pick("by", by);
    const ranked = dwell("imbalance", "--cost", cost, "--by", by);
    const rows = await reader.rows("Ranked functions");
    assert.deepEqual(
      rows.map((row) => row.full),
      ranked.map((row) => row.name),
    );
    rows.forEach((row, i) => assertShows(row.score, ranked[i].score));
    if (!rows.length) continue;
    assertShows(
      rows[0].max,
      value(`SELECT max FROM imbalance WHERE cost GLOB '${cost}_*' AND name = '${rows[0].full}'`),
    );
    assertShows(
      await reader.text(`.node:has(title:text-is("${rows[0].full}")) .small`),
      ranked[0].score,
    );
  }
}

async function matrix(reader) {
  await reader.open("view=imbalance");
  await reader.page.locator(".matrix .surface").focus();
  const bytes = (from, to) =>
    dwell("imbalance", "--pairs").find((pair) => pair.from_rank === from && pair.to_rank === to)
      .bytes;
  assert.notEqual(bytes(0, 1), bytes(1, 2));
  for (const [keys, from, to] of [
    [["ArrowRight"], 0, 1],
    [["ArrowRight", "ArrowDown"], 1, 2],
  ]) {
    await reader.press(...keys);
    const [title, amount] = await reader.tip();
    assert.equal(title, `rank ${from} to rank ${to}`);
    assertShows(amount, bytes(from, to));
  }
}

async function roofline(reader) {
  await reader.open("view=regions");
  const [row] = await reader.rows("Regions");
  assert.deepEqual([row.region, row["flops/byte"], row["bound by"]], ["solve", "0.250", "memory"]);
  assertShows(row.elapsed, value("SELECT elapsed_ns FROM regions"));
  assert.match(await reader.text(".roofline svg"), /solve \(/);
}

async function difference(reader) {
  await reader.open("view=diff");
  const [[row], [expected]] = [await reader.rows("Changes of self time"), dwell("diff")];
  assert.deepEqual([row.function, row.change[0]], ["works", "+"]);
  assertShows(row.change, expected.new_self_ns - expected.old_self_ns);
  await reader.assertPaint(0.3, 4.5 * ROW, "slower");
  await reader.assertPaint(0.3, 3.5 * ROW, "slower-below");
  await reader.point(0.3, 4.5 * ROW);
  const query = "SELECT total_ns FROM stacks WHERE path = 'main;solve;heavily;works'";
  const [before, after] = (await reader.tip())[1].split("→");
  assertShows(before, dwell("sql", "-i", "dwell.db.old", query)[0].total_ns);
  assertShows(after, value(query));
}

async function selection(reader) {
  await reader.open();
  await reader.press("4", "ArrowDown");
  for (const key of "1235") {
    await reader.press(key);
    assert.match(await reader.text("footer"), /^works/);
  }
  assert.match(
    await reader.text('[aria-label="Source"] [aria-selected="true"]'),
    /the loop|void works|spin/,
  );
  await reader.page.goBack();
  assert.equal(await reader.text("[aria-current]"), "Timeline");
  await reader.press("2", "t");
  await reader.page.reload();
  await reader.page.locator("canvas").waitFor();
  await drawn(reader.page);
  assert.match(await reader.text("footer"), /^works/);
  assert.equal(await reader.page.getAttribute("html", "data-theme"), "dark");
  await reader.assertPaint(0.5, 20 * ROW, "paper");
  await reader.open(
    "view=flames&fn=99999&task=t77&zoom=1.x.3&metric=no&from=9&to=x&file=-2&sort=__proto__",
  );
  await everyView(reader);
}

async function everyView(reader, check = async () => {}) {
  for (const view of VIEWS) {
    await reader.click(view);
    for (const other of await reader.page.locator("#controls [aria-pressed]").allTextContents()) {
      await reader.click(other);
      await check();
    }
    assert.equal(await reader.text("[aria-current]"), view);
    assert.ok(await reader.page.locator("main > *").isVisible());
    await check();
  }
}

async function advice(reader) {
  const commands = {
    imbalance: "mpirun",
    regions: "dwell_region_begin",
    diff: "--diff",
    timeline: "--trace",
  };
  for (const [view, command] of Object.entries(commands)) {
    await reader.open(`view=${view}`);
    assert.ok((await reader.text(".empty pre")).includes(command));
  }
  await everyView(reader);
}

async function oddNames(reader) {
  const [{ name, function_id }] = sql("SELECT * FROM flat WHERE name GLOB '*script*'");
  await reader.open(`fn=${function_id}&task=t2`);
  assert.equal(await reader.text("footer strong"), name);
  assert.equal(
    await reader.text("#task :checked"),
    `thread 2: ${value("SELECT name FROM threads WHERE id = 2")}`,
  );
  await reader.pick("task", "");
  await everyView(reader, async () =>
    assert.equal(await reader.page.locator("img, b, body style, i:not([class])").count(), 0),
  );
  await reader.click("Roofline");
  assert.equal((await reader.rows("Regions"))[0].region, value("SELECT name FROM regions"));
}

const checks = {
  overview,
  flatProfile,
  callersAndGraph,
  flames,
  flamesOfOtherKinds,
  timeline,
  source,
  imbalance,
  matrix,
  roofline,
  difference,
  selection,
  everyView,
  advice,
  oddNames,
};
await withPage(async (page) => {
  for (const name of process.argv.slice(2)) await checks[name](new Reader(page));
});
