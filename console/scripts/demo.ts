// Runs a host that is filled with the demo, until it is interrupted or ended.
import { once } from "node:events";
import { fillDemo } from "../e2e/demo/fill.ts";
import { password, startHost } from "../e2e/support/host.ts";

await using host = await startHost();
await fillDemo(host.url);
console.log(
  `export PURLIN_URL=${host.url}\n# Sign in as owner, agent, technician or requester, with ${password}. To stop: kill ${process.pid}`,
);
await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
