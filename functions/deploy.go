package functions

import (
	"context"
	"errors"
	"os"
	"strings"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/build/vet"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// candidate is a build whose program runs, verified, beside the active one. Unless a snapshot
// takes it, its epoch must be retired.
type candidate struct {
	*active
	stored   storedBuild
	artifact string
}

// newBuild joins files, as ownFiles gives them, with the schema of a configuration.
func newBuild(call *op.Call, snapshot *config.Snapshot, files map[string]string) (b storedBuild, err error) {
	b.Build = functionwire.Build{ID: uuid.Must(uuid.NewV7()), CreatedAt: call.Now, CreatedBy: call.Caller.ID}
	b.source.Files = withoutTests(files)
	if b.source.Schema, b.names, err = build.Schema(model.Part.In(snapshot), b.source.Files); err != nil {
		return b, err
	}
	names, err := json.Marshal(b.names, json.Deterministic(true))
	b.digest = b.source.Digest(string(names))
	return b, err
}

// planDeploy builds the request's files, unless they would give the active program again.
func (m *Module) planDeploy(ctx context.Context, request section.Request) (plan section.Plan, err error) {
	files, err := ownFiles(request.Files)
	if err != nil {
		return plan, err
	}
	b, err := newBuild(request.Call, request.Draft, files)
	if err != nil {
		return plan, err
	}
	if current := part.In(request.Draft); current != nil && current.digest == b.digest && current.problem() == nil {
		warn(request.Call, current.Diagnostics)
		return section.Plan{Draft: request.Draft}, nil
	}
	c, err := m.compile(ctx, &b)
	if b.Failed && !request.Preview {
		if lost := storeFailure(ctx, m.pool, b); lost != nil {
			m.log.Warn("a failed build is missing from the history", "error", lost)
		}
	}
	if err != nil {
		return plan, err
	}
	if plan, err = m.planActivation(ctx, request.Call, request.Draft, c); err == nil {
		plan.Notes = warn(request.Call, b.Diagnostics)
	}
	return plan, err
}

// planApply is planDeploy for an apply, which is all or nothing: new files become a revision only with the switch.
func (m *Module) planApply(ctx context.Context, request section.Request) (section.Plan, error) {
	plan, err := m.planDeploy(ctx, request)
	current, activate := part.In(request.Draft), plan.Commit
	if activate != nil && (current == nil || current.filesDigest != part.In(plan.Draft).filesDigest) {
		files, _ := ownFiles(request.Files) // They have been built.
		plan.Commit = func(ctx context.Context, tx *txn.Tx) error {
			if err := addRevision(ctx, tx.DB(), request.Call, files); err != nil {
				return err
			}
			return activate(ctx, tx)
		}
	}
	return plan, err
}

// warn adds a build's warnings to the answer, and returns them as lines of a plan.
func warn(call *op.Call, warnings []functionwire.Diagnostic) (lines []string) {
	for _, d := range warnings {
		problem := build.Problem(d)
		call.Warn(problem)
		lines = append(lines, "warning: "+problem.Error())
	}
	return lines
}

// compile makes a candidate of new source, and notes in b all that it found. If the source is to
// blame for the error, b.Failed is set.
func (m *Module) compile(ctx context.Context, b *storedBuild) (*candidate, error) {
	var problems fault.List
	var c *candidate
	artifact := m.newArtifactPath()
	err := m.builder.Build(ctx, b.source, artifact)
	if err == nil {
		errs, warnings := vet.Check(build.Module, b.source.Files)
		problems.Add(errs)
		b.Diagnostics = build.Diagnostics(functionwire.Warning, warnings)
		if c, err = m.launch(artifact, *b); err == nil {
			problems.Add(c.mistakes)
		}
	}
	if err != nil {
		_ = os.Remove(artifact)
		if !errors.Is(err, build.ErrFailed) {
			return nil, err
		}
		problems.Add(fault.From(err))
	}
	if b.Failed = problems.Fault() != nil; !b.Failed {
		return c, nil
	}
	if c != nil {
		c.epoch.Retire()
	}
	b.Diagnostics = append(build.Diagnostics(functionwire.Error, problems.Fault()), b.Diagnostics...)
	return nil, problems.Err()
}

// launch starts a build's program, which takes over the file.
func (m *Module) launch(artifact string, b storedBuild) (*candidate, error) {
	program := m.supervisor.New(artifact)
	next, err := verify(program, &b)
	if err != nil {
		program.Retire()
		return nil, err
	}
	return &candidate{active: next, stored: b, artifact: artifact}, nil
}

// planActivation plans the switch to a candidate.
func (m *Module) planActivation(ctx context.Context, call *op.Call, draft *config.Snapshot, c *candidate) (section.Plan, error) {
	b, next, offered := c.stored, c.active, false
	review := m.Review(call, part.With(draft, next))
	if err := review(ctx, m.pool); err != nil {
		c.epoch.Retire()
		return section.Plan{}, err
	}
	return section.Plan{
		Draft: part.With(draft, next), Changes: []string{"deploy code"},
		Prepare: func(ctx context.Context) error { return storeArtifact(ctx, m.pool, b.ID, c.artifact) },
		Commit: func(ctx context.Context, tx *txn.Tx) error {
			if err := review(ctx, tx.DB()); err != nil {
				return err
			}
			if !offered {
				_, taken := m.warm.LoadOrStore(b.ID, next)
				offered = !taken
			}
			b.queueActivation(tx.Batch)
			m.reconfigured(call, tx, part.With(draft, next))
			return call.Audit(tx, "build.Activate", b.ID.String(), next.Build)
		},
		Close: func() {
			if !offered || m.warm.CompareAndDelete(b.ID, next) { // No snapshot took it.
				c.epoch.Retire()
			}
		},
	}, nil
}

// verify starts the candidate, and reads what it declares.
func verify(candidate *epoch.Epoch, b *storedBuild) (*active, error) {
	manifest, err := candidate.Manifest()
	if failed, ok := errors.AsType[*epoch.StartError](err); ok {
		return nil, build.DiagnoseStart(failed.Reason, failed.Output)
	} else if err != nil {
		return nil, err
	}
	var problems fault.List
	b.Functions = nil
	for i, f := range manifest.Functions {
		f.File = strings.TrimPrefix(f.File, build.Module+"/")
		if b.Functions = append(b.Functions, f); manifest.Faults[i] != "" {
			problems.Add(atDeclaration(f, manifest.Faults[i]))
		}
	}
	if problems.Err() != nil {
		return nil, problems.Err()
	}
	next := newActive(*b)
	next.epoch = candidate
	return next, nil
}
