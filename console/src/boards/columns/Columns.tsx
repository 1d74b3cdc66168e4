import { DndContext, DragOverlay } from "@dnd-kit/core";
import { VisuallyHidden } from "@mantine/core";
import { statusOf, useBoard } from "../board";
import type { Match } from "../filters/match";
import { CarriedCard } from "./Card";
import { Column, type FirstPage } from "./Column";
import classes from "./Columns.module.css";
import { useShownDetails } from "./shown";
import { useDrag } from "./useDrag";

export function Columns({ columns, match, onAdd }: { columns: FirstPage[]; match: Match; onAdd: (status: string) => void }) {
  const board = useBoard();
  const { shown } = useShownDetails();
  const { drag, ways, announcement, loaded, context } = useDrag();
  return (
    <DndContext {...context}>
      <div className={classes.columns} data-dragging={drag ? "" : undefined}>
        {columns.map((first) => (
          <Column
            key={first.Status}
            status={statusOf(board, first.Status)}
            first={first}
            match={match}
            shown={shown}
            way={ways?.[first.Status]}
            gap={drag?.spot?.status === first.Status ? drag.spot.gap : undefined}
            followGap={drag?.byKeyboard}
            loaded={loaded}
            onAdd={onAdd}
          />
        ))}
      </div>
      <DragOverlay dropAnimation={null} style={{ cursor: "grabbing" }}>
        {drag && !drag.byKeyboard && <CarriedCard item={drag.item} shown={shown} />}
      </DragOverlay>
      <VisuallyHidden aria-live="assertive" aria-atomic data-announcement>
        {announcement}
      </VisuallyHidden>
    </DndContext>
  );
}
