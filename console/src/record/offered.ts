import type { Command } from "@/shell/area";

/** What the open record adds to the palette. */
export const offered: { commands: Command[] } = { commands: [] };
