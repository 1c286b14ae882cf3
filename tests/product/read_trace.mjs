// Reads a trace with the engine of Chrome's performance panel, and prints each track's call tree.
import { analyzeTrace } from "@paulirish/trace_engine/analyze-trace.mjs";

const describe = (node) => ({
  name: node.entry.name,
  microseconds: node.entry.dur,
  args: node.entry.args,
  children: node.children.map(describe),
});

const { parsedTrace } = await analyzeTrace(process.argv[2]);
const tracks = {};
for (const process of parsedTrace.data.Renderer.processes.values()) {
  for (const thread of process.threads.values()) {
    tracks[thread.name] = [...(thread.tree?.roots ?? [])].map(describe);
  }
}
console.log(JSON.stringify(tracks));
