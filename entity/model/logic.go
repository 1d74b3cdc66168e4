package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Rule is a checked rule.
type Rule struct {
	Code, Message string
	Check         *expr.Expression
	// Field is nil if the rule names none.
	Field *field.Field
}

// use is what an expression is for, which decides what it may read.
type use uint8

const (
	// forStatement may read anything. Each place that uses the statement has its own limits.
	forStatement use = iota
	// forSave reads the record, old, and what references lead to.
	forSave
	// forAccess reads the record, and what references lead to.
	forAccess
	// forSeries reads the record alone.
	forSeries
	// forComputed reads the record alone, and not the time or the user, so that it never goes stale.
	forComputed
	// forEligible reads target and record.
	forEligible
)

// scope returns what an expression sees. f is the field that it belongs to, or nil.
func (d *Definition) scope(purpose use, f *field.Field) expr.Scope {
	scope := d.own.Scope(nil)
	if scope.JoinText = true; f != nil && f.Owner != nil {
		scope = expr.Scope{Name: "row", Record: d.own.shape(nil, f.Owner), JoinText: true}
	}
	switch purpose {
	case forSave:
		scope.OtherName, scope.Other = "old", scope.Record
	case forEligible:
		scope = expr.Scope{Name: "target", Record: d.Target(f).own.shape(nil, nil), OtherName: cmp.Or(scope.Name, "record"), Other: scope.Record}
	}
	return scope
}

type compileFunc = func(string, expr.Scope) (*expr.Expression, error)

// expression returns nil if it has refused the source.
func (c *compiler) expression(compile compileFunc, member, source string, purpose use, f *field.Field) *expr.Expression {
	e, err := compile(source, c.scope(purpose, f))
	if err != nil {
		c.refuse(member, "%s is not valid: %v.", member, err)
		return nil
	}
	leaves := leavesRecord(e)
	switch {
	case purpose == forComputed && (leaves || e.Volatile):
		c.refuse(member, "A computed field reads only its own record, or it would go stale. Use Changes to copy a value when saving.")
	case purpose == forComputed && f.Owner == nil && slices.ContainsFunc(e.Slots, isRestless):
		c.refuse(member, "Of the host's own values, a computed field reads only Id, CreatedAt and CreatedBy, or it would go stale.")
	case purpose == forAccess && slices.ContainsFunc(e.Links, isTally):
		c.refuse(member, "Access cannot depend on a count that changes with no save of the record.")
	case purpose == forSeries && leaves:
		c.refuse(member, "The condition of a series cannot follow references.")
	case purpose != forStatement && slices.ContainsFunc(e.Links, func(l *expr.Link) bool { return l.Target != nil && l.Many }):
		c.refuse(member, "Only a filter can read an inverse reference. Use a hook with sdk.Reads.")
	default:
		c.FollowsReferences = c.FollowsReferences || leaves && purpose != forAccess || purpose == forEligible
		c.noteRoles(member, e)
		return e
	}
	return nil
}

func (c *compiler) noteRoles(member string, e *expr.Expression) {
	for _, role := range e.Roles {
		c.roles = append(c.roles, [2]string{member, role})
	}
}

func leavesRecord(e *expr.Expression) bool {
	return slices.ContainsFunc(e.Links, func(l *expr.Link) bool { return l.Target != nil })
}

// isRestless reports whether a record's slot may get its value while no logic runs.
func isRestless(slot int) bool {
	return slices.Contains([]int{SlotVersion, SlotNumber, SlotUpdatedAt, SlotUpdatedBy, SlotArchivedAt, SlotRank}, slot)
}

// optional compiles a condition that may be left out.
func (c *compiler) optional(member, source string, purpose use, f *field.Field) *expr.Expression {
	if source == "" {
		return nil
	}
	return c.expression(expr.Compile, member, source, purpose, f)
}

