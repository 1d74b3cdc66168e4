import { readFileSync } from "node:fs";
import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const root = import.meta.dirname;

export default defineConfig({
  root,
  plugins: [react()],
  resolve: { alias: { "@": join(root, "src") } },
  // The host puts a new nonce in this one's place for each answer. A preview leaves it.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    modulePreload: { polyfill: false },
    // Without the group, what the first screen shares with later ones comes as dozens of small files.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: "shell", tags: ["$initial"] }] } } },
  },
  server: { proxy: { "/api": process.env.PURLIN_URL ?? "http://127.0.0.1:8080" } },
  preview: { headers: { "Content-Security-Policy": readFileSync(join(root, "policy.txt"), "utf8").trim().replaceAll("\n", "; ") } },
});
