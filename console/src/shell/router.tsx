import { createBrowserRouter, type RouteObject, useParams } from "react-router";
import { Gate } from "@/auth/Gate";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { Home } from "@/records/home/Home";
import { Loading } from "@/ui/Loading";
import type { AreaRoute } from "./area";
import { areas } from "./areas";
import { Crash, NoAccess, NotFound } from "./DeadEnds";
import { Shell } from "./Shell";

// The router loads a page, at first beside the session. With React's lazy, its reads would wait out a fallback of 300 ms.
function routeOf({ path, page, allowed, children }: AreaRoute): RouteObject {
  async function load() {
    const { default: Content } = await page();
    return function Guarded() {
      const session = useSession();
      const params = useParams();
      return !allowed || allowed(session, params) ? <Content key={params.key} /> : <NoAccess />;
    };
  }
  return { path, lazy: async () => ({ Component: await load() }), children: children?.map(routeOf) };
}

const pages: RouteObject[] = [
  { index: true, Component: Home },
  routeOf({ path: paths.account, page: () => import("@/auth/AccountPage") }),
  ...areas.flatMap((area) => area.routes.map(routeOf)),
  { path: "*", Component: NotFound },
];

export const router = createBrowserRouter([
  { path: paths.signedIn, ErrorBoundary: Crash, HydrateFallback: () => null, lazy: () => import("@/auth/ProviderReturn") },
  // The inner boundary keeps the sidebar when a page fails.
  {
    element: (
      <Gate>
        <Shell />
      </Gate>
    ),
    ErrorBoundary: Crash,
    children: [{ ErrorBoundary: Crash, HydrateFallback: Loading, children: pages }],
  },
]);
