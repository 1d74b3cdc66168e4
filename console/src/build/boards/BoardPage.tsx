import { Menu } from "@mantine/core";
import { Kanban } from "lucide-react";
import { Link } from "react-router";
import { call, type Definition, useRead } from "@/api";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import type { Binding } from "../editor/binding";
import { choicesOf, Columns, ManyControl, RolesControl, SwitchControl, TextControl, WordsControl } from "../editor/controls";
import { Editor } from "../editor/Editor";
import { Vocabulary } from "../editor/ExpressionControl";
import type { Kind, Tab } from "../editor/kind";
import { NameAndKey } from "../editor/NameAndKey";
import { Section } from "../editor/Section";
import { AccessList, recordActions } from "../schema/AccessList";
import { FieldList } from "../schema/FieldList";
import { StatementList } from "../schema/logic";
import { IndexList, SearchTargets } from "../schema/lookup";
import { followField, withStoredMentions } from "../schema/mentions";
import { fieldsOf, referencesTo, useDefinitions, vocabularyOf, wordsOf } from "../schema/names";
import { anyOpen, type Board } from "./board";
import { AdmissionList, ConstraintList } from "./conditions";
import { Diagram } from "./Diagram";
import { StatusList, TransitionList } from "./Process";

const itemMembers = ["Status", "Subject", "Description", "DueAt", "Parent", "Cycle", "Run", "EnteredAt", "ClosedAt"];
const itemActions = recordActions.filter((action) => !["Restore", "Merge", "Export"].includes(action));

const kind: Kind<Board> = {
  noun: "board",
  plural: "Board designs",
  pathOf: paths.build.boards,
  keyOf: ({ Key }) => Key,
  titleOf: labelOf,
  blank: {
    Key: "",
    Statuses: [{ Key: "new", Kind: "Initial" }, { Key: "working" }, { Key: "done", Kind: "Terminal" }],
    Transitions: [
      { Key: "start", From: "new", To: "working" },
      { Key: "finish", From: anyOpen, To: "done" },
      { Key: "reopen", From: "done", To: "new" },
    ],
  },
  create: (body) => call("boards.create", { body }),
  replace: (key, body, AllowRemoval) => call("boards.replace", { key, body, AllowRemoval }),
  preview: (key, body) => call("boards.preview", { key, body }),
  prepare: withStoredMentions,
  remove: {
    consequence: "All its items go with it. The records that they stand for stay.",
    run: (key) => call("boards.remove", { key, AllowRemoval: true, body: {} }),
  },
};

export default function BoardPage() {
  const all = useDefinitions();
  const usable = useRead("boards.outlines", {}).data?.Items;
  return (
    <Editor
      kind={kind}
      list={useRead("boards.list", {})}
      tabs={(board) => {
        const ofTargets = (board.value.Targets ?? []).flatMap((key) => wordsOf(["record"], fieldsOf(all, key), all));
        const words = [
          ...new Set([...vocabularyOf(board.value, "item", all), ...itemMembers.map((member) => `item.${member}`), ...ofTargets]),
        ];
        return tabsOf(board, all).map((tab) => ({ ...tab, content: <Vocabulary value={words}>{tab.content}</Vocabulary> }));
      }}
      menu={({ Key }) =>
        usable?.some((outline) => outline.Key === Key) && (
          <Menu.Item component={Link} to={paths.board(Key)} leftSection={<Kanban />}>
            Open the board
          </Menu.Item>
        )
      }
    />
  );
}

function tabsOf(board: Binding<Board>, all: Definition[]): Tab<Board>[] {
  const { at } = board;
  const { Fields: fields, Constraints, Access, Targets = [] } = board.value;
  const sources = [...(Targets.length > 0 ? [{ value: "record", label: "The item's record" }] : []), ...choicesOf(referencesTo(fields))];
  return [
    {
      id: "process",
      label: "Process",
      content: (
        <>
          <Columns of={3}>
            <NameAndKey name={at("DisplayName")} keyed={at("Key")} />
            <ManyControl label="For records of" placeholder="None: items stand alone" choices={choicesOf(all)} bind={at("Targets")} />
          </Columns>
          <Diagram board={board.value} />
          <StatusList board={board} />
          <TransitionList board={board} />
        </>
      ),
    },
    {
      id: "constraints",
      label: "Constraints",
      count: Constraints?.length,
      members: ["Constraints", "Admit", "Statements"],
      content: (
        <>
          <ConstraintList board={board} />
          <AdmissionList board={board} />
          <StatementList bind={at("Statements")} />
        </>
      ),
    },
    {
      id: "data",
      label: "Board Data",
      count: fields?.length,
      members: ["Fields", "Search", "Indexes"],
      content: (
        <>
          <Section title="Board Data" description="Fields of the item itself, beside those of its record.">
            <FieldList bind={at("Fields")} scope={{ follow: (from, to) => board.update((old) => followField(old, from, to)) }} />
          </Section>
          <SearchTargets bind={at("Search")} fields={fields} also={["Subject", "Description"]} />
          <IndexList bind={at("Indexes")} fields={fields} also={itemMembers.filter((member) => member !== "Description")} />
        </>
      ),
    },
    {
      id: "access",
      label: "Access",
      count: Access?.length,
      members: ["Access"],
      content: <AccessList bind={at("Access")} actions={itemActions} sources={sources} subject="item" />,
    },
    {
      id: "settings",
      label: "Settings",
      members: ["NumberPrefix", "SelfContained", "Tags", "Relations", "ChildrenBlockClosing", "CycleRoles", "Inactive"],
      content: (
        <>
          <Section title="Items">
            <Columns>
              <TextControl label="Number prefix" placeholder="Such as S-" bind={at("NumberPrefix")} />
              <WordsControl label="Relations" description="The names by which items are linked, such as blocks." bind={at("Relations")} />
            </Columns>
            {Targets.length > 0 && (
              <SwitchControl label="Items without a record" description="An item can have just a subject." bind={at("SelfContained")} />
            )}
            <SwitchControl
              label="Children block closing"
              description="An item stays open while one of its children is."
              bind={at("ChildrenBlockClosing")}
            />
            <SwitchControl label="Tags" description="Items take tags." bind={at("Tags")} />
          </Section>
          <Section title="The board">
            <RolesControl label="Cycles are managed only by" placeholder="Anyone who may update every item" bind={at("CycleRoles")} />
            <SwitchControl
              label="Inactive"
              description="Items stay as they are, and no record is governed or admitted."
              bind={at("Inactive")}
            />
          </Section>
        </>
      ),
    },
  ];
}
