// Writes the types of the API, as bin/purlin has it.
import { writeFileSync } from "node:fs";
import { generatedFile, generateTypes } from "./types.ts";

writeFileSync(generatedFile, await generateTypes());
