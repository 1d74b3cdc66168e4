import { Button, Select } from "@mantine/core";
import { SquareFunction } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "@/api";
import { paths } from "@/paths";
import { useUrlState } from "@/ui/useUrlState";
import { labelled } from "../editor/controls";
import { Listing } from "../editor/Listing";
import { EnabledSwitch, kindNames, SourceLink } from "./catalog";

export default function FunctionsPage() {
  const list = useRead("project.functions", {});
  const [kind, setKind] = useUrlState("kind", "");
  const data = list.data && { Items: list.data.Items.filter(({ Kind }) => !kind || Kind === kind) };
  const write = (
    <Button variant="default" component={Link} to={`${paths.build.project()}?adding=function`}>
      Write one
    </Button>
  );
  return (
    <Listing
      title="Functions"
      list={{ ...list, data }}
      keyOf={({ Key }) => Key}
      nameOf={({ Key, Name }) => Name || Key}
      pathOf={paths.build.functions}
      toolbar={
        <Select<string>
          aria-label="Kind"
          placeholder="Every kind"
          w={180}
          mr="auto"
          clearable
          data={labelled(kindNames)}
          value={kind || null}
          onChange={(next) => setKind(next ?? "")}
        />
      }
      columns={[
        { title: "Kind", cell: ({ Kind }) => kindNames[Kind] },
        { title: "On", wideOnly: true, cell: ({ Entity, Event }) => Entity || Event },
        { title: "Source", wideOnly: true, cell: (entry) => <SourceLink entry={entry} /> },
        { title: "Enabled", cell: (entry) => <EnabledSwitch entry={entry} /> },
      ]}
      empty={{
        icon: SquareFunction,
        title: kind ? "None of this kind" : "No functions yet",
        text: "What the deployed Go code declares is listed here.",
        action: write,
      }}
    />
  );
}
