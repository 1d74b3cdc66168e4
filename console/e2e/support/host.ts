import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const repository = join(import.meta.dirname, "../../..");
export const program = join(repository, "bin/purlin");

/** The password of the owner and of every user of the demo. */
export const password = "demo-password";

export interface Server extends AsyncDisposable {
  url: string;
}

/** Starts bin/purlin on a free port, with a private PostgreSQL that is deleted when it stops. */
export async function startHost(): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), "purlin-console-"));
  chmodSync(folder, 0o755); // Under root, PostgreSQL runs as another user.
  const host = spawn(program, ["serve", "--listen", "127.0.0.1:0", "--data", join(folder, "data"), "--database-url", ""], {
    env: { ...process.env, PURLIN_OWNER_PASSWORD: password },
  });
  const ended = once(host, "exit");
  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const output of [host.stdout, host.stderr]) {
      output.on("data", (text) => {
        const announced = /Purlin is at (\S+)\n/.exec((log += String(text)))?.[1];
        if (announced) resolve(announced);
      });
    }
    ended.then(() => reject(new Error(`The host did not start:\n${log}`)), reject);
  });
  return {
    url,
    async [Symbol.asyncDispose]() {
      host.kill();
      await ended;
      rmSync(folder, { recursive: true });
    },
  };
}
