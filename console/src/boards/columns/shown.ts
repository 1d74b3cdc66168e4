import { useMemo } from "react";
import { useUrlState } from "@/ui/useUrlState";
import { useBoard } from "../board";
import { isPeople } from "../filters/match";

const tooLarge = ["Text", "Markdown", "Json", "Table", "Address", "File", "InverseReference"];
const telling = ["Select", "Integer", "Date"];

/** The fields that cards show: those in the address, or else the people and a few short ones. */
export function useShownDetails() {
  const { details } = useBoard();
  const offered = useMemo(() => details.filter(({ field }) => !tooLarge.includes(field.Type)), [details]);
  const usual = [...offered.filter(({ field }) => telling.includes(field.Type)).slice(0, 3), ...offered.filter(isPeople).slice(0, 2)];
  const [chosen, setShown] = useUrlState(
    "show",
    usual.map(({ path }) => path),
  );
  const shown = useMemo(() => offered.filter(({ path }) => chosen.includes(path)), [offered, chosen]);
  return { offered, shown, setShown };
}
