package functions

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// ErrDisabled reports a function that is switched off.
var ErrDisabled = fault.Conflict("functions.disabled", "The function is disabled.")

// settingsPart holds what is set for single functions, by their ids. It outlasts builds.
var settingsPart = config.NewPart[map[string]functionwire.Setting]("settings of functions")

func (m *Module) newSettings() *section.List[functionwire.Setting] {
	return &section.List[functionwire.Setting]{
		Kind: "function", Plural: "functions", Managers: op.Configurators, Part: settingsPart, Errors: []*fault.Code{ErrNoFunction},
		Key: func(s *functionwire.Setting) *string { return &s.ID },
		Check: func(_ *op.Call, draft *config.Snapshot, s *functionwire.Setting) *fault.Error {
			if a := part.In(draft); a == nil || a.byID[s.ID] == nil {
				return ErrNoFunction.Msgf("The active build has no function with the id %s.", fault.Quote(s.ID)).At("Id")
			} else if a.byID[s.ID].Kind == functionwire.Invariant {
				return ErrNoFunction.Msgf("%s is an invariant. Enable it in invariants.yaml, or at admin/invariants/%[1]s.", s.ID).At("Id")
			}
			return nil
		},
		Changed: m.reconfigured,
	}
}

// reconfigured belongs in each change of which functions are active and enabled.
func (m *Module) reconfigured(_ *op.Call, tx *txn.Tx, draft *config.Snapshot) {
	m.events.Subscribe(tx, draft)
	tx.Finally("schedules", func() error { return m.placeSchedules(tx, draft) }) // Only the last draft of an apply is whole.
}

func (f *function) isEnabled(snapshot *config.Snapshot) bool {
	if f.Kind == functionwire.Invariant {
		return invariantsPart.In(snapshot)[f.ID].IsEnabled()
	}
	if setting, isSet := settingsPart.In(snapshot)[f.ID]; isSet {
		return setting.Enabled
	}
	return !f.DisabledByDefault
}

func catalogOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "project.functions", Method: http.MethodGet, Path: "admin/project/functions", Access: op.Configurators,
		Summary: "List the active build's functions, and whether each is enabled",
	}, func(_ context.Context, call *op.Call, _ wire.None) (wire.Page[functionwire.CatalogEntry], error) {
		return wire.Page[functionwire.CatalogEntry]{Items: catalog(call.Config)}, nil
	})
}

// catalog lists the active build's functions by key, with their defaults filled in.
func catalog(snapshot *config.Snapshot) (entries []functionwire.CatalogEntry) {
	if a := part.In(snapshot); a != nil {
		for _, f := range op.PageByKey(a.byKey).Items {
			entries = append(entries, functionwire.CatalogEntry{Function: f.Function, Enabled: f.isEnabled(snapshot)})
		}
	}
	return entries
}
