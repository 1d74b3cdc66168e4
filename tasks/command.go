package tasks

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// command is one request on its way. Those that wait at the same moment share a batch, as saves of records do.
type command struct {
	*actor
	key *journal.Key
	// rule is nil for a create.
	rule *rule
	// The task is the one with this id, the next of this queue, the one imported under this source, or else new.
	id     uuid.UUID
	next   *queue
	source *taskwire.SourceRequest
	// rowVersion is nil if any will do.
	rowVersion *string
	// context is a record that the task is to be about, which stays as it is until the commit.
	context *heldContext
	// draws is set if it needs a number, and quiet if it starts no triggers.
	draws, quiet bool
	// line, if set, keeps it with the commands that save the same forms.
	line string
	// refusal, if set, is the outcome unless it is a replay.
	refusal *fault.Error
	// apply finishes the decision by what the request says. It runs more than once.
	apply     guard
	abandoned func() error

	// One of these holds the outcome of a batch.
	apart  bool
	err    error
	result result
}

// result is what a command leaves, and the journal keeps.
type result struct {
	Task        *task
	PartVersion int64 `json:",omitzero"`
	// Current is the task as it is now, by which the caller's access is judged.
	Current *task `json:"-"`
	Wrote   bool  `json:"-"`
}

type versioned interface{ Current() string }

func writing(name, method, path, summary string, errors ...*fault.Code) op.Spec {
	return op.Spec{Name: "tasks." + name, Method: method, Path: path, Summary: summary, Access: op.SignedIn, Errors: errors}
}

func reading(name, path, summary string, errors ...*fault.Code) op.Spec {
	return writing(name, http.MethodGet, path, summary, errors...)
}

// commandErrors are those that any command on a task can give.
var commandErrors = []*fault.Code{ErrNoTask, ErrState, ErrBadText, op.ErrRowVersionRequired, op.ErrStaleRowVersion}

// declare makes the operation of a rule. prepare, if given, adds what the batch must know beforehand.
func (m *Module) declare[Req versioned](action taskwire.Action, summary string, apply func(*decision, Req) *fault.Error, prepare func(*command, Req), errors ...*fault.Code) *op.Operation {
	rule, name := ruleOf(action), string(action[0]+'a'-'A')+string(action[1:])
	spec := writing(name, http.MethodPost, taskPath+"/"+action.Path(), summary, slices.Concat(commandErrors, errors)...)
	return op.Batched(spec, func(ctx context.Context, call *op.Call, req Req) (*taskwire.Task, error) {
		c := &command{actor: actorOf(call), rule: rule, id: idInPath(call), rowVersion: new(req.Current())}
		if c.apply = func(d *decision) *fault.Error { return apply(d, req) }; prepare != nil {
			prepare(c, req)
		}
		return m.do(ctx, c)
	})
}

// do runs a caller's command. It answers nil if they cannot see the task afterwards.
func (m *Module) do(ctx context.Context, c *command) (*taskwire.Task, error) {
	if c.key, c.abandoned = c.Key, ctx.Err; !c.apart {
		if err := m.lineOf(c.line).Do(c); err != nil {
			return nil, err
		}
	}
	if c.apart {
		m.runAlone(ctx, c)
	}
	if c.err != nil || !c.sees(c.result.Current) {
		return nil, c.err
	}
	return m.answer(ctx, c), nil
}

func (m *Module) lineOf(name string) *coalesce.Queue[*command] {
	line, known := m.lines.Load(name)
	if !known {
		limits := save.Groups
		limits.Lanes = min(limits.Lanes, m.share)
		line, _ = m.lines.LoadOrStore(name, coalesce.New(limits, func(group []*command) error {
			m.runGroup(context.Background(), group) // No member may cancel what the others wait for.
			return nil
		}))
	}
	return line.(*coalesce.Queue[*command]) //nolint:errcheck // It holds nothing else.
}

// runGroup leaves each command with its outcome, or marked to run apart.
func (m *Module) runGroup(ctx context.Context, group []*command) {
	b := &batch{Module: m, grouped: true}
	for _, c := range group {
		if c.err = c.abandoned(); c.err != nil {
			continue
		} else if c.apart = slices.ContainsFunc(b.commands, c.clashesWith); !c.apart {
			b.commands = append(b.commands, c)
		}
	}
	if b.commands == nil {
		return
	}
	err := b.run(ctx)
	for _, c := range b.commands {
		if err != nil && !c.apart {
			c.err, c.apart = err, !txn.IsShared(err)
		}
	}
}

func (c *command) clashesWith(other *command) bool {
	return c.id != uuid.Nil && c.id == other.id || c.key != nil && other.key != nil && c.key.ID == other.key.ID ||
		c.source != nil && other.source != nil && *c.source == *other.source
}

func (m *Module) runAlone(ctx context.Context, c *command) {
	select {
	case m.alone <- struct{}{}:
		defer func() { <-m.alone }()
	case <-ctx.Done():
		c.err = ctx.Err()
		return
	}
	c.apart, c.err, c.result = false, nil, result{}
	if err := (&batch{Module: m, commands: []*command{c}}).run(ctx); err != nil {
		c.err = err
	}
}

// runAll gives each of some commands an outcome of its own. They have no keys. Its error is one that befell them all.
func (m *Module) runAll(ctx context.Context, commands []*command) error {
	for group := range slices.Chunk(commands, save.Groups.MaxGroup) {
		for _, c := range group {
			c.abandoned = ctx.Err
		}
		m.runGroup(ctx, group)
		for _, c := range group {
			if c.apart {
				m.runAlone(ctx, c)
			}
			if refusal := fault.From(c.err); c.err != nil && (refusal == nil || refusal.Status >= http.StatusInternalServerError) {
				return c.err
			}
		}
	}
	return nil
}

// decide takes a command through every check, on the task that the batch has for it.
func (c *command) decide(t *task, known *facts, number int64) (*decision, *fault.Error) {
	switch {
	case c.rule == nil:
		d := c.actor.decide(taskwire.Create, t, known)
		d.number, d.about = number, c.context
		return d, c.apply(d)
	case t == nil && c.next != nil:
		return nil, ErrQueueEmpty.New()
	case !c.sees(t):
		return nil, ErrNoTask.New()
	}
	d := c.actor.decide(c.rule.action, t, known)
	problem := c.rule.authorise(d)
	if problem == nil && c.rowVersion != nil {
		problem = op.CheckRowVersion(*c.rowVersion, pg.Version(t.Version))
	}
	if d.number, d.about, d.drawn = number, c.context, c.next != nil; problem == nil {
		problem = c.rule.admit(d)
	}
	if problem != nil {
		return nil, problem
	} else if c.rule.to != "" {
		d.new.enter(c.rule.to, d.at)
	}
	return d, c.apply(d)
}
