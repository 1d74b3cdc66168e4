import { Button, Center } from "@mantine/core";

interface MoreProps {
  list: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
  children?: string;
}

/** Gets the next page of a list, if there is one. */
export function More({ list, children = "Show more" }: MoreProps) {
  if (!list.hasNextPage) return null;
  return (
    <Center>
      <Button variant="default" size="xs" loading={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
        {children}
      </Button>
    </Center>
  );
}
