package boards_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

// card is what the checker knows of an item.
type card struct {
	target  uuid.UUID
	status  string
	points  int
	removed bool
}

// breaches plays the change log back, and reports each commit that left a rule broken. It shares no code with the board.
func breaches(t *testing.T, ws *Workspace, limit int) (found []string, cards map[uuid.UUID]*card) {
	t.Helper()
	board, ticket := Data[boardwire.Board](ws.Get("admin/boards/flow")), ws.Definition("ticket")
	rows, _ := ws.DB.Query(t.Context(), `
		SELECT correlation_id, kind, record_id, (detail->$1::text->>1)::integer, (detail->$2::text->>1)::integer, detail->'0status'->>1,
		       (SELECT (value->>1)::uuid FROM json_each(detail) WHERE key <> $2 AND value->>1 ~ '^[0-9a-f-]{36}$')
		FROM purlin.changes WHERE version > 0 AND record_id IS NOT NULL ORDER BY id`, ticket.Fields[2].ID, board.Fields[0].ID)
	amounts, cards := map[uuid.UUID]int{}, map[uuid.UUID]*card{}
	check := func() {
		doing, open := 0, map[uuid.UUID]int{}
		for id, c := range cards {
			if c.removed || c.status == "done" {
				continue
			} else if open[c.target]++; open[c.target] > 1 {
				found = append(found, fmt.Sprint("two open items for ", c.target))
			}
			if c.status == "doing" {
				if doing++; doing > limit || amounts[c.target] < c.points {
					found = append(found, fmt.Sprintf("%v: %d in doing, amount %d, points %d", id, doing, amounts[c.target], c.points))
				}
			}
		}
	}
	var request, last, id uuid.UUID
	var kind string
	var amount, points *int
	var status *string
	var target *uuid.UUID
	_, err := pgx.ForEachRow(rows, []any{&request, &kind, &id, &amount, &points, &status, &target}, func() error {
		if request != last {
			check()
		}
		if last = request; kind == "boardItem.Add" {
			cards[id] = &card{target: *target}
		}
		switch c := cards[id]; {
		case c == nil && amount != nil:
			amounts[id] = *amount
		case c != nil:
			c.status, c.points, c.removed = *cmp.Or(status, &c.status), *cmp.Or(points, &c.points), kind == "boardItem.Remove"
		}
		return nil
	})
	Equal(t, nil, err)
	check()
	return found, cards
}

func TestRacesBreakNoInvariantAndNoLimit(t *testing.T) {
	const limit, workers, steps = 3, 12, 60
	ws, d := newDesk(t, strings.Replace(flow, "{Key: doing}", fmt.Sprintf("{Key: doing, Limit: %d}", limit), 1)+
		"Constraints: [{Code: covered, On: Invariant, Status: doing, Check: record.amount >= item.points}]")
	hosts := []desk{d, d.as(d.At(ws.Another().URL))}
	var records []Record
	for range 6 {
		records = append(records, d.Create("ticket", Values{"amount": 2}))
	}
	outcomes := make([]map[string]int, workers)
	Together(workers, func(worker int) *Answer {
		random, d := rand.New(rand.NewPCG(7, uint64(worker))), hosts[worker%2]
		outcomes[worker] = map[string]int{}
		for range steps {
			record, size := d.Read(records[random.IntN(len(records))]), random.IntN(4)
			placed := Data[wire.Page[boardwire.Placement]](d.Get(record.Path() + "/board-items")).Items
			var a *Answer
			switch choice := random.IntN(20); {
			case len(placed) == 0 || choice < 2:
				a = d.tryAdd(record, Values{"Values": Values{"points": size}})
			case choice < 7:
				a = d.TryUpdate(record, Values{"amount": size})
			case choice < 8:
				other := d.Read(records[random.IntN(len(records))])
				a = d.Post("entity/ticket/instances/bulk-update", Values{"Items": []Values{
					{"Id": record.ID, "RowVersion": record.RowVersion, "Values": Values{"amount": size}}, {"Id": other.ID, "RowVersion": other.RowVersion, "Values": Values{"amount": 0}},
				}})
			case choice < 10:
				a = d.edit(item{placed[0].Item, "flow"}, Values{"Values": Values{"points": size}})
			case choice < 11:
				a = d.tryMove(item{placed[0].Item, "flow"}, "doing", Values{"Record": Values{"Entity": "ticket", "Id": record.ID, "RowVersion": record.RowVersion, "Values": Values{"amount": size}}})
			case choice < 12:
				a = d.do(item{placed[0].Item, "flow"}, "remove", because)
			default:
				a = d.tryMove(item{placed[0].Item, "flow"}, []string{"doing", "doing", "doing", "new", "new", "done"}[random.IntN(6)])
			}
			if a.Status >= 500 || a.Status == 400 {
				t.Errorf("%d %s", a.Status, a.Body)
			}
			outcomes[worker][strings.Join(a.Problems(), " ")]++
		}
		return nil
	})
	found, cards := breaches(t, ws, limit)
	Equal(t, nil, found)
	counts := map[string]int64{}
	for _, c := range cards {
		if !c.removed {
			counts[c.status]++
		}
	}
	Equal(t, []int64{counts["new"], counts["doing"], counts["done"]}, d.counts(""))
	for _, outcome := range []string{"", "covered", "boards.item.alreadyOpen@Target"} {
		Equal(t, true, slices.ContainsFunc(outcomes, func(seen map[string]int) bool { return seen[outcome] > 0 }))
	}
	tooStrict, _ := breaches(t, ws, 0)
	Equal(t, true, len(tooStrict) > 0) // The checker can fail.
}

func TestALimitHoldsAgainstManyAtOnce(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "{Key: doing}", "{Key: doing, Limit: 5}", 1))
	hosts := []desk{d, d.as(d.At(ws.Another().URL))}
	var items []item
	for range 40 {
		items = append(items, d.fresh("a"))
	}
	Equal(t, map[int]int{200: 5, 422: 35}, Statuses(Together(len(items), func(n int) *Answer { return hosts[n%2].tryMove(items[n], "doing") })))
	Equal(t, []int64{35, 5, 0}, d.counts(""))
}
