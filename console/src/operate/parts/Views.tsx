import { SegmentedControl } from "@mantine/core";

/** Chooses one of a page's views. `views` has their labels by value. */
export function Views({
  label,
  views,
  value,
  onChange,
}: {
  label: string;
  views: Record<string, string | false>;
  value: string;
  onChange: (value: string) => void;
}) {
  const data = Object.entries(views).flatMap(([view, name]) => (name ? [{ value: view, label: name }] : []));
  return (
    <SegmentedControl
      aria-label={label}
      size="xs"
      withItemsBorders={false}
      data={data}
      value={value}
      onChange={onChange}
      styles={{ label: { color: "var(--mantine-color-text)" } }}
    />
  );
}
