import { Center } from "@mantine/core";

/** Initials on a tint that the name decides. The name itself must stand nearby. */
export function Avatar({ name, size = 20 }: { name: string; size?: number }) {
  const initials = (name.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu) ?? []).slice(0, 2).join("").toUpperCase();
  const hue = name.split("").reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  const tint = (light: number, dark: number) => `light-dark(oklch(${light} 0.06 ${hue}), oklch(${dark} 0.06 ${hue}))`;
  return (
    <Center
      component="span"
      inline
      aria-hidden
      w={size}
      h={size}
      fz={size * 0.42}
      fw={600}
      lh={1}
      style={{ flex: "none", borderRadius: "50%", background: tint(0.91, 0.36), color: tint(0.36, 0.92) }}
    >
      {initials}
    </Center>
  );
}
