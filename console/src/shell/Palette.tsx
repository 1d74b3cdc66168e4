import { Combobox, Modal, Text, TextInput, useCombobox, useMantineColorScheme } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { CircleUser, LogOut, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { useNavigate } from "react-router";
import { signOut } from "@/auth/session";
import { paths } from "@/paths";
import type { Command } from "./area";
import { useAreaEntries } from "./areas";
import { schemes } from "./schemes";
import classes from "./Shell.module.css";

/** The commands that match a text, under their headings. */
function useCommands(text: string): { title: string; entries: Command[] }[] {
  const { setColorScheme } = useMantineColorScheme();
  const [settled] = useDebouncedValue(text.trim(), 200);
  const places = useAreaEntries("navigation").groups.flatMap(({ title, entries }) =>
    entries.map((entry) => ({ ...entry, hint: title, run: entry.to })),
  );
  const commands = useAreaEntries("commands").groups.flatMap((group) => group.entries);
  const found = useAreaEntries("search", settled).groups.flatMap((group) => group.entries);
  const own: Command[] = [
    { label: "My account", icon: CircleUser, run: paths.account },
    ...schemes.map(({ scheme, label, icon }) => ({ label, icon, run: () => setColorScheme(scheme) })),
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
  const words = text.toLowerCase().split(/\s+/);
  const matches = ({ label, hint = "" }: Command) => words.every((word) => `${label} ${hint}`.toLowerCase().includes(word));
  return [
    { title: "Go to", entries: places.filter(matches) },
    { title: "Commands", entries: [...commands, ...own].filter(matches) },
    { title: "Found", entries: settled === text.trim() ? found : [] },
  ].filter(({ entries }) => entries.length > 0);
}

export default function Palette({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState("");
  const groups = useCommands(text);
  const commands = groups.flatMap((group) => group.entries);
  const navigate = useNavigate();
  const combobox = useCombobox({ opened: true });
  const { selectFirstOption } = combobox;
  const first = commands[0]?.label;
  useEffect(() => {
    const frame = requestAnimationFrame(() => selectFirstOption());
    return () => cancelAnimationFrame(frame);
  }, [first, text, selectFirstOption]);

  function choose(place: string) {
    const run = commands[Number(place)]?.run;
    onClose();
    if (typeof run === "string") void navigate(run);
    else run?.();
  }

  return (
    <Modal.Root opened onClose={onClose} size={600} radius="lg" yOffset="12vh">
      <Modal.Overlay backgroundOpacity={0.35} />
      <Modal.Content aria-label="Command palette">
        <Combobox store={combobox} onOptionSubmit={choose}>
          <Combobox.EventsTarget withExpandedAttribute>
            <TextInput
              data-autofocus
              aria-label="Search or run a command"
              placeholder="Search, or run a command…"
              variant="unstyled"
              size="md"
              p={4}
              leftSection={<Search />}
              value={text}
              onChange={(event) => setText(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Escape" && onClose()}
            />
          </Combobox.EventsTarget>
          <Combobox.Options className={classes.commands} aria-label="Commands" tabIndex={0}>
            {groups.map(({ title, entries }) => (
              <Combobox.Group key={title} label={title}>
                {entries.map((command) => (
                  <Combobox.Option key={commands.indexOf(command)} value={String(commands.indexOf(command))} className={classes.command}>
                    <command.icon />
                    <span>{command.label}</span>
                    <small>{command.hint}</small>
                  </Combobox.Option>
                ))}
              </Combobox.Group>
            ))}
          </Combobox.Options>
          {groups.length === 0 && (
            <Text c="dimmed" ta="center" pb="lg">
              Nothing matches.
            </Text>
          )}
        </Combobox>
      </Modal.Content>
    </Modal.Root>
  );
}
