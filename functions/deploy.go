package functions

import (
	"context"
	"errors"
	"maps"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

func (m *Module) planDeploy(ctx context.Context, call *op.Call, draft *config.Snapshot, files map[string]string) (plan section.Plan, err error) {
	b := storedBuild{
		Build:  functionwire.Build{ID: uuid.Must(uuid.NewV7()), CreatedAt: call.Now, CreatedBy: call.Caller.ID},
		source: build.Source{Files: maps.Clone(files)},
	}
	delete(b.source.Files, build.SchemaFile) // A workspace keeps a copy only for its editor.
	if b.source.Schema, b.names, err = build.Schema(model.Part.In(draft), b.source.Files); err != nil {
		return plan, err
	}
	names, err := json.Marshal(b.names, json.Deterministic(true))
	if err != nil {
		return plan, err
	}
	b.digest = b.source.Digest(string(names))
	if current := part.In(draft); current != nil && current.digest == b.digest && current.epoch != nil {
		return section.Plan{Draft: draft}, nil
	}
	return m.planActivation(ctx, call, draft, b)
}

// planActivation gets the build's program running and verified beside the active one, so that
// committing is only a switch.
func (m *Module) planActivation(ctx context.Context, call *op.Call, draft *config.Snapshot, b storedBuild) (plan section.Plan, err error) {
	artifact := m.newArtifactPath()
	stored, err := fetchArtifact(ctx, m.pool, b.ID, artifact)
	if err == nil && !stored {
		err = m.builder.Build(ctx, b.source, artifact)
	}
	if err != nil {
		_ = os.Remove(artifact)
		return plan, err
	}
	candidate := m.supervisor.New(artifact)
	next, err := verify(candidate, &b)
	if err != nil {
		candidate.Retire()
		return plan, err
	}

	offered := false
	return section.Plan{
		Draft: part.With(draft, next), Preview: entitywire.Preview{Changes: []string{"deploy code"}},
		Prepare: func(ctx context.Context) error { return storeArtifact(ctx, m.pool, b.ID, artifact) },
		Commit: func(_ context.Context, tx *txn.Tx) error {
			if !offered {
				_, taken := m.warm.LoadOrStore(b.ID, next)
				offered = !taken
			}
			b.queueActivation(tx.Batch)
			return call.Audit(tx, "build.Activate", b.ID.String(), next.Build)
		},
		Close: func() {
			if !offered || m.warm.CompareAndDelete(b.ID, next) { // No snapshot took it.
				candidate.Retire()
			}
		},
	}, nil
}

// verify starts the candidate, and checks what it declares.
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
	next, err := newActive(*b)
	next.epoch = candidate
	return next, err
}
