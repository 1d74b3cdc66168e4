// Package model turns declared definitions into checked ones: their columns, logic and access,
// and the tables behind them. It also holds what that logic does to a row. It does no I/O.
package model

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a definition. MaxFields counts those of its tables too, and MaxListed applies to
// each of its lists of rules, changes and statements.
const (
	MaxFields      = 250
	MaxIndexes     = 32
	MaxListed      = 200
	MaxLabelLength = 1000
	MaxPrefix      = 20
)

// Schema is the PostgreSQL schema of the records' tables, with its dot.
const Schema = "purlin_records."

var (
	keyPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,127}$`)
	idPattern  = regexp.MustCompile(`^[a-z0-9]{1,16}$`)
	// CodePattern is the form of an error code that a workspace chooses.
	CodePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]{0,127}$`)
)

// Definition is a checked record type. It never changes.
type Definition struct {
	*field.Shape
	Catalog *Catalog
	Family  *Family
	// Declared is the declaration in its normal form.
	Declared entitywire.Definition
	ID, Key  string
	// Lock is the definition's advisory lock.
	Lock int32
	// Everything lists the columns of the record and of its tables' rows, by Index.
	Everything []*field.Field
	Rules      []Rule
	// FollowsReferences is set if the logic of a save reads other records.
	FollowsReferences bool
	// Parent is nil unless the records form a tree.
	Parent           *field.Field
	Indexes          []Index
	Responsibilities []*field.Field
	// Anchors and Conditions are set for a module's definition, and StandIns for one that such a definition stands for.
	Anchors    []*field.Field
	Conditions []*expr.Expression
	StandIns   []StandIn
	closed     *field.Field
	// Whole selects every column, and ForAccess enough to tell if a record is active and visible.
	Whole, ForAccess *Selection

	display    []displayPiece
	statements []statement
	search     []SearchTarget
	// decideView holds the viewInputs.
	decideView   []*field.Field
	topicSources topicSources
	// statementInputs holds the fields that each named statement reads.
	statementInputs [][]*field.Field
	// roles holds the roles that the declaration names, each after the member that does.
	roles [][2]string
	// own knows the fields by today's keys, and stored by their ids, as history does.
	own, stored *View
	lastNamed   atomic.Pointer[View]
}

// compiler collects a declaration's mistakes, each at the path of its member.
type compiler struct {
	*Definition
	problems fault.List
}

func (c *compiler) refuse(member, format string, args ...any) {
	c.problems.Add(field.ErrBadDefinition.Msgf(format, args...).At(member))
}

// layOut is the first step of compiling: the fields, which need no other definition's.
func layOut(catalog *Catalog, declared entitywire.Definition, ids map[string]string) *compiler {
	c := &compiler{Definition: &Definition{
		Shape:   field.NewShape(Schema+"e_"+declared.ID, systemColumns(declared.NumberPrefix, declared.ManualOrder)...),
		Catalog: catalog, Family: FamilyOf(declared.Key), Declared: declared, ID: declared.ID, Key: declared.Key, Lock: int32(crc32.ChecksumIEEE([]byte(declared.ID))),
	}}
	fields := len(declared.Fields)
	for _, f := range declared.Fields {
		fields += len(f.Fields)
	}
	if fields > MaxFields || len(declared.Indexes)+len(declared.Uniques)+len(declared.Search) > MaxIndexes ||
		max(len(declared.Rules), len(declared.Access), len(declared.Changes), len(declared.Statements)) > MaxListed {
		c.refuse("", "A definition has at most %d fields; %d indexes, unique sets and search targets; and %d each of rules, changes and statements.",
			MaxFields, MaxIndexes, MaxListed)
		return c
	}
	if c.InModule() != (declared.Module != nil) {
		c.refuse("Key", "The key %s must be lower snake_case, and a definition takes no Module.", fault.Quote(declared.Key))
		return c
	}
	c.names("", declared.ID, c.Family.NameOf(declared.Key), declared.DisplayName)
	c.label("NumberPrefix", declared.NumberPrefix, MaxPrefix)
	c.Declared.Fields = c.addFields(c.Shape, nil, "", declared.Fields, ids)
	c.own = newView(c.Definition, c.Key, func(f *field.Field) string { return f.Key })
	c.stored = newView(c.Definition, c.ID, func(f *field.Field) string { return f.ID })
	return c
}

// finish is the second step: everything that names fields, here or in other definitions.
func (c *compiler) finish() {
	if c.links(); c.InModule() {
		c.linkModule()
	}
	c.compileDisplay()
	c.checkLayout()
	c.logic()
	c.access()
	c.fieldRoles()
	c.compileIndexes()
	c.compileSearch()
	c.Whole = c.Select(func(int) bool { return true })
}

func (c *compiler) names(path, id, key, displayName string) {
	if !idPattern.MatchString(id) {
		c.refuse(path+"Id", "An Id has 1 to 16 lower-case letters or digits. Leave it out to have one chosen.")
	}
	c.key(path+"Key", key)
	c.label(path+"DisplayName", displayName, MaxLabelLength)
}

func (c *compiler) key(member, key string) {
	if key == "" {
		c.refuse(member, "A Key is missing.")
	} else if !keyPattern.MatchString(key) {
		c.refuse(member, "The key %s must be lower snake_case, start with a letter, and have 128 characters at most.", fault.Quote(key))
	}
}

func (c *compiler) label(member, text string, limit int) {
	if !value.IsLine(text, limit) {
		c.refuse(member, "%s must be one line of %d characters at most.", member, limit)
	}
}

