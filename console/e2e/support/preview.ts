import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, preview } from "vite";
import type { Server } from "./host.ts";

const config = { configFile: join(import.meta.dirname, "../../vite.config.ts"), logLevel: "warn" } as const;

/** Builds today's sources into a temporary folder. */
export async function buildSources() {
  const folder = mkdtempDisposableSync(join(tmpdir(), "purlin-bundle-"));
  await build({ ...config, build: { outDir: folder.path, emptyOutDir: true } });
  return folder;
}

/** Serves today's sources in front of a host, under the real content security policy. */
export async function startPreview(hostUrl: string): Promise<Server> {
  const folder = await buildSources();
  const server = await preview({
    ...config,
    build: { outDir: folder.path },
    preview: { host: "127.0.0.1", port: 0, proxy: { "/api": hostUrl } },
  });
  return {
    url: String(server.resolvedUrls?.local[0]).replace(/\/$/, ""),
    async [Symbol.asyncDispose]() {
      await server.close();
      folder.remove();
    },
  };
}
