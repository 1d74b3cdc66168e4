package boards

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The keys of the fields that every board has.
const (
	statusKey      = "Status"
	subjectKey     = "Subject"
	descriptionKey = "Description"
	dueKey         = "DueAt"
	parentKey      = "Parent"
	cycleKey       = "Cycle"
	runKey         = "Run"
	enteredKey     = "EnteredAt"
	closedKey      = "ClosedAt"
)

// responsibleStatement holds for those who answer for an item in its present status.
const responsibleStatement = "responsible"

// always is the condition of an admission that has none.
const always = "true"

// declare turns a board into its definition. What the host adds comes after what the author wrote,
// so that a mistake has the same place in both.
func declare(b boardwire.Board) (entitywire.Definition, *fault.Error) {
	if problem := normalise(&b); problem != nil {
		return entitywire.Definition{}, problem
	}
	d := entitywire.Definition{
		ID: b.ID, RowVersion: b.RowVersion, Key: family.Key(b.Key), DisplayName: b.DisplayName, NumberPrefix: b.NumberPrefix, Tags: b.Tags, Access: b.Access,
		DisplayField: subjectKey, Parent: parentKey, ManualOrder: true, Module: &entitywire.Module{},
		Fields: slices.Concat(b.Fields, ownFields(&b)), Search: slices.Concat(b.Search, ownSearch(&b.Process)), Statements: slices.Concat(b.Statements, ownStatements(&b.Process)),
		Indexes: append(slices.Clone(b.Indexes), entitywire.Index{Fields: []string{statusKey, "Rank"}}),
	}
	// The definition holds the conditions, where they follow renames.
	for i := range b.Constraints {
		c := &b.Constraints[i]
		d.Module.Conditions = append(d.Module.Conditions, entitywire.Condition{
			Member: fmt.Sprintf("Constraints[%d].Check", i), Check: c.Check, Target: c.Target, Lasting: c.On == boardwire.Invariant,
		})
		c.Check, c.Target = "", ""
	}
	for i := range b.Admit {
		a := &b.Admit[i]
		d.Module.Conditions = append(d.Module.Conditions, entitywire.Condition{Member: fmt.Sprintf("Admit[%d].When", i), Check: cmp.Or(a.When, always), Target: a.Target})
		a.When, a.Target = "", ""
	}
	for i, t := range b.Transitions {
		for _, role := range t.Roles {
			d.Module.Roles = append(d.Module.Roles, [2]string{fmt.Sprintf("Transitions[%d].Roles", i), role})
		}
	}
	for _, role := range b.CycleRoles {
		d.Module.Roles = append(d.Module.Roles, [2]string{"CycleRoles", role})
	}
	d.Module.Settings, _ = json.Marshal(b.Process) // It was read from JSON.
	return d, nil
}

func ownFields(b *boardwire.Board) []entitywire.Field {
	options := make([]entitywire.Option, len(b.Statuses))
	for i, s := range b.Statuses {
		options[i] = entitywire.Option{Key: s.Key, DisplayName: s.DisplayName}
	}
	fields := []entitywire.Field{
		{Key: statusKey, Type: entitywire.Select, Options: options, Required: true, ReadOnly: true},
		{Key: subjectKey, Type: entitywire.String, MaxLength: MaxSubjectLength},
		{Key: descriptionKey, Type: entitywire.Text},
		{Key: dueKey, Type: entitywire.DateTime},
		{Key: parentKey, Type: entitywire.Reference, Target: family.Key(b.Key)},
		{Key: cycleKey, Type: entitywire.String, ReadOnly: true},
		{Key: runKey, Type: entitywire.Integer, Required: true, ReadOnly: true},
		{Key: enteredKey, Type: entitywire.DateTime, Required: true, ReadOnly: true},
		{Key: closedKey, Type: entitywire.DateTime, ReadOnly: true},
	}
	for i := range fields {
		fields[i].ID = "0" + strings.ToLower(fields[i].Key)
	}
	for _, target := range b.Targets {
		fields = append(fields, entitywire.Field{Key: field.AnchorPrefix, Type: entitywire.Reference, Target: target, ReadOnly: true})
	}
	return fields
}

// ownSearch leaves out what a board of records seldom has, since each move pays for each index.
func ownSearch(p *boardwire.Process) []string {
	if p.SelfContained {
		return []string{subjectKey, descriptionKey}
	}
	return nil
}

func ownStatements(p *boardwire.Process) []entitywire.NamedStatement {
	var ways []string
	for _, s := range p.Statuses {
		if s.Responsibility != "" {
			ways = append(ways, fmt.Sprintf("item.Status == '%s' && responsible(item.%s)", s.Key, s.Responsibility))
		}
	}
	if ways == nil {
		return nil
	}
	return []entitywire.NamedStatement{{Key: responsibleStatement, Check: strings.Join(ways, " || ")}}
}

// describe undoes declare.
func describe(d entitywire.Definition) boardwire.Board {
	b := boardwire.Board{
		ID: d.ID, RowVersion: d.RowVersion, Key: family.NameOf(d.Key), DisplayName: d.DisplayName, NumberPrefix: d.NumberPrefix, Tags: d.Tags, Access: d.Access,
	}
	_ = json.Unmarshal(d.Module.Settings, &b.Process) // declare wrote it.
	b.Indexes, b.Search = d.Indexes[:len(d.Indexes)-1], d.Search[:len(d.Search)-len(ownSearch(&b.Process))]
	b.Statements = d.Statements[:len(d.Statements)-len(ownStatements(&b.Process))]
	for _, f := range d.Fields {
		if strings.HasPrefix(f.Key, field.AnchorPrefix) {
			b.Targets = append(b.Targets, f.Target)
		} else if !field.IsModuleKey(f.Key) {
			b.Fields = append(b.Fields, f)
		}
	}
	for i, c := range d.Module.Conditions {
		if at := i - len(b.Constraints); at < 0 {
			b.Constraints[i].Check, b.Constraints[i].Target = c.Check, c.Target
		} else if b.Admit[at].Target = c.Target; c.Check != always {
			b.Admit[at].When = c.Check
		}
	}
	return b
}
