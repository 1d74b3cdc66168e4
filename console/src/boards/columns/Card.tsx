import { useDraggable } from "@dnd-kit/core";
import { CalendarClock, Ellipsis, IterationCw } from "lucide-react";
import { memo, type ReactNode, useEffect, useRef, useState } from "react";
import { Link, useLocation } from "react-router";
import type { Assignment } from "@/api";
import { FieldValue, isEmpty } from "@/fields";
import { labelOf } from "@/format/labels";
import { paths } from "@/paths";
import { PrincipalName, UserName } from "@/people/PrincipalName";
import { Due } from "@/work/Due";
import { type BoardItem, cycleOf, type Detail, titleOf, useBoard } from "../board";
import { isPeople } from "../filters/match";
import { MoveMenu } from "../moving/MoveMenu";
import classes from "./Card.module.css";

interface CardProps {
  item: BoardItem;
  shown: Detail[];
}

const valueOf = (item: BoardItem, { of, field }: Detail) => (of === "item" ? item : item.Target)?.Values?.[field.Key];

/** A card on the board. Its link is also what the keyboard picks up. */
export const Card = memo(function Card({ item, shown, settling }: CardProps & { settling: boolean }) {
  const { Key, mayMove } = useBoard();
  const { search } = useLocation();
  const movable = mayMove && !settling;
  const { setNodeRef, setActivatorNodeRef, listeners, attributes, isDragging } = useDraggable({
    id: item.Id,
    data: { item },
    disabled: !movable,
  });
  const menu = mayMove && <CardMenu item={item} disabled={settling} />;
  return (
    <div ref={setNodeRef} className={classes.card} data-lifted={isDragging || undefined} {...listeners}>
      <Face item={item} shown={shown} menu={menu}>
        <Link
          ref={setActivatorNodeRef}
          to={{ pathname: paths.item(Key, item.Id), search }}
          draggable={false}
          className={classes.title}
          aria-describedby={movable ? attributes["aria-describedby"] : undefined}
        >
          {titleOf(item)}
        </Link>
      </Face>
    </div>
  );
});

/** A plain button until it is pressed, since a menu for each card would slow the scrolling. */
function CardMenu({ item, disabled }: { item: BoardItem; disabled: boolean }) {
  const [state, setState] = useState<"unused" | "open" | "closed">("unused");
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (state === "closed") button.current?.focus();
  }, [state]);
  const look = { type: "button", className: classes.menu, "aria-label": `Move ${item.Number} to`, children: <Ellipsis /> } as const;
  if (state !== "open") return <button {...look} ref={button} aria-haspopup="menu" disabled={disabled} onClick={() => setState("open")} />;
  return (
    <MoveMenu item={item} keepFocus opened onClose={() => setState("closed")}>
      <button {...look} />
    </MoveMenu>
  );
}

/** The copy that follows the pointer. */
export function CarriedCard({ item, shown }: CardProps) {
  return (
    <div className={classes.card} data-carried inert>
      <Face item={item} shown={shown}>
        <span className={classes.title}>{titleOf(item)}</span>
      </Face>
    </div>
  );
}

function Face({ item, shown, menu, children }: CardProps & { menu?: ReactNode; children: ReactNode }) {
  const board = useBoard();
  const filled = shown.filter((detail) => !isEmpty(valueOf(item, detail)));
  const people = filled.filter(isPeople).flatMap((detail) => {
    const value = valueOf(item, detail) as string | Assignment[];
    return typeof value === "string" ? [{ UserId: value }] : value;
  });
  const users = [...new Set(people.flatMap(({ UserId }) => UserId ?? []))];
  return (
    <>
      <div className={classes.top}>
        <span>{[item.Number, item.Target?.Number].filter(Boolean).join(" · ")}</span>
        {users.slice(0, 3).map((id) => (
          <UserName key={id} id={id} avatarOnly />
        ))}
        {users.length > 3 && `+${users.length - 3}`}
        {menu}
      </div>
      {children}
      <div className={classes.chips}>
        {item.DueAt && (
          <span title="Due">
            <CalendarClock size={12} />
            <Due at={item.DueAt} finished={Boolean(item.ClosedAt)} />
          </span>
        )}
        {item.Cycle && (
          <span title="Cycle">
            <IterationCw size={12} />
            {labelOf(cycleOf(board, item.Cycle))}
          </span>
        )}
        {filled
          .filter((detail) => !isPeople(detail))
          .map((detail) => {
            const { path, field } = detail;
            const value = valueOf(item, detail);
            const option = field.Options?.find(({ Key }) => Key === value);
            return (
              <span key={path} title={labelOf(field)}>
                {!option && <i>{labelOf(field)}</i>}
                {option ? labelOf(option) : <FieldValue field={field} value={value} compact />}
              </span>
            );
          })}
        {[...new Set(people.flatMap((one: Assignment) => one.GroupId ?? []))].map((id) => (
          <span key={id}>
            <PrincipalName kind="groups" id={id} />
          </span>
        ))}
      </div>
    </>
  );
}
