package model

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxOrderKeys is the most fields in a sort or an index.
const MaxOrderKeys = 8

// Index is one index of a definition's tables. Its name follows from its meaning, so what exists
// can be compared with what is wanted by name.
type Index struct {
	Name, Table string
	// Body is what follows the table in CREATE INDEX.
	Body   string
	Unique bool
	Fields []*field.Field
}

// PrimaryKey names the constraint that keeps record ids unique.
func (d *Definition) PrimaryKey() string { return "pk_" + d.ID }

// ForeignKey names the constraint behind a field that points to something.
func (d *Definition) ForeignKey(f *field.Field) string {
	return "fk_" + d.ID + "_" + f.ID + "_" + strings.ToLower(f.Form())
}

func (d *Definition) addIndex(table, body string, unique bool, fields ...*field.Field) {
	digest := sha256.Sum256([]byte(table + body))
	index := Index{fmt.Sprintf("ix_%s_%x", d.ID, digest[:8]), table, body, unique, fields}
	if !slices.ContainsFunc(d.Indexes, func(other Index) bool { return other.Name == index.Name }) {
		d.Indexes = append(d.Indexes, index)
	}
}

// indexColumns reads keys such as "-due" and "total.Amount".
func (c *compiler) indexColumns(member string, keys []string) (fields []*field.Field, columns []string) {
	for _, key := range keys {
		name, descending := strings.CutPrefix(key, "-")
		f := c.own.Plain(name)
		if f == nil || !f.Ordered() || slices.Contains(fields, f) {
			c.refuse(member, "%s is no field of this record that has an order, or it stands twice.", fault.Quote(name))
			return nil, nil
		}
		if fields, columns = append(fields, f), append(columns, f.SQL("")); descending {
			columns[len(columns)-1] += " DESC"
		}
	}
	if len(keys) == 0 || len(keys) > MaxOrderKeys {
		c.refuse(member, "An index has 1 to %d fields.", MaxOrderKeys)
		return nil, nil
	}
	return fields, columns
}

func (c *compiler) compileIndexes() {
	number, leading := c.Columns[SlotNumber], map[*field.Field]bool{}
	c.addIndex(c.Table, "(number)", false, number)
	if rank := c.Columns[SlotRank]; c.Declared.ManualOrder {
		c.addIndex(c.Table, "("+rank.SQL("")+", number)", false, rank, number)
	}
	for i, declared := range c.Declared.Indexes {
		fields, columns := c.indexColumns(fmt.Sprintf("Indexes[%d].Fields", i), declared.Fields)
		if fields == nil {
			continue
		}
		// A sort breaks ties by number, in the direction of its last key. The index must too, to match it.
		if last := declared.Fields[len(fields)-1]; !slices.Contains(fields, number) {
			columns = append(columns, map[bool]string{false: "number", true: "number DESC"}[strings.HasPrefix(last, "-")])
		}
		leading[fields[0]] = true
		c.addIndex(c.Table, "("+strings.Join(columns, ", ")+")", false, fields...)
	}
	unique := func(fields []*field.Field, columns ...string) {
		c.addIndex(c.Table, "("+strings.Join(columns, ", ")+") WHERE archived_at IS NULL", true, fields...)
	}
	for i, declared := range c.Declared.Uniques {
		if fields, columns := c.indexColumns(fmt.Sprintf("Uniques[%d].Fields", i), declared.Fields); fields != nil {
			unique(fields, columns...)
		}
	}
	for _, f := range c.AllFields() {
		if f.Type == entitywire.Reference && !leading[f] { // Without it, each delete of a target scans this table.
			c.addIndex(c.ShapeOf(f).Table, "("+f.Column+")", false, f)
		}
		if f.Unique && f.Owner == nil {
			unique([]*field.Field{f}, f.Column)
			c.addIndex(c.Table, "("+f.Column+") WHERE archived_at IS NOT NULL", false, f) // For an upsert's archived matches.
		}
	}
}