// addFields fills a shape, and returns the declarations in their normal form.
func (c *compiler) addFields(shape *field.Shape, owner *field.Field, prefix string, declared []entitywire.Field, ids map[string]string) []entitywire.Field {
	declared = slices.Clone(declared)
	c.number(shape.Columns, owner)
	for i, one := range declared {
		path := fmt.Sprintf("%sFields[%d]", prefix, i)
		key := one.Key
		if c.InModule() && owner == nil && field.IsModuleKey(key) { // The module keeps users from declaring such a one.
			key = strings.ToLower(key)
		}
		if c.names(path+".", one.ID, key, one.DisplayName); !keyPattern.MatchString(key) {
			continue
		}
		if c.ColumnByID(one.ID) != nil || slices.ContainsFunc(declared[:i], func(f entitywire.Field) bool { return f.Key == one.Key }) {
			c.refuse(path+".Key", "The field %s has the key or the Id of an earlier field.", one.Key)
		}
		f, problem := field.New(one)
		if problem != nil {
			c.problems.Add(problem.Under(path))
			continue
		}
		if owner != nil && (f.Column == "" || f.Series != nil) {
			c.refuse(path+".Type", "A table's row cannot have a Table, an InverseReference, a Responsibility or a Series.")
			continue
		}
		if f.TargetID = ids[f.Target]; f.Target != "" && (f.TargetID == "" || FamilyOf(f.Target) != Records && !f.OfModule()) {
			c.refuse(map[bool]string{false: path + ".Target", true: "Targets"}[f.IsAnchor()], "There is no definition %s.", fault.Quote(f.Target))
		}
		before := len(shape.Columns)
		shape.Add(f)
		if c.number(shape.Columns[before:], owner); f.Type == entitywire.Table {
			f.Rows = field.NewShape(Schema+"t_"+c.ID+"_"+f.ID, idColumn())
			f.Fields = c.addFields(f.Rows, f, path+".", f.Fields, ids)
		}
		if declared[i] = f.Field; f.IsResponsibility() {
			c.Responsibilities = append(c.Responsibilities, f)
		} else if f.IsAnchor() {
			c.Anchors = append(c.Anchors, f)
		}
	}
	return declared
}

func (c *compiler) number(columns []*field.Field, owner *field.Field) {
	for _, f := range columns {
		f.Index, f.Owner, c.Everything = len(c.Everything), owner, append(c.Everything, f)
	}
}

// ColumnByID finds a declared field, of the record or of a table's rows. It returns nil if there is none.
func (d *Definition) ColumnByID(id string) *field.Field {
	for _, f := range d.Everything {
		if f.ID == id && f.Type != "" {
			return f
		}
	}
	return nil
}

// AllFields lists the declared fields, each table followed by those of its rows.
func (d *Definition) AllFields() []*field.Field {
	return slices.DeleteFunc(slices.Clone(d.Everything), func(f *field.Field) bool { return f.Type == "" })
}

// ShapeOf returns the shape that has the field.
func (d *Definition) ShapeOf(f *field.Field) *field.Shape {
	if f.Owner != nil {
		return f.Owner.Rows
	}
	return d.Shape
}

// Member returns the path of a field's declaration, as in "Fields[2].Fields[0]".
func (d *Definition) Member(f *field.Field) string {
	member := fmt.Sprintf("Fields[%d]", slices.Index(d.ShapeOf(f).Fields, f))
	if f.Owner != nil {
		return d.Member(f.Owner) + "." + member
	}
	return member
}

// CheckVersion refuses a write that expects another version of the definition.
func (d *Definition) CheckVersion(expect entitywire.Expect) *fault.Error {
	if expect.DefinitionVersion != "" && expect.DefinitionVersion != d.Declared.RowVersion {
		return ErrStaleDefinition.New().At("DefinitionVersion")
	}
	return nil
}

// Own returns the view by today's keys.
func (d *Definition) Own() *View { return d.own }

// Target returns the definition that a field's Target names.
func (d *Definition) Target(f *field.Field) *Definition { return d.Catalog.ByID(f.TargetID) }

// Responsibility returns the name under which the assignments of such a field are kept.
func (d *Definition) Responsibility(f *field.Field) assignment.Responsibility {
	return assignment.Named(d.ID, f.ID)
}

// ownField finds the field, of the record itself, that an optional member names.
func (c *compiler) ownField(member, key string) *field.Field {
	f := c.own.Field(key)
	if f == nil && key != "" {
		c.refuse(member, "There is no field %s.", fault.Quote(key))
	}
	return f
}

// links resolves what leads to fields of other definitions.
func (c *compiler) links() {
	for _, f := range c.AllFields() {
		at := c.Target(f)
		if f.Via != "" {
			if f.Back = at.own.Field(f.Via); f.Back == nil || f.Back.Type != entitywire.Reference || f.Back.TargetID != c.ID {
				c.refuse(c.Member(f)+".Via", "%s has no Reference field %s that points to %s.", at.Key, fault.Quote(f.Via), c.Key)
			}
		}
		for _, key := range f.Hierarchy {
			up := at.own.Field(key)
			if up == nil || up.Type != entitywire.Reference || up.TargetID == at.ID && len(f.Hierarchy) > 1 || len(f.Hierarchy) > expr.MaxHops {
				c.refuse(c.Member(f)+".Hierarchy", "A Hierarchy lists up to %d references that lead up from the target, or its one reference to itself. %s is neither.",
					expr.MaxHops, fault.Quote(key))
				break
			}
			f.Levels, at = append(f.Levels, up), c.Target(up)
		}
	}
	if c.Parent = c.ownField("Parent", c.Declared.Parent); c.Parent != nil && (c.Parent.Type != entitywire.Reference || c.Parent.TargetID != c.ID) {
		c.refuse("Parent", "Parent must name a Reference to this same definition.")
	}
}
