import { useFormat } from "@/auth/session";

/** Gives a function that writes "1 record" or "2,500 records". */
export function useCounted() {
  const format = useFormat();
  return (count: number, noun = "record") => `${format.number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
