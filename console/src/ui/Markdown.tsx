import { lazy, Suspense } from "react";
import classes from "./parts.module.css";

const Rendered = lazy(() => import("./RenderedMarkdown"));

/** Users' Markdown. HTML in it stays text, and only pictures that the host holds are loaded. */
export function Markdown({ children }: { children: string }) {
  return (
    <div className={classes.markdown}>
      <Suspense fallback={<p aria-busy>{children}</p>}>
        <Rendered source={children} />
      </Suspense>
    </div>
  );
}
