package boards_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

func TestCycles(t *testing.T) {
	ws, d := newDesk(t, flow+`
CycleRoles: [lead]
Constraints: [{Code: tooLarge, On: Invariant, Check: item.Cycle != 's2' || (item.points ?? 0) < 5}]`)
	lead, cycles := ws.User("lee", "lead"), d.path("/cycles")
	version := func(key string, more ...Values) Values {
		return with(Values{"RowVersion": Data[boardwire.Cycle](d.Get(cycles + "/" + key)).RowVersion}, more)
	}
	in := func(key string) string {
		return names(d.query(Values{"Filter": "item.Cycle == params.key", "Params": Values{"key": key}, "Sort": []string{"Number"}}))
	}
	d.Post(cycles, Values{"Key": "s1"}).Fails(403, "security.forbidden")
	Equal(t, []bool{false, true}, []bool{Data[boardwire.Overview](d.Get(d.path(""))).CanManageCycles, Data[boardwire.Overview](lead.Get(d.path(""))).CanManageCycles})
	for _, key := range []string{"s1", "s2", "s3"} {
		lead.Post(cycles, Values{"Key": key}).OK()
	}
	lead.Post(cycles, Values{"Key": "s1"}).Fails(409, "boards.cycle.duplicate")
	lead.Do(http.MethodPut, cycles+"/s1", version("s1", Values{"StartsAt": "2030-01-02T00:00:00Z", "EndsAt": "2030-01-01T00:00:00Z"})).Fails(422, "boards.cycle.invalid@EndsAt")
	lead.Do(http.MethodPut, cycles+"/s1", version("s1", Values{"Goal": "Ship it"})).OK()
	lead.Post(cycles+"/s1/start", version("s1")).OK()
	lead.Post(cycles+"/s2/start", version("s2")).Fails(409, "boards.cycle.anotherIsActive")

	first := Values{"Cycle": "s1"}
	d.tryAdd(d.Create("ticket", nil), Values{"Cycle": "none"}).Fails(404, "boards.cycle.notFound@Cycle")
	d.item(d.do(d.fresh("small"), "cycle", first))
	large, done := d.fresh("large", first, Values{"Values": Values{"points": 8}}), d.move(d.fresh("done", first), "done")
	lead.Post(cycles+"/s1/close", version("s1")).Fails(409, "boards.cycle.hasItems")

	next := Values{"To": "s2", "Close": true}
	tried := Data[boardwire.Rollover](lead.Post(cycles+"/s1/rollover", version("s1", next, Values{"DryRun": true})))
	Equal(t, []any{int64(2), 1, large.Number}, []any{tried.Items, len(tried.Errors), tried.Errors[0].Metadata["Number"]})
	lead.Post(cycles+"/s1/rollover", version("s1", next)).Fails(422, "tooLarge")
	d.edit(large, Values{"Values": Values{"points": 2}}).OK()
	tried = Data[boardwire.Rollover](lead.Post(cycles+"/s1/rollover", version("s1", next, Values{"DryRun": true})))
	Equal(t, []any{0, boardwire.CycleActive, "small large done"}, []any{len(tried.Errors), tried.Cycle.State, in("s1")})

	request := version("s1", next)
	for range 2 {
		rolled := Data[boardwire.Rollover](lead.Key("k").Post(cycles+"/s1/rollover", request))
		Equal(t, []any{int64(2), boardwire.CycleClosed, "Ship it"}, []any{rolled.Items, rolled.Cycle.State, rolled.Cycle.Goal})
	}
	Equal(t, []string{"done", "small large"}, []string{in("s1"), in("s2")})
	d.do(d.get(large), "cycle", first).Fails(409, "boards.cycle.wrongState@Cycle")
	Equal(t, true, d.move(done, "new").Cycle == nil)

	lead.Do(http.MethodDelete, cycles+"/s2", version("s2")).Fails(409, "boards.cycle.hasItems")
	lead.Post(cycles+"/s3/close", version("s3")).OK()
	Equal(t, 2, len(Data[wire.Page[boardwire.Cycle]](d.Get(cycles+"?State=Closed")).Items))
	Equal(t, []int{7, 2}, []int{len(d.Feed("", "Types=cycle").Items), len(d.Feed("", "Types=cycle.Close&Context=board:flow").Items)})
}
