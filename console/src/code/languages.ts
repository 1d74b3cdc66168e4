import { go } from "@codemirror/lang-go";
import { json } from "@codemirror/lang-json";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, indentUnit, StreamLanguage } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const expressionTokens = [
  ["string", /^(["'])(\\.|(?!\1).)*\1?/],
  ["number", /^\d[\d.]*/],
  ["keyword", /^(true|false|null|nil|in|not|and|or|contains|startsWith|endsWith)\b/],
  ["typeName", /^(record|old|row|item|target|user|params|statement|now|today)\b/],
  [null, /^(\.?\w+|.)/u],
] as const;

const expression = StreamLanguage.define({ token: (stream) => expressionTokens.find(([, pattern]) => stream.match(pattern))?.[0] ?? null });

export const languages = { go: [go(), indentUnit.of("\t")], json: json(), yaml: yaml(), expression, text: [] };

export const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "light-dark(#7c35b8, #c9a0f5)" },
  { tag: tags.string, color: "light-dark(#17703f, #85d0a0)" },
  { tag: tags.number, color: "light-dark(#a04a00, #f0b072)" },
  { tag: [tags.typeName, tags.propertyName, tags.function(tags.variableName)], color: "light-dark(#3c47bd, #a3b0f7)" },
  { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);
