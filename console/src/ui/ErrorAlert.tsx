import { Alert, Button } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { problemsOf } from "@/api";

interface ErrorAlertProps {
  error: unknown;
  onRetry?: () => void;
  /** A form of @mantine/form. The errors of its values are left out, since their inputs show them. */
  besides?: { getValues: () => object };
}

/** Shows every problem of an error, or nothing without one. */
export function ErrorAlert({ error, onRetry, besides }: ErrorAlertProps) {
  const problems = error ? problemsOf(error).filter(({ Field = "" }) => !besides || !(Field in besides.getValues())) : [];
  if (problems.length === 0) return null;
  return (
    <Alert color="red" icon={<CircleAlert />} p="sm" styles={{ icon: { marginInlineEnd: 8 } }}>
      {problems.map(({ Message }, place) => (
        <div key={place}>{Message}</div>
      ))}
      {onRetry && (
        <Button variant="default" size="xs" mt="xs" onClick={onRetry}>
          Try again
        </Button>
      )}
    </Alert>
  );
}
