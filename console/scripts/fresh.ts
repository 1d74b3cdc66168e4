// Fails if the committed types or the committed bundle are not what today's sources give.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSources } from "../e2e/support/preview.ts";
import { generatedFile, generateTypes } from "./types.ts";

const stale = (what: string, cause?: unknown) => new Error(`${what} stale. Run "make console", and commit the result.`, { cause });

if ((await generateTypes()) !== readFileSync(generatedFile, "utf8")) throw stale("The console's types of the API are");

using built = await buildSources();
try {
  execFileSync("diff", ["-rq", join(import.meta.dirname, "../dist"), built.path], { stdio: "inherit" });
} catch (error) {
  throw stale("The console's bundle is", error);
}
