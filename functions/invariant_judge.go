package functions

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// The limits of judging.
const (
	// judgedAtOnce keeps the cases of a long page from running out of time while they wait for each other's reads.
	judgedAtOnce = 64
	// maxRemembered is how many bytes of answers the cases of one judgement share.
	maxRemembered = 8 << 20
)

// guardsPart holds the enabled invariants, in the order of their declaration. It follows from the build and the settings.
var guardsPart = config.NewPart[map[guard.Target][]*enabled]("enabled invariants")

// enabled is an invariant with its setting.
type enabled struct {
	*function
	parameters []byte
	// messages holds the denials' final texts, by code.
	messages map[string]string
	// unfit, if set, is why the setting cannot be used. Every operation that the invariant guards is then refused.
	unfit *fault.Error
}

func (m *Module) registerJudge() {
	m.forecasts = make(chan struct{}, max(1, m.pool.Config().MaxConns/4))
	m.records.JudgeBy(m)
	config.Register(m.dispatcher.Runner.Config, guardsPart, func(_ context.Context, _ pg.Querier, next *config.Snapshot) (map[guard.Target][]*enabled, error) {
		guards := map[guard.Target][]*enabled{}
		for _, f := range part.In(next).ofKind(functionwire.Invariant) {
			if setting := invariantsPart.In(next)[f.ID]; setting.IsEnabled() {
				target := guard.Target{Category: entitywire.RecordCategory, ID: f.definition}
				guards[target] = append(guards[target], enable(f, setting))
			}
		}
		return guards, nil
	})
}

func enable(f *function, setting functionwire.InvariantSetting) *enabled {
	parameters, err := f.fill(setting.Parameters)
	e := &enabled{function: f, parameters: parameters.values, messages: map[string]string{}}
	var values map[string]jsontext.Value
	if cmp.Or(err, json.Unmarshal(e.parameters, &values)) != nil {
		e.unfit = ErrFailed.Msgf("The parameters of the invariant %s do not fit it.", f.Key)
	}
	for _, denial := range f.Denials {
		e.messages[denial.Code] = placeholder.ReplaceAllStringFunc(cmp.Or(setting.Messages[denial.Code], denial.Message), func(found string) (text string) {
			if value := values[strings.Trim(found, "{}")]; json.Unmarshal(value, &text) != nil {
				return string(value)
			}
			return text
		})
	}
	return e
}

func (e *enabled) guards(operation string) bool { return slices.Contains(e.operations, operation) }

// Needs implements guard.Judge.
func (m *Module) Needs(snapshot *config.Snapshot, target guard.Target, operations ...string) (needs guard.Needs) {
	for _, e := range guardsPart.In(snapshot)[target] {
		if slices.ContainsFunc(operations, e.guards) {
			needs = guard.Needs{Guarded: true, Reads: needs.Reads || len(e.reads)+len(e.readsByID) > 0, Locked: append(needs.Locked, e.reads...)}
		}
	}
	return needs
}

// Judge implements guard.Judge. Every invariant has its say, so that a caller learns of all denials at once.
func (m *Module) Judge(ctx context.Context, tx *txn.Tx, target guard.Target, cases ...*guard.Case) error {
	if len(cases) == 0 {
		return nil
	}
	snapshot := cases[0].Call.Config
	for _, e := range guardsPart.In(snapshot)[target] {
		asked := slices.DeleteFunc(slices.Clone(cases), func(c *guard.Case) bool { return !slices.ContainsFunc(c.Operations, e.guards) })
		if len(asked) == 0 {
			continue
		}
		j := &judgement{Module: m, enabled: e, a: part.In(snapshot), answers: map[string]link.Message{}}
		j.hook = &op.Hook{Mutex: &sync.Mutex{}, Tx: tx, Reads: e.reads, ReadsByID: e.readsByID, Unlocked: tx == nil}
		decide := j.decide
		if tx == nil && len(e.reads)+len(e.readsByID) > 0 {
			decide = j.forecast
		}
		if err := decide(ctx, asked); err != nil {
			return err
		}
	}
	return nil
}

// judgement is one invariant's look at some cases.
type judgement struct {
	*Module
	*enabled
	a    *active
	hook *op.Hook

	// answers holds what has been read, as nothing is written meanwhile and many cases ask the same.
	mu         sync.Mutex
	answers    map[string]link.Message
	remembered int
}

