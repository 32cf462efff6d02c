// Prints, as JSON, what other people's readers make of an export: readers.js chrome|speedscope FILE
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// The trace engine of Chrome's developer tools.
async function chrome({ traceEvents }) {
  globalThis.DOMRect ??= class {};
  const { TraceModel } = await import("@paulirish/trace_engine");
  const model = TraceModel.Model.createWithAllHandlers();
  await model.parse(traceEvents);
  const { Renderer, Flows } = model.parsedTrace().data;
  const threads = [...Renderer.processes.values()].flatMap((process) => [...process.threads]);
  const slices = (node) => [
    [node.entry.name, node.depth, node.entry.ts, node.entry.dur],
    ...node.children.flatMap(slices),
  ];
  return {
    threads: threads.map(([id, { name, tree }]) => ({
      id,
      name,
      slices: [...tree.roots].flatMap(slices),
    })),
    arrows: Flows.flows.map((events) => events.map(({ tid }) => tid)),
  };
}

async function speedscope(file) {
  const { default: Ajv } = await import("ajv");
  const schema = createRequire(import.meta.url)("speedscope/dist/release/file-format-schema.json");
  const validate = new Ajv({ strict: false }).compile(schema);
  validate(file);
  return validate.errors ?? [];
}

const [format, path] = process.argv.slice(2);
console.log(
  JSON.stringify(await { chrome, speedscope }[format](JSON.parse(readFileSync(path, "utf8")))),
);
