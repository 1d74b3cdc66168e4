import { useState } from "react";
import { Markdown } from "@/ui/Markdown";
import { MarkdownEditor } from "@/ui/MarkdownEditor";
import { type FieldType, type InputProps, placementOf } from "../field";
import { useHold } from "../hold";

function Input(props: InputProps<string>) {
  const [uploading, setUploading] = useState(false);
  useHold(uploading && "A picture is still uploading.");
  return (
    <MarkdownEditor
      {...props.framing}
      value={props.value ?? ""}
      onChange={(source) => props.onChange(source || null)}
      pictures={placementOf(props)}
      onUploading={setUploading}
    />
  );
}

export const markdown: FieldType<string> = {
  wide: true,
  Input,
  Display: ({ value, compact }) => (compact ? value.slice(0, 300).replaceAll(/^#+ |\*\*/gm, "") : <Markdown>{value}</Markdown>),
};
