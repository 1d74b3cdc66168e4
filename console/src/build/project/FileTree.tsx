import { UnstyledButton } from "@mantine/core";
import { BookOpen, CircleAlert, FileCode, Folder } from "lucide-react";
import classes from "./project.module.css";

export const languageOf = (file: string) => (["go", "json", "yaml"] as const).find((ending) => file.endsWith(`.${ending}`)) ?? "text";

interface FileTreeProps {
  paths: string[];
  current: string;
  edited?: string[];
  faulty?: string[];
  /** Lists whole paths, for packages. */
  flat?: boolean;
  folder?: string;
  onShow: (path: string) => void;
}

export function FileTree({ folder = "", ...props }: FileTreeProps) {
  const { paths, current, edited, faulty, flat, onShow } = props;
  const groups = Map.groupBy(paths, (path) => (flat ? "" : path.slice(0, path.indexOf("/", folder.length) + 1)));
  return (
    <>
      {[...groups]
        .filter(([inner]) => inner)
        .map(([inner, below]) => (
          <details key={inner} open>
            <summary className={classes.entry}>
              <Folder size={14} />
              <span>{inner.slice(folder.length, -1)}</span>
            </summary>
            <div className={classes.folder}>
              <FileTree {...props} paths={below} folder={inner} />
            </div>
          </details>
        ))}
      {groups.get("")?.map((path) => (
        <UnstyledButton key={path} className={classes.entry} aria-current={path === current || undefined} onClick={() => onShow(path)}>
          {flat ? <BookOpen size={14} /> : <FileCode size={14} />}
          <span>{path.slice(folder.length)}</span>
          {faulty?.includes(path) && <CircleAlert size={14} aria-label="Has errors" color="var(--mantine-color-error)" />}
          {edited?.includes(path) && <small>edited</small>}
        </UnstyledButton>
      ))}
    </>
  );
}