// forecast decides in a transaction of its own, which writes nothing.
func (j *judgement) forecast(ctx context.Context, cases []*guard.Case) error {
	select {
	case j.forecasts <- struct{}{}:
		defer func() { <-j.forecasts }()
	case <-ctx.Done():
		return ctx.Err()
	}
	err := j.dispatcher.Runner.Run(ctx, txn.Options{Snapshot: cases[0].Call.Config}, func(tx *txn.Tx) error {
		j.hook.Tx = tx // Its first read confirms the snapshot.
		return cmp.Or(j.decide(ctx, cases), txn.ErrDiscard)
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil { // The invariant ran out of time in a read, and its cases say so.
		return nil
	}
	return err
}

func (j *judgement) decide(ctx context.Context, cases []*guard.Case) error {
	failure := j.unfit
	for some := range slices.Chunk(cases, judgedAtOnce) {
		if failure != nil {
			for _, c := range some {
				j.fail(c, failure)
			}
			continue
		}
		started, deadline := make([]hookCall, len(some)), time.Now().Add(time.Duration(j.Timeout)*time.Millisecond)
		for i, c := range some {
			started[i] = j.start(c)
		}
		var retired bool
		for i, c := range some {
			answer, err := started[i].wait(j.a)
			if err == nil && len(answer.Head) > 0 && time.Now().After(deadline) { // The host cut a read short, before the function knew of the time.
				err = epoch.ErrTimedOut
			}
			if errors.Is(err, epoch.ErrRetired) {
				retired = true
			} else if failed := j.finish(c, answer, err); err != nil {
				failure = failed // Each further case could cost a time-out or a process.
			}
		}
		if retired {
			return config.ErrStale
		} else if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (j *judgement) guarded(c *guard.Case) []string {
	return slices.DeleteFunc(slices.Clone(c.Operations), func(operation string) bool { return !j.guards(operation) })
}

func (j *judgement) start(c *guard.Case) (call hookCall) {
	input, err := json.Marshal(link.Judgement{Operations: j.guarded(c), Parameters: j.parameters, Resource: c.Describe(j.a.names)})
	if err != nil {
		return hookCall{err: err}
	}
	call.invocation = j.hookInvocation(j.a, j.function, c.Call, input, j.hook)
	gateway, now := call.invocation.Gateway, c.Call.Now.String() // A filter may depend on the time.
	call.invocation.Gateway = func(ctx context.Context, asked link.Call, body []byte) link.Message {
		question := now + asked.Method + asked.Path + " " + string(body)
		j.mu.Lock()
		defer j.mu.Unlock()
		answer, known := j.answers[question]
		if !known {
			answer = gateway(ctx, asked, body)
			if j.remembered += len(question) + len(answer.Body); answer.Head == nil && j.remembered <= maxRemembered {
				j.answers[question] = answer
			}
		}
		return answer
	}
	call.running, call.err = j.a.epoch.Start(call.invocation)
	return call
}

// finish notes the invariant's verdicts. It returns its failure, if it gave none.
func (j *judgement) finish(c *guard.Case, answer link.Message, err error) *fault.Error {
	var codes []string
	operations := j.guarded(c)
	failure, _, _ := j.failureOf(j.a, j.function, c.Call, answer, err)
	if failure == nil && (json.Unmarshal(answer.Body, &codes) != nil || len(codes) != len(operations)) {
		failure = ErrFailed.Msgf("The invariant %s gave verdicts that cannot be read.", j.Key)
	}
	if failure != nil {
		j.fail(c, failure)
		return failure
	}
	for i, code := range codes {
		if code != "" {
			j.deny(c, operations[i], fault.Custom(http.StatusUnprocessableEntity, code, j.messages[code]))
		}
	}
	return nil
}

func (j *judgement) fail(c *guard.Case, failure *fault.Error) {
	for _, operation := range j.guarded(c) {
		j.deny(c, operation, failure.Clone())
	}
}

func (j *judgement) deny(c *guard.Case, operation string, denial *fault.Error) {
	var all fault.List
	all.Add(c.Denials[operation])
	all.Add(denial.With(guard.OperationMember, operation).With(guard.InvariantMember, j.Key))
	if c.Denials == nil {
		c.Denials = map[string]*fault.Error{}
	}
	c.Denials[operation] = all.Fault()
}
