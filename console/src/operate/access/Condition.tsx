import { Mono } from "../parts/Code";

/** The records to which an access statement applies. */
export function Condition({ statement: { Where, Inherit, As } }: { statement: { Where?: string; Inherit?: string; As?: string } }) {
  if (!Where && !Inherit) return "every record";
  return (
    <>
      records{" "}
      {Where && (
        <>
          where <Mono>{Where}</Mono>
        </>
      )}
      {Where && Inherit && " and "}
      {Inherit && (
        <>
          whose <Mono>{Inherit}</Mono> allows {As ?? "the same"}
        </>
      )}
    </>
  );
}
