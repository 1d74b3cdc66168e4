import { Bold, Code, Italic, Link, List } from "lucide-react";

const around = (before: string, after: string) => (area: HTMLTextAreaElement) => {
  const { value, selectionStart: start, selectionEnd: end } = area;
  area.setRangeText(before + value.slice(start, end) + after);
  area.setSelectionRange(start + before.length, end + before.length);
};

function list(area: HTMLTextAreaElement) {
  const { value, selectionStart, selectionEnd: end } = area;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  area.setRangeText(value.slice(start, end).replaceAll(/^/gm, "- "), start, end, "end");
}

/** Each marks up what is selected in a text area. Its `key` does so with Ctrl or ⌘. */
export const markdownTools = [
  { label: "Bold", icon: Bold, key: "b", apply: around("**", "**") },
  { label: "Italic", icon: Italic, key: "i", apply: around("*", "*") },
  { label: "Code", icon: Code, apply: around("`", "`") },
  { label: "Link", icon: Link, apply: around("[", "](https://)") },
  { label: "List", icon: List, apply: list },
];
