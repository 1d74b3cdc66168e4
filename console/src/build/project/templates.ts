// The Go source that a new project, and a new function, start from.
import { keyFrom } from "../editor/NameAndKey";

export type Files = Record<string, string | undefined>;

/** A definition's names in the generated package. */
export interface Handle {
  key: string;
  handle: string;
  struct: string;
}

export const handlesIn = (schema: string): Handle[] =>
  [...schema.matchAll(/^var (\w+) = sdk\.NewEntity\[(\w+)]\("(\w+)"\)/gm)].map(([, handle = "", struct = "", key = ""]) => ({
    key,
    handle,
    struct,
  }));

const heading = (withSchema: boolean) => `package main

import (
	"context"

	"github.com/purlin/purlin/sdk"${withSchema ? '\n\t"workspace/schema"' : ""}
)
`;

export const starter = {
  "main.go": `${heading(false)}
func main() {
	sdk.Serve(
		sdk.Command("hello", hello, sdk.AnyAuthenticatedUser()),
	)
}

func hello(ctx context.Context, args struct{ Name string }) (string, error) {
	return "Hello, " + args.Name + ".", nil
}
`,
};

interface Template {
  label: string;
  about: string;
  /** It ends the names of the file and the function, so that no file is taken for a test or for one platform's. */
  suffix: string;
  /** Whether it is about the records of one definition. */
  bound: boolean;
  write: (key: string, on: Handle) => string;
}

export const templates = {
  Validation: {
    label: "Validation hook",
    about: "It can refuse a save, with a message at a field.",
    suffix: "hook",
    bound: true,
    write: (key, on) => `sdk.Validation(${key}, schema.${on.handle}, func(ctx context.Context, save *sdk.Save[schema.${on.struct}]) error {
		// Look at save.New. To refuse: return sdk.Reject("field", ${key}, "Why it is refused.")
		return nil
	})`,
  },
  BeforeSave: {
    label: "Before-save hook",
    about: "It can change a record's fields before they are checked.",
    suffix: "hook",
    bound: true,
    write: (key, on) => `sdk.BeforeSave(${key}, schema.${on.handle}, func(ctx context.Context, save *sdk.Save[schema.${on.struct}]) error {
		// Change the fields of save.New. On a create, save.Old is nil.
		return nil
	})`,
  },
  Command: {
    label: "Command",
    about: "People and programs call it, and get its answer.",
    suffix: "command",
    bound: false,
    write: (key) => `sdk.Command(${key}, func(ctx context.Context, args struct{ Name string }) (string, error) {
		// It acts with its caller's rights.
		return "Hello, " + args.Name + ".", nil
	}, sdk.Permission(${key}))`,
  },
  Job: {
    label: "Job",
    about: "It runs in the background, when it is enqueued or on a schedule.",
    suffix: "job",
    bound: false,
    write: (key) => `sdk.Job(${key}, func(ctx context.Context, args struct{}) error {
		// It acts as the system. After an error, it is tried again.
		return nil
	}, sdk.Permission(${key}))`,
  },
  Trigger: {
    label: "Trigger",
    about: "It runs in the background after each save.",
    suffix: "trigger",
    bound: true,
    write: (key, on) => `sdk.Trigger(${key}, schema.${on.handle}, func(ctx context.Context, change *sdk.Change[schema.${on.struct}]) error {
		// change.Old and change.New are the record before and after the save.
		return nil
	})`,
  },
} satisfies Record<string, Template>;

/** Adds a last argument to a file's call of sdk.Serve. It gives undefined if there is no call that lists its functions. */
function served(source: string, argument: string) {
  let depth = 0;
  let end = 0;
  for (const { 0: token, index } of source.matchAll(/\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|sdk\.Serve\(|\S/g)) {
    if (/^\/[/*]/.test(token) || (depth === 0 && token !== "sdk.Serve(")) continue;
    if (token === "(" || token === "sdk.Serve(") depth++;
    if (token === ")" && --depth === 0) {
      const before = source.slice(0, end);
      if (before.endsWith("...")) return undefined;
      return `${before}${/[,(]$/.test(before) ? "" : ","}${source.slice(end, index).trimEnd()}\n\t\t${argument},\n\t${source.slice(index)}`;
    }
    end = index + token.length;
  }
  return undefined;
}

/** Puts a new function in a file of its own, and has main serve it. If that cannot be done, `unserved` is the call to add by hand. */
export function addFunction(
  given: Files,
  { suffix, bound, write }: Template,
  key: string,
  on: Handle = { key: "", handle: "", struct: "" },
) {
  const files: Files = Object.values(given).some((text) => text !== undefined) ? given : starter;
  const taken = Object.keys(files).map((name) => name.replace(/\.go$/, ""));
  const stem = keyFrom(`${key.replaceAll(/(?=[A-Z])/g, " ")} ${suffix}`, "the", taken);
  const call = `${stem.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase())}()`;
  const [main] = Object.entries(files).flatMap(([name, text = ""]) => {
    const changed = /^[^/]+(?<!_test)\.go$/.test(name) && served(text, call);
    return changed ? [{ [name]: changed }] : [];
  });
  const file = `${stem}.go`;
  const source = `${heading(bound)}\nfunc ${call} sdk.Function {\n\treturn ${write(JSON.stringify(key), on)}\n}\n`;
  return { file, files: { ...files, ...main, [file]: source }, unserved: main ? undefined : call };
}
