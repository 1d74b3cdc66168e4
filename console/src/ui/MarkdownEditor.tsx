import { ActionIcon, Box, Button, FileButton, Group, Input, type InputWrapperProps, Paper, Text, Textarea } from "@mantine/core";
import { ImagePlus } from "lucide-react";
import { type KeyboardEvent, type SyntheticEvent, useEffect, useId, useRef, useState } from "react";
import type { Placement } from "@/api";
import { Markdown } from "./Markdown";
import { markdownTools } from "./markdownTools";
import classes from "./parts.module.css";
import { attachmentScheme } from "./Picture";
import { useUpload } from "./useUpload";

const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];

interface MarkdownEditorProps extends Pick<InputWrapperProps, "label" | "aria-label" | "description" | "error" | "withAsterisk"> {
  value: string;
  onChange: (source: string) => void;
  placeholder?: string;
  /** Where pictures are uploaded to. Without it, there are none. */
  pictures?: Placement;
  onUploading?: (uploading: boolean) => void;
}

/** Markdown with a preview. A picture can be chosen, pasted or dropped. */
export function MarkdownEditor({
  value,
  onChange,
  placeholder,
  pictures,
  onUploading,
  "aria-label": name,
  ...wrapper
}: MarkdownEditorProps) {
  const id = useId();
  const [previewing, setPreviewing] = useState(false);
  const area = useRef<HTMLTextAreaElement>(null);
  const { send, status, busy } = useUpload(pictures);
  useEffect(() => onUploading?.(busy), [busy, onUploading]);
  // The typing goes on while a picture uploads.
  const latest = useRef(onChange);
  useEffect(() => {
    latest.current = onChange;
  });

  /** Changes the text in the element itself, so that the cursor stays where the change leaves it. */
  function edit(change: (text: HTMLTextAreaElement) => void) {
    if (!area.current) return;
    change(area.current);
    latest.current(area.current.value);
  }
  function markByKey(event: KeyboardEvent) {
    const tool = (event.ctrlKey || event.metaKey) && markdownTools.find(({ key }) => key === event.key);
    if (!tool) return;
    event.preventDefault();
    edit(tool.apply);
  }
  async function add(files: File[]) {
    for (const file of files) {
      const picture = await send(file);
      if (!picture || !area.current) return;
      const source = `![${picture.Name.replaceAll(/[[\]\\]/g, "\\$&")}](${attachmentScheme}${picture.Id})`;
      edit((text) => text.setRangeText(source, text.selectionEnd, text.selectionEnd, "end"));
    }
  }
  function take(event: SyntheticEvent, { files }: DataTransfer) {
    const taken = [...files].filter((file) => pictures && pictureTypes.includes(file.type));
    if (taken.length > 0) event.preventDefault();
    void add(taken);
  }

  return (
    <Input.Wrapper id={id} {...wrapper}>
      <Paper className={classes.editor} data-invalid={wrapper.error ? true : undefined} bg="var(--mantine-color-default)" mb={4}>
        <Textarea
          id={id}
          ref={area}
          aria-label={name}
          placeholder={placeholder}
          variant="unstyled"
          autosize
          minRows={4}
          maxRows={24}
          px="sm"
          py={4}
          display={previewing ? "none" : undefined}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value)}
          onKeyDown={markByKey}
          onPaste={(event) => take(event, event.clipboardData)}
          onDrop={(event) => take(event, event.dataTransfer)}
        />
        {previewing && (
          <Box p="sm" mih={96}>
            <Markdown>{value}</Markdown>
          </Box>
        )}
        <Group gap={4} px={6} pb={6}>
          <Button size="compact-xs" variant="subtle" color="gray" onClick={() => setPreviewing(!previewing)}>
            {previewing ? "Write" : "Preview"}
          </Button>
          {!previewing &&
            markdownTools.map(({ label, icon: Icon, apply }) => (
              <ActionIcon
                key={label}
                size="sm"
                aria-label={label}
                title={label}
                tabIndex={-1}
                onClick={() => {
                  area.current?.focus();
                  edit(apply);
                }}
              >
                <Icon size={14} />
              </ActionIcon>
            ))}
          {pictures && (
            <FileButton multiple accept={pictureTypes.join()} onChange={(files) => void add(files)}>
              {(props) => (
                <ActionIcon size="sm" aria-label="Add a picture" {...props}>
                  <ImagePlus size={14} />
                </ActionIcon>
              )}
            </FileButton>
          )}
          <Text size="xs" c="dimmed" ml="auto" mr={6}>
            Markdown
          </Text>
        </Group>
      </Paper>
      {status}
    </Input.Wrapper>
  );
}
