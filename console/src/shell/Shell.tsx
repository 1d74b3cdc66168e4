import { Drawer } from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import { lazy, Suspense } from "react";
import { Outlet, ScrollRestoration } from "react-router";
import { useLiveConnection } from "@/api/live";
import { ConfirmHost } from "@/ui/confirm";
import { Loading } from "@/ui/Loading";
import { OpenNavigation } from "@/ui/Page";
import classes from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

const Palette = lazy(() => import("./Palette"));

export function Shell() {
  const [drawerOpen, drawer] = useDisclosure();
  const [paletteOpen, palette] = useDisclosure();
  useLiveConnection();
  useHotkeys([["mod+K", palette.toggle]], [], true);
  const sidebar = <Sidebar onLeave={drawer.close} onSearch={palette.open} />;
  return (
    <div className={classes.shell}>
      <a href="#page" className={classes.skip}>
        Skip to the page
      </a>
      <div className={classes.side}>{sidebar}</div>
      <Drawer.Root opened={drawerOpen} onClose={drawer.close} position="left" size={280}>
        <Drawer.Overlay backgroundOpacity={0.35} />
        <Drawer.Content aria-label="Navigation">{sidebar}</Drawer.Content>
      </Drawer.Root>
      <main id="page" className={classes.main}>
        <OpenNavigation value={drawer.open}>
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </OpenNavigation>
      </main>
      <Suspense>{paletteOpen && <Palette onClose={palette.close} />}</Suspense>
      <ConfirmHost />
      <ScrollRestoration />
    </div>
  );
}
