// Prints the gzipped size of the script that every screen loads, as today's sources give it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSources } from "../e2e/support/preview.ts";

using built = await buildSources();
let total = 0;
for (const [file] of readFileSync(join(built.path, "index.html"), "utf8").matchAll(/assets\/[^"]+\.js/g)) {
  total += gzipSync(readFileSync(join(built.path, file)), { level: 9 }).length;
}
console.log(`The first screen loads ${Math.round(total / 1000)} KB of gzipped script.`);
