package tasks_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func TestATakeNextWhoseCommitIsLostTakesOneTask(t *testing.T) {
	t.Parallel()
	const marker = "cut-this-commit"
	cut := NewCutter()
	s := &shop{Workspace: New(t, cut.Between(t))}
	dee := desk{s.User("dee")}
	s.Apply(office).OK()
	bob := s.hire("bob", "crew")
	dee.queued(marker)
	dee.queued("second")

	cut.Arm(marker)
	answer := Later(func() *Answer { return desk{bob.Key("k")}.next("shop", true) })
	s.DB.AwaitWaiters(1) // The host waits on the key's lock, which the lost transaction holds.
	cut.Deliver()
	taken := answer()
	Equal(t, []any{true, marker, "second"}, []any{taken.Replayed(), Data[task](taken).Subject, bob.available()})
}

func TestARetryOfAPartEditRepeatsBothVersions(t *testing.T) {
	s := newShop(t)
	roof, keyed := s.ann.direct("bob", survey()), desk{s.ann.Key("k")}
	first, again := keyed.edit(roof, "Input", "1", Values{"size": 6}).OK(), keyed.edit(roof, "Input", "1", Values{"size": 6})
	Equal(t, []any{true, first.Body, "2"}, []any{again.Replayed(), again.Body, s.ann.part(roof, "Input").RowVersion})
	keyed.edit(roof, "Input", "2", Values{"size": 6}).Fails(409, "security.idempotency.keyReuse")
	keyed.edit(Data[task](first), "Input", "1", Values{"size": 6}).Fails(409, "security.idempotency.keyReuse")
}

func TestAMissingPartKeyAndANullAreDifferentRequests(t *testing.T) {
	s := newShop(t)
	keyed := desk{s.ann.Key("k")}
	keyed.direct("bob", survey(Values{"Input": Values{"code": "a"}}))
	keyed.tryDirect("bob", survey(Values{"Input": Values{"code": "a", "size": nil}})).Fails(409, "security.idempotency.keyReuse")
}

func TestAReturnIsReplayedToAWorkerWhoLostSightOfTheTask(t *testing.T) {
	s := newShop(t)
	s.configure("task-definitions/repair", Values{"Grants": []Values{{"Allow": []string{"View"}, "To": []string{"Dispatcher"}}}})
	a, keyed := s.bob.do(s.bob.do(s.dee.queued("a"), taskwire.Take), taskwire.Block), desk{s.bob.Key("k")}
	keyed.try(a, taskwire.ReturnToQueue, commented).OK()
	again := keyed.try(a, taskwire.ReturnToQueue, commented)
	Equal(t, []any{true, (*task)(nil), 4}, []any{again.Replayed(), Data[*task](again), len(s.dee.history(a))})
}
