import { execSync } from "node:child_process";

/** The machine's own Chromium, kept from calling home. CHROMIUM names one that is not on the PATH. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
};
