import { Button, Group, PasswordInput, type PasswordInputProps } from "@mantine/core";
import { useState } from "react";

/** An input for a password that is chosen for someone else, with an offer to make one up. */
export function NewPassword({ onChange, ...input }: Omit<PasswordInputProps, "onChange"> & { onChange: (password: string) => void }) {
  const [visible, setVisible] = useState(false);
  function generate() {
    const letters = "abcdefghijkmnpqrstuvwxyz23456789"; // 32, so that a byte chooses among them evenly.
    onChange(Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) => letters[byte % letters.length]).join(""));
    setVisible(true);
  }
  return (
    <Group gap="xs" align="start" wrap="nowrap">
      <PasswordInput
        flex={1}
        autoComplete="new-password"
        visible={visible}
        onVisibilityChange={setVisible}
        onChange={(event) => onChange(event.currentTarget.value)}
        {...input}
      />
      <Button variant="default" mt={24} onClick={generate}>
        Generate
      </Button>
    </Group>
  );
}
