import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { CornerDownLeft } from "lucide-react";
import { useNavigate } from "react-router";
import { paths } from "@/paths";

/** Goes straight to one stream of a type. */
export function OpenById({ type }: { type: string }) {
  const [id, setId] = useInputState("");
  const navigate = useNavigate();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (id.trim()) void navigate(paths.operate.stream(type, id.trim()));
      }}
    >
      <TextInput
        aria-label="Open by id"
        placeholder="Open by id"
        w={200}
        rightSection={<CornerDownLeft size={14} />}
        value={id}
        onChange={setId}
      />
    </form>
  );
}
