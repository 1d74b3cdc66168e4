import { fillDemo } from "../demo/fill.ts";
import { startHost } from "./host.ts";
import { startPreview } from "./preview.ts";

/** Tests get a new host with the demo and the embedded bundle. With PURLIN_URL, they get today's sources in front of that demo host. */
export default async function setup() {
  const given = process.env.PURLIN_URL;
  await using starting = new AsyncDisposableStack();
  const { url } = starting.use(await (given ? startPreview(given) : startHost()));
  if (!given) await fillDemo(url);
  process.env.CONSOLE_URL = url;
  const running = starting.move();
  return () => running.disposeAsync();
}
