package functions

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// What one run keeps. Lengths are in characters.
const (
	MaxLogLines     = 200
	MaxLineLength   = 2000
	MaxRunErrors    = 50
	MaxDetailLength = 8000
)

// execution is one run of a function that is not a hook.
type execution struct {
	*Module
	a    *active
	f    *function
	call *op.Call
	// job is nil unless the run is an attempt at one.
	job *jobs.Job
	run *jobwire.Run
	// collection is nil unless the run is that of an action on one.
	collection *collection
	// stream is nil unless the run is an actor's turn.
	stream Stream

	mu sync.Mutex
	// refusals holds the errors of the saves that were refused.
	refusals []jobwire.RunError
	// failure is what the caller may know, and refused is set if the function chose it itself.
	failure *fault.Error
	refused bool
}

func (m *Module) newExecution(a *active, f *function, call *op.Call) *execution {
	e := &execution{Module: m, a: a, f: f, call: call, run: runs.Begin(call, string(f.Kind), f.ID)}
	e.run.BuildID = a.ID
	return e
}

// run calls a published function, waits for its result, and records the run.
func (m *Module) run(a *active, f *function, call *op.Call, input []byte) ([]byte, error) {
	return m.newExecution(a, f, call).runAndRecord(input)
}

func (e *execution) runAndRecord(input []byte) ([]byte, error) {
	output, err := e.execute(nil, input)
	if !errors.Is(err, config.ErrStale) {
		e.record()
	}
	return output, err
}

// record stores the run with the call's receipt or, if it has no key, soon after its answer.
func (e *execution) record() {
	if e.call.Key == nil {
		e.later.Add(e.run)
		return
	}
	e.call.WithReceipt(func(tx *txn.Tx) {
		var rows runs.Rows
		rows.Add(e.run)
		rows.Queue(tx.Batch)
	})
}

// execute fills in the run. It gives config.ErrStale if a deploy came between, and nothing has run.
func (e *execution) execute(stop <-chan struct{}, input []byte) ([]byte, error) {
	if e.job != nil && e.f.Timeout != int64(e.job.Timeout) {
		e.f = new(*e.f)
		e.f.Timeout = int64(e.job.Timeout)
	}
	invocation, began := e.invocation(e.a, e.f, e.call, input, nil), time.Now()
	gateway := invocation.Gateway
	invocation.Stop, invocation.Log = stop, e.note
	invocation.Gateway = func(ctx context.Context, asked link.Call, body []byte) link.Message {
		switch {
		case asked.Method == link.ReportProgress:
			return e.report(ctx, body)
		case asked.Method == link.ReadCollection && e.collection != nil:
			return e.collection.serve(ctx, body)
		case asked.Method == link.ReadStream && e.stream != nil:
			return e.serveStream(ctx, asked.Path, body)
		}
		ctx, cancel := until(ctx, stop)
		defer cancel()
		answer := gateway(ctx, asked, body)
		if answer.Head != nil {
			e.noteRefusal(asked.Path, body, answer.Head)
		}
		return answer
	}
	var answer link.Message
	running, err := e.a.epoch.Start(invocation)
	if errors.Is(err, epoch.ErrRetired) {
		return nil, config.ErrStale
	} else if err == nil {
		answer, err = running.Wait()
	}
	e.run.Milliseconds = float64(time.Since(began).Microseconds()) / 1000
	failure, refused, detail := e.failureOf(e.a, e.f, e.call, answer, err)
	if failure == nil {
		return answer.Body, nil
	}
	e.run.Detail = fmt.Sprintf("%.*s", MaxDetailLength, detail)
	e.fail(failure, refused)
	return nil, failure
}

