package save

import (
	"context"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/guard"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The operations that a save is. They are shared, so that asking about them allocates nothing.
var (
	ofKind = map[entitywire.SaveKind][]string{
		entitywire.SaveCreate:  {entitywire.RecordCreate},
		entitywire.SaveUpdate:  {entitywire.RecordUpdate},
		entitywire.SaveArchive: {entitywire.RecordArchive},
		entitywire.SaveRestore: {entitywire.RecordRestore},
		entitywire.SaveDelete:  {entitywire.RecordDelete},
	}
	ofAssignedCreate = []string{entitywire.RecordCreate, entitywire.RecordAssign}
	// ofPlan holds what the mutations of a plan may be.
	ofPlan = []string{entitywire.RecordCreate, entitywire.RecordAssign, entitywire.RecordUpdate, entitywire.RecordArchive, entitywire.RecordMerge}
)

// operations counts what a record is created with, or a create would be a way round those operations' invariants.
func (m *Mutation) operations() []string {
	operations := ofKind[m.Kind]
	if m.Action == entitywire.Merge {
		operations = append([]string{entitywire.RecordMerge}, operations...)
	}
	if m.Kind == entitywire.SaveCreate && (namesAssignees(m.given) || slices.ContainsFunc(m.past, namesAssignees)) {
		operations = ofAssignedCreate
	}
	if endsArchived(m.Past) {
		operations = slices.Concat(operations, ofKind[entitywire.SaveArchive])
	}
	return operations
}

func endsArchived(past []entitywire.PastVersion) bool {
	for _, version := range slices.Backward(past) {
		if version.Archived != nil {
			return *version.Archived
		}
	}
	return false
}

func namesAssignees(given []model.Given) bool {
	return slices.ContainsFunc(given, func(g model.Given) bool { return g.Field.IsResponsibility() && !g.Value.IsNull() })
}

func (p *Pipeline) noteInvariants(u *unit, d *model.Definition, operations []string) {
	if d.InModule() { // Which they are is known only once the record is read.
		operations = d.Family.Operations()
	}
	if needs := p.reader.Judge.Needs(u.call.Config, d.GuardTarget(), operations...); needs.Guarded {
		u.guarded, u.oneByOne, u.locked = true, u.oneByOne || needs.Reads, append(u.locked, needs.Locked...)
	}
}

// checkInvariants judges a record as it is stored, so that what is offered for it is what is allowed.
// A new one is judged as it would be stored, once it has passed its checks.
func (b *batch) checkInvariants(ctx context.Context, saves []*Save) error {
	if !slices.ContainsFunc(saves, func(s *Save) bool { return s.unit.guarded }) {
		return nil
	}
	cases, byTarget := make([]*guard.Case, len(saves)), map[guard.Target][]*guard.Case{}
	for i, s := range saves {
		row := s.Old
		if row == nil && s.writes() {
			row = s.New
		}
		if row != nil && !s.stopped {
			cases[i] = s.View.Case(s.Call, row, s.operations()...)
			if s.View.InModule() {
				cases[i].Operations = s.Operations
			}
			byTarget[s.View.GuardTarget()] = append(byTarget[s.View.GuardTarget()], cases[i])
		}
	}
	for target, asked := range byTarget {
		if err := b.reader.Judge.Judge(ctx, b.tx, target, asked...); err != nil {
			return err
		}
	}
	for i, s := range saves {
		if cases[i] != nil && cases[i].Denial() != nil {
			s.Stop(cases[i].Denial())
		}
	}
	return nil
}
