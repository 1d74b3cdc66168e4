import { Menu, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import { useLocalStorage, useOs } from "@mantine/hooks";
import { Check, ChevronDown, ChevronsUpDown, CircleUser, LogOut, Search } from "lucide-react";
import { Link, useLocation } from "react-router";
import { signOut, useSession } from "@/auth/session";
import { paths } from "@/paths";
import { Avatar } from "@/people/Avatar";
import { useAreaEntries } from "./areas";
import logo from "./logo.svg";
import { schemes } from "./schemes";
import classes from "./Shell.module.css";

export function Sidebar({ onLeave, onSearch }: { onLeave: () => void; onSearch: () => void }) {
  const { groups } = useAreaEntries("navigation");
  const [folded, setFolded] = useLocalStorage<Record<string, boolean>>({
    key: "purlin.folded",
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const { pathname } = useLocation();
  const os = useOs();
  const [current] = groups
    .flatMap(({ entries }) => entries.map((entry) => entry.to))
    .filter((to) => `${pathname}/`.startsWith(`${to}/`))
    .toSorted((a, b) => b.length - a.length);
  return (
    <nav className={classes.sidebar} aria-label="Main">
      <Link to={paths.home} className={classes.brand} onClick={onLeave}>
        <img src={logo} alt="" width={22} height={22} />
        Purlin
      </Link>
      <UnstyledButton
        className={classes.entry}
        onClick={() => {
          onLeave();
          onSearch();
        }}
      >
        <Search />
        <span>Search</span>
        <small>{os === "macos" ? "⌘K" : "Ctrl K"}</small>
      </UnstyledButton>
      <div className={classes.groups}>
        {groups.map(({ title, entries }) => (
          <div key={title}>
            <UnstyledButton
              className={classes.heading}
              aria-expanded={!folded[title]}
              onClick={() => setFolded({ ...folded, [title]: !folded[title] })}
            >
              {title}
              <ChevronDown size={12} />
            </UnstyledButton>
            {entries
              .filter(({ to }) => !folded[title] || to === current)
              .map(({ label, to, icon: Icon, count }) => (
                <Link key={to} to={to} className={classes.entry} aria-current={to === current ? "page" : undefined} onClick={onLeave}>
                  <Icon />
                  <span>{label}</span>
                  {count ? <small>{count}</small> : null}
                </Link>
              ))}
          </div>
        ))}
      </div>
      <AccountMenu onLeave={onLeave} />
    </nav>
  );
}

function AccountMenu({ onLeave }: { onLeave: () => void }) {
  const { name } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <UnstyledButton className={classes.entry} h={38}>
          <Avatar name={name} />
          <span>{name}</span>
          <ChevronsUpDown size={14} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component={Link} to={paths.account} leftSection={<CircleUser />} onClick={onLeave}>
          My account
        </Menu.Item>
        <Menu.Divider />
        {schemes.map(({ scheme, label, icon: Icon }) => (
          <Menu.Item
            key={scheme}
            leftSection={<Icon />}
            rightSection={scheme === colorScheme && <Check size={14} />}
            onClick={() => setColorScheme(scheme)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<LogOut />} onClick={signOut}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
