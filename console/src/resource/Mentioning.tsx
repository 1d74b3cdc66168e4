import { Box, Paper, UnstyledButton, VisuallyHidden } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useRead } from "@/api";
import { useSession } from "@/auth/session";
import { Avatar } from "@/people/Avatar";
import { useNames } from "@/people/directory";
import classes from "./resource.module.css";

/** Those whose name has the typed text. Someone who may not search the directory gets only the known people. */
function usePeople(typed: string | undefined, known: string[]) {
  const { isConfigurator, holds } = useSession();
  const maySearch = isConfigurator || holds("purlin.directory.search", "purlin.users.view", "purlin.users.manage");
  const [Search] = useDebouncedValue(typed, 120);
  const found = useRead("directory.search", maySearch && Search !== undefined ? { kind: "users", Search, Limit: 6 } : null, {
    keepPrevious: true,
  });
  const names = useNames("users", known);
  const people = maySearch ? (found.data?.Items ?? []) : known.map((Id, place) => ({ Id, Name: names[place] ?? Id }));
  if (typed === undefined) return [];
  return people.filter(({ Id, Name }) => Id !== "system" && Name.toLowerCase().includes(typed.toLowerCase())).slice(0, 6);
}

interface MentioningProps {
  people: string[];
  /** Gets the user, and the text with their name in it. */
  onMention: (id: string, text: string) => void;
  children: ReactNode;
}

/** Offers people after an @ in the text area among its children. */
export function Mentioning({ people, onMention, children }: MentioningProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState<string>();
  const [place, setPlace] = useState(0);
  const offered = usePeople(typed, people);
  const current = offered[Math.min(place, offered.length - 1)];

  function notice({ target }: SyntheticEvent) {
    if (!(target instanceof HTMLTextAreaElement)) return;
    setTyped(/(?<!\S)@(\S{0,40})$/.exec(target.value.slice(0, target.selectionEnd))?.[1]);
    setPlace(0);
  }
  function choose({ Id, Name }: { Id: string; Name: string }) {
    const area = frame.current?.querySelector("textarea");
    if (!area) return;
    const { value, selectionEnd } = area;
    const before = `${value.slice(0, value.lastIndexOf("@", selectionEnd - 1))}@${Name} `;
    flushSync(() => onMention(Id, before + value.slice(selectionEnd)));
    area.setSelectionRange(before.length, before.length);
    setTyped(undefined);
  }
  function steer(event: KeyboardEvent) {
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) setTyped(undefined);
    if (!current || !["ArrowDown", "ArrowUp", "Enter", "Tab", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") setTyped(undefined);
    else if (event.key.startsWith("Arrow")) setPlace((place + (event.key === "ArrowUp" ? offered.length - 1 : 1)) % offered.length);
    else choose(current);
  }

  const close = () => setTyped(undefined);
  return (
    <Box ref={frame} pos="relative" onChange={notice} onKeyDownCapture={steer} onBlur={close} onClick={close}>
      {children}
      <VisuallyHidden component="output">{current && `Press Enter to mention ${current.Name}`}</VisuallyHidden>
      {current && (
        <Paper withBorder shadow="md" p={4} w={240} pos="absolute" bottom="100%" mb={4} style={{ zIndex: 5 }}>
          {offered.map((person) => (
            <UnstyledButton
              key={person.Id}
              className={classes.suggestion}
              w="100%"
              fz="sm"
              tabIndex={-1}
              aria-current={person === current}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(person)}
            >
              <Avatar name={person.Name} />
              {person.Name}
            </UnstyledButton>
          ))}
        </Paper>
      )}
    </Box>
  );
}