// SearchTarget is one text in which a search looks. Each has an index of its own.
type SearchTarget struct {
	// Via holds the tables and references that lead to the text.
	Via []Hop
	// Words writes the text's words, for the table that has the alias.
	Words func(alias string) string
	// Attached, instead of Words, is set for the comments or the file names of the record that Via leads to.
	Attached *resource.Texts
	field    *field.Field
}

func (c *compiler) compileSearch() {
	for i, path := range c.Declared.Search {
		if target, isAttached := c.own.attached(path); isAttached {
			c.search = append(c.search, target)
			continue
		}
		hops, terminals, err := c.own.searched(path)
		if err != nil {
			c.refuse(fmt.Sprintf("Search[%d]", i), "The search target is not valid: %v.", err)
		}
		for _, terminal := range terminals {
			d, f := terminal.View.Definition, terminal.Field
			words := func(alias string) string { return "purlin.words(" + d.searchSQL(f, alias) + ")" }
			// A short pending list keeps the newest records from slowing every search.
			d.addIndex(d.ShapeOf(f).Table, "USING gin ("+words("")+") WITH (gin_pending_list_limit = 256)", false, f)
			c.search = append(c.search, SearchTarget{Via: hops, Words: words, field: f})
		}
	}
}

func (d *Definition) searchSQL(f *field.Field, alias string) string {
	if f == d.Columns[SlotNumber] {
		return pg.Literal(value.OfText(d.Declared.NumberPrefix)) + " || " + f.SQL(alias) + "::text"
	}
	return f.SearchSQL(alias)
}

// SearchedPath returns a path of fields that must exist for a search target to.
func SearchedPath(target string) string {
	if last := target[strings.LastIndexByte(target, '.')+1:]; last == "DisplayName" || last == resource.Comments || last == resource.Attachments {
		return strings.TrimSuffix(target, last) + "Number"
	}
	return target
}

// attached resolves a search target that ends in Comments, Attachments or a File field.
func (v *View) attached(path string) (target SearchTarget, isAttached bool) {
	hops, err := v.Resolve(SearchedPath(path))
	if err != nil {
		return target, false
	}
	via, last, kind := hops[:len(hops)-1], hops[len(hops)-1], path[strings.LastIndexByte(path, '.')+1:]
	if last.Field.Type == entitywire.File {
		kind = last.Field.ID
	} else if kind != resource.Comments && kind != resource.Attachments {
		return target, false
	}
	if last.Field.Owner != nil { // The files of a table's rows are those of its record.
		via = via[:len(via)-1]
	}
	return SearchTarget{Via: via, Attached: &resource.Texts{Context: last.View.ID, Kind: kind}, field: last.Field}, true
}

// searched resolves a search target. One that ends in DisplayName stands for the texts in that name.
func (v *View) searched(path string) (via, terminals []Hop, err error) {
	isName := strings.HasSuffix("."+path, ".DisplayName")
	hops, err := v.Resolve(SearchedPath(path))
	if err != nil {
		return nil, nil, err
	}
	via, last := hops[:len(hops)-1], hops[len(hops)-1]
	inputs := []*field.Field{last.Field}
	if isName {
		inputs = last.View.declaredInputs()
	}
	for _, f := range inputs {
		if last.View.searchSQL(f, "") != "" {
			terminals = append(terminals, Hop{last.View, f})
		}
	}
	if len(terminals) == 0 {
		err = fmt.Errorf("%s holds no String, Text, Markdown, Address, File or Number", fault.Quote(path))
	}
	return via, terminals, err
}

// declaredInputs is DisplayInputs for a definition that may not be finished yet.
func (v *View) declaredInputs() (inputs []*field.Field) {
	for _, match := range placeholder.FindAllStringSubmatch(v.Declared.DisplayTemplate+"{"+v.Declared.DisplayField+"}", -1) {
		if f := v.own.Plain(match[1]); f != nil {
			inputs = append(inputs, cmp.Or(f.Source, f))
		}
	}
	if inputs == nil {
		return []*field.Field{v.Columns[SlotNumber]}
	}
	return inputs
}