// until returns a context that also ends when stop, which may be nil, is closed.
func until(parent context.Context, stop <-chan struct{}) (context.Context, context.CancelFunc) {
	if stop == nil {
		return parent, func() {}
	}
	ctx, cancel := context.WithCancel(parent)
	go func() {
		select {
		case <-stop:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

func (e *execution) fail(failure *fault.Error, refused bool) {
	e.failure, e.refused, e.run.FailureCode = failure, refused, failure.Problems[0].Code
	for _, p := range failure.Problems[:min(len(failure.Problems), MaxRunErrors)] {
		kept := jobwire.RunError{Code: p.Code, Message: p.Message, Field: p.Field}
		if i := slices.IndexFunc(e.refusals, func(r jobwire.RunError) bool { return r.Code == p.Code && r.Field == p.Field }); i >= 0 {
			if kept.DefinitionID, kept.FieldID = e.refusals[i].DefinitionID, e.refusals[i].FieldID; kept.DefinitionID == "" {
				kept = jobwire.RunError{Code: p.Code} // The run of the function that it called knows who may read the rest.
			}
		}
		kept.Message, kept.Field = fmt.Sprintf("%.*s", MaxLineLength, kept.Message), fmt.Sprintf("%.*s", MaxLineLength, kept.Field)
		e.run.Errors = append(e.run.Errors, kept)
	}
}

// note keeps the first lines of a run and, since they tell how it ended, its last ones.
func (e *execution) note(level, text string) {
	line := jobwire.LogLine{At: time.Now().UTC(), Level: level, Text: fmt.Sprintf("%.*s", MaxLineLength, e.a.epoch.Mask.Apply(text))}
	if lines := e.run.Log; len(lines) == MaxLogLines {
		lines[MaxLogLines/2] = jobwire.LogLine{At: lines[MaxLogLines/2].At, Level: "WARN", Text: "Lines are left out here."}
		e.run.Log = slices.Delete(lines, MaxLogLines/2+1, MaxLogLines/2+2)
	}
	e.run.Log = append(e.run.Log, line)
}

func (e *execution) report(ctx context.Context, body []byte) link.Message {
	var progress jobwire.Progress
	err := json.Unmarshal(body, &progress)
	if err == nil && e.job != nil {
		progress.Message = fmt.Sprintf("%.*s", MaxLineLength, e.a.epoch.Mask.Apply(progress.Message))
		err = e.queue.Report(ctx, e.job, progress)
	}
	if err != nil {
		return link.Failure(link.Outcome{Detail: "the progress was not stored"})
	}
	return link.Message{}
}

var (
	entityPath   = regexp.MustCompile(`^entity/(\w+)/`)
	functionPath = regexp.MustCompile(`^(commands|actions)/`)
	// refusedField reads "Steps[1].Values.lines[0].qty", of which any part may be missing.
	refusedField = regexp.MustCompile(`^(?:Steps\[(\d+)\]\.?)?(?:(?:Target\.)?Values\.)?(\w*)(?:\[\d+\](\.\w+))?`)
)

// noteRefusal notes which definition and field each error of a refused save is about.
func (e *execution) noteRefusal(path string, body, head []byte) {
	var outcome link.Outcome
	var composite struct{ Steps []struct{ Entity string } }
	if json.Unmarshal(head, &outcome) != nil || outcome.Refusal == nil {
		return
	}
	_ = json.Unmarshal(body, &composite) // Any other body has no steps.
	var refusals []jobwire.RunError
	for _, p := range outcome.Refusal.Problems[:min(len(outcome.Refusal.Problems), MaxRunErrors)] {
		parts, key := refusedField.FindStringSubmatch(p.Field), ""
		if step, err := strconv.Atoi(parts[1]); err == nil && step < len(composite.Steps) {
			key = composite.Steps[step].Entity
		} else if named := entityPath.FindStringSubmatch(path); named != nil {
			key = named[1]
		}
		if known := e.a.names.Entities[key]; known.ID != "" {
			refusals = append(refusals, jobwire.RunError{Code: p.Code, Field: p.Field, DefinitionID: known.ID, FieldID: known.Fields[parts[2]+parts[3]].ID})
		} else if functionPath.MatchString(path) {
			refusals = append(refusals, jobwire.RunError{Code: p.Code, Field: p.Field})
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refusals = append(refusals, e.refusals[:min(len(e.refusals), MaxRunErrors)]...)
}
