// Package model turns declared definitions into checked ones: their columns, rules and access,
// and the tables behind them. It does no I/O.
package model

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a definition.
const (
	MaxFields      = 250
	MaxIndexes     = 32
	MaxRules       = 200
	MaxStatements  = 200
	MaxLabelLength = 1000
	MaxPrefix      = 20
)

var (
	keyPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,127}$`)
	idPattern  = regexp.MustCompile(`^[a-z0-9]{1,16}$`)
	// CodePattern is the form of an error code that a workspace chooses.
	CodePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,127}$`)
)

// Definition is a checked record type. It never changes.
type Definition struct {
	// Declared is the declaration in its normal form.
	Declared entitywire.Definition
	ID, Key  string
	// Table is the qualified name of the table, and Lock the definition's advisory lock.
	Table string
	Lock  int32
	// Columns holds the system columns and then Fields, by slot.
	Columns, Fields []*field.Field
	Rules           []Rule
	// Whole selects every column, and ForAccess enough to tell if a record is active and visible.
	Whole, ForAccess *Selection

	display    *field.Field
	indexes    []index
	statements []statement
	own        *View
	lastNamed  atomic.Pointer[View]
}

// Rule is a checked rule.
type Rule struct {
	Code, Message string
	Check         *expr.Condition
	// Field is nil if the rule names none.
	Field *field.Field
}

// compiler collects a declaration's mistakes, each at the path of its member.
type compiler struct {
	*Definition
	problems fault.List
}

func (c *compiler) refuse(member, format string, args ...any) {
	c.problems.Add(field.ErrBadDefinition.Msgf(format, args...).At(member))
}

// compile checks a declaration whose ids are set. targetID finds a definition by key.
func compile(declared entitywire.Definition, targetID func(key string) string) (*Definition, *fault.Error) {
	c := compiler{Definition: &Definition{
		Declared: declared, ID: declared.ID, Key: declared.Key, Table: "purlin_records.e_" + declared.ID,
		Lock: int32(crc32.ChecksumIEEE([]byte(declared.ID))), Columns: systemColumns(declared.NumberPrefix),
	}}
	if len(declared.Fields) > MaxFields || len(declared.Indexes) > MaxIndexes || len(declared.Rules) > MaxRules || len(declared.Access) > MaxStatements {
		return nil, field.ErrBadDefinition.Msgf("A definition has at most %d fields, %d indexes, %d rules and %d access statements.",
			MaxFields, MaxIndexes, MaxRules, MaxStatements)
	}
	c.names("", declared.ID, declared.Key, declared.DisplayName)
	c.label("NumberPrefix", declared.NumberPrefix, MaxPrefix)
	if c.fields(targetID); c.problems.Fault() != nil {
		return nil, c.problems.Fault() // What follows would report every use of a broken field.
	}
	c.own = newView(c.Definition, c.Key, func(f *field.Field) string { return f.Key })
	c.display = c.ownField("DisplayField", declared.DisplayField)
	c.compileIndexes()
	c.rules()
	c.access()
	c.Whole = c.selection(func(int) bool { return true })
	c.ForAccess = c.selection(func(slot int) bool {
		return slot == SlotID || slot == SlotArchivedAt ||
			slices.ContainsFunc(c.statements, func(s statement) bool { return s.where != nil && slices.Contains(s.where.Slots, slot) })
	})
	return c.Definition, c.problems.Fault()
}

func (c *compiler) names(path, id, key, displayName string) {
	if !idPattern.MatchString(id) {
		c.refuse(path+"Id", "An Id has 1 to 16 lower-case letters or digits. Leave it out to have one chosen.")
	}
	if !keyPattern.MatchString(key) {
		c.refuse(path+"Key", "The key %s must be lower snake_case, start with a letter, and have 128 characters at most.", fault.Quote(key))
	}
	c.label(path+"DisplayName", displayName, MaxLabelLength)
}

func (c *compiler) label(member, text string, limit int) {
	if utf8.RuneCountInString(text) > limit || strings.ContainsFunc(text, unicode.IsControl) {
		c.refuse(member, "%s must be one line of %d characters at most.", member, limit)
	}
}

func (c *compiler) fields(targetID func(key string) string) {
	declared := slices.Clone(c.Declared.Fields)
	for i, one := range declared {
		path := fmt.Sprintf("Fields[%d]", i)
		if c.names(path+".", one.ID, one.Key, one.DisplayName); !keyPattern.MatchString(one.Key) {
			continue
		}
		if slices.ContainsFunc(declared[:i], func(f entitywire.Field) bool { return f.Key == one.Key || f.ID == one.ID }) {
			c.refuse(path+".Key", "The field %s has the key or the Id of an earlier field.", one.Key)
		}
		f, problem := field.New(one, firstFieldSlot+i)
		if problem != nil {
			c.problems.Add(problem.Under(path))
			continue
		}
		if f.Target != "" {
			if f.TargetID = targetID(f.Target); f.TargetID == "" {
				c.refuse(path+".Target", "There is no definition %s.", fault.Quote(f.Target))
			}
		}
		declared[i], c.Columns = f.Field, append(c.Columns, f)
	}
	c.Declared.Fields, c.Fields = declared, c.Columns[firstFieldSlot:]
}

// ownField finds the field that an optional member names.
func (c *compiler) ownField(member, key string) *field.Field {
	f := c.own.Field(key)
	if f == nil && key != "" {
		c.refuse(member, "There is no field %s.", fault.Quote(key))
	}
	return f
}

func (c *compiler) condition(member, source string, old bool) *expr.Condition {
	condition, err := expr.Compile(source, expr.Scope{Column: c.own.ExprColumn, Old: old})
	if err != nil {
		c.refuse(member, "%s is not valid: %v.", member, err)
	}
	return condition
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
			Check: c.condition(path+"Check", rule.Check, true), Field: c.ownField(path+"Field", rule.Field),
		})
	}
}

// ColumnByID finds a field by its id, or a system column by its name.
func (d *Definition) ColumnByID(id string) *field.Field {
	for _, f := range d.Columns {
		if f.ID == id {
			return f
		}
	}
	return nil
}
