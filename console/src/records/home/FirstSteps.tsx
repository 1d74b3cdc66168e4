import { Button, Text } from "@mantine/core";
import { Link } from "react-router";
import { useSession } from "@/auth/session";
import { paths } from "@/paths";
import { PageSection } from "@/ui/Page";
import classes from "./home.module.css";

/** What to do in a workspace that has nothing yet. */
export function FirstSteps() {
  const { isAdmin } = useSession();
  const steps = [
    {
      title: "Start with a record type",
      text: "Say which fields it has, and it gets a list, a form, a history and an API.",
      link: { label: "Define a record type", to: paths.build.create("definition") },
    },
    { title: "Bring your records", text: "Fill in its form, or import a CSV or Excel file from its list." },
    {
      title: "Add logic in Go",
      text: "Hooks, actions and schedules are deployed into the running host.",
      link: { label: "Open the project", to: paths.build.project() },
    },
    isAdmin && {
      title: "Let people in",
      text: "Their roles decide which records and fields they see.",
      link: { label: "Add users", to: paths.operate.users() },
    },
  ].filter((step) => step !== false);
  return (
    <PageSection title="Set up your workspace">
      <ol className={classes.steps}>
        {steps.map(({ title, text, link }, place) => (
          <li key={title}>
            <div>
              <Text fw={600}>{title}</Text>
              <Text c="dimmed">{text}</Text>
            </div>
            {link && (
              <Button component={Link} to={link.to} variant={place === 0 ? "filled" : "default"}>
                {link.label}
              </Button>
            )}
          </li>
        ))}
      </ol>
    </PageSection>
  );
}