func (c *compiler) logic() {
	for i, s := range c.Declared.Statements {
		path := fmt.Sprintf("Statements[%d].", i)
		if c.key(path+"Key", s.Key); slices.ContainsFunc(c.Declared.Statements[:i], func(o entitywire.NamedStatement) bool { return o.Key == s.Key }) {
			c.refuse(path+"Key", "An earlier statement has this key.")
		}
		var inputs []*field.Field
		for _, input := range cmp.Or(c.expression(expr.Compile, path+"Check", s.Check, forStatement, nil), &expr.Expression{}).Fields {
			f, _ := input.(*field.Field)
			inputs = append(inputs, f)
		}
		c.statementInputs = append(c.statementInputs, inputs)
	}
	var computed []field.Effect
	for _, f := range c.AllFields() {
		path := c.Member(f) + "."
		f.RequiredIf = c.optional(path+"RequiredWhen", f.RequiredWhen, forSave, f)
		f.EditableIf = c.optional(path+"EditableWhen", f.EditableWhen, forSave, f)
		f.EligibleIf = c.optional(path+"Eligible", f.Eligible, forEligible, f)
		if f.Numbering != nil {
			f.Numbering.When = c.optional(path+"Series.When", f.Series.When, forSeries, f)
		}
		if f.Computed != "" {
			computed = append(computed, field.Effect{Field: f, Value: c.valueFor(path+"Computed", f.Computed, forComputed, f), Computed: true})
		}
	}
	changes := c.changes()
	if c.problems.Fault() == nil {
		c.addEffects(changes, c.inOrder(computed))
	}
	c.rules()
}

func (c *compiler) changes() (changes []field.Effect) {
	for i, declared := range c.Declared.Changes {
		path, f := fmt.Sprintf("Changes[%d].", i), c.own.Find(declared.Field)
		if f == nil || f.Type == "" || f.Column == "" || f.Computed != "" || f.Series != nil {
			c.refuse(path+"Field", "A change needs a Field, such as total or lines.price, that holds a value and is not computed or numbered.")
			continue
		}
		changes = append(changes, field.Effect{
			Field: f, Value: c.valueFor(path+"Value", declared.Value, forSave, f), When: c.optional(path+"When", declared.When, forSave, f),
		})
	}
	return changes
}

// reads reports whether an effect needs the value of a field of its own record or row.
func reads(e field.Effect, f *field.Field) bool {
	return e.Field.Owner == f.Owner && (slices.Contains(e.Value.Slots, f.Slot) || e.When != nil && slices.Contains(e.When.Slots, f.Slot))
}

// addEffects puts the computed fields last. One that a change reads, directly or not, also runs
// just before that change, which would otherwise see the value of the save before.
func (c *compiler) addEffects(changes, computed []field.Effect) {
	for _, change := range changes {
		needed := []field.Effect{change}
		for _, input := range slices.Backward(computed) {
			if slices.ContainsFunc(needed, func(e field.Effect) bool { return reads(e, input.Field) }) {
				needed = append(needed, field.Effect{Field: input.Field, Value: input.Value})
			}
		}
		for _, e := range slices.Backward(needed) {
			c.ShapeOf(e.Field).AddEffect(e)
		}
	}
	for _, e := range computed {
		c.ShapeOf(e.Field).AddEffect(e)
	}
}

func (c *compiler) valueFor(member, source string, purpose use, f *field.Field) *expr.Expression {
	e := c.expression(expr.CompileValue, member, source, purpose, f)
	if e != nil && !f.Accepts(e.Kind()) {
		c.refuse(member, "%s gives %s, which the %s field %s cannot hold.", member, e.Kind(), f.Type, f.Key)
	}
	return e
}

// inOrder puts each computed field after those that it reads.
func (c *compiler) inOrder(waiting []field.Effect) (ordered []field.Effect) {
	for len(waiting) > 0 {
		ready := slices.IndexFunc(waiting, func(e field.Effect) bool {
			return !slices.ContainsFunc(waiting, func(other field.Effect) bool { return reads(e, other.Field) })
		})
		if ready < 0 {
			c.refuse(c.Member(waiting[0].Field)+".Computed", "The computed field %s depends on itself, or on a field that does.", waiting[0].Field.Key)
			return nil
		}
		ordered = append(ordered, waiting[ready])
		waiting = slices.Delete(waiting, ready, ready+1)
	}
	return ordered
}

func (c *compiler) rules() {
	for i, rule := range c.Declared.Rules {
		path := fmt.Sprintf("Rules[%d].", i)
		if !CodePattern.MatchString(rule.Code) {
			c.refuse(path+"Code", "A rule needs a Code of letters, digits and dots, as in ticket.negative.")
		}
		c.label(path+"Message", rule.Message, MaxLabelLength)
		c.Rules = append(c.Rules, Rule{
			Code: rule.Code, Message: cmp.Or(rule.Message, "The rule "+rule.Code+" does not hold."),
			Check: c.expression(expr.Compile, path+"Check", rule.Check, forSave, nil), Field: c.ownField(path+"Field", rule.Field),
		})
	}
}
