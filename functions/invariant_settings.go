package functions

import (
	"context"
	"maps"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// The errors of an invariant's setting.
var (
	ErrBadInvariant   = fault.Refused("invariants.setting.invalid", "An invariant's setting lacks Enabled, or has a message that does not fit.")
	ErrInvariantInUse = fault.Conflict("invariants.inUse", "The new code lacks an invariant that is enabled, or does not fit its setting.")
)

// invariantsPart holds the settings of invariants, by their ids. It outlasts builds.
var invariantsPart = config.NewPart[map[string]functionwire.InvariantSetting]("settings of invariants")

// invariantSettings is their section.
type invariantSettings struct {
	*section.List[functionwire.InvariantSetting]
}

func newInvariantSettings(store *config.Store) invariantSettings {
	list := &section.List[functionwire.InvariantSetting]{
		Kind: "invariant", Plural: "invariants", Managers: op.Configurators, Part: invariantsPart,
		Errors: []*fault.Code{ErrNoFunction, ErrBadInvariant, ErrBadArguments},
		Key:    func(s *functionwire.InvariantSetting) *string { return &s.ID },
		Check: func(_ *op.Call, draft *config.Snapshot, s *functionwire.InvariantSetting) *fault.Error {
			return checkInvariantSetting(part.In(draft), *s)
		},
	}
	list.Register(store)
	return invariantSettings{list}
}

// Plan implements section.Section. It also holds the settings that stay against the code that the files bring.
func (s invariantSettings) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	list := *s.List
	list.Check = func(call *op.Call, draft *config.Snapshot, setting *functionwire.InvariantSetting) *fault.Error {
		if setting.Enabled != nil && !*setting.Enabled { // It may be that of an invariant which these files remove.
			return nil
		}
		return s.Check(call, draft, setting)
	}
	plan, err := list.Plan(ctx, request)
	if err != nil {
		return plan, err
	} else if problem := checkEnabledInvariants(plan.Draft); problem != nil {
		return plan, problem
	}
	return plan, nil
}

// checkInvariantSetting takes a nil build too.
func checkInvariantSetting(a *active, s functionwire.InvariantSetting) *fault.Error {
	switch {
	case a == nil || a.byID[s.ID] == nil || a.byID[s.ID].Kind != functionwire.Invariant:
		return ErrNoFunction.Msgf("The code has no invariant with the id %s.", fault.Quote(s.ID)).At("Id")
	case s.Enabled == nil:
		return ErrBadInvariant.Msgf("Enabled must be true or false.").At("Enabled")
	case !*s.Enabled:
		return nil
	}
	f := a.byID[s.ID]
	var problems fault.List
	if _, err := f.fill(s.Parameters); err != nil {
		problems.Add(fault.From(err).Under("Parameters"))
	}
	for _, code := range slices.Sorted(maps.Keys(s.Messages)) {
		if !slices.ContainsFunc(f.Denials, func(d functionwire.Denial) bool { return d.Code == code }) {
			problems.Add(ErrBadInvariant.Msgf("The invariant declares no denial %s.", fault.Quote(code)).At("Messages"))
		} else if err := f.checkMessage(s.Messages[code]); err != nil {
			problems.Add(ErrBadInvariant.Msgf("The message for %s is not valid: %v.", code, err).At("Messages"))
		}
	}
	return problems.Fault()
}

// checkEnabledInvariants belongs before each switch of the build, so that none ends an invariant unnoticed.
func checkEnabledInvariants(draft *config.Snapshot) *fault.Error {
	var problems fault.List
	for _, s := range op.PageByKey(invariantsPart.In(draft)).Items {
		if !s.IsEnabled() {
			continue
		}
		if unfit := checkInvariantSetting(part.In(draft), s); unfit != nil {
			problems.Add(ErrInvariantInUse.Msgf("The invariant %s is enabled, and its setting does not fit this code. %s Disable it first, or apply the code together with a new invariants.yaml.",
				s.ID, unfit.Problems[0].Message).With(guard.InvariantMember, s.ID))
		}
	}
	return problems.Fault()
}
