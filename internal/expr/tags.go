package expr

import (
	"cmp"
	"errors"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Tags writes SQL about the tags of the record that has the alias owner. No row holds them, so only
// a scope whose expressions are never evaluated may offer them.
type Tags interface {
	HasSQL(owner, name string, args *pg.Args) string
	CountSQL(owner string) string
}

// tagTest checks "needle in record.Tags".
func tagTest(needle *node, tags place) (*node, error) {
	needle, err := convert(needle, value.Text, nil)
	if err != nil || needle.perRecord {
		return nil, cmp.Or(err, errors.New("the name of a tag cannot come from a field"))
	}
	return &node{form: formTagged, kind: value.Boolean, args: []*node{needle}, place: tags, perRecord: true}, nil
}

// NeededTags lists tags, one of which a record must have for a condition to hold. It is nil if there are none such.
func (e *Expression) NeededTags(env *Env) []string { return e.root.neededTags(env) }

func (n *node) neededTags(env *Env) []string {
	switch {
	case n.form == formTagged && n.place.root == rootRecord && n.place.via == nil:
		return []string{n.args[0].eval(env).Text()}
	case n.form != formAnd && n.form != formOr:
		return nil
	}
	left, right := n.args[0].neededTags(env), n.args[1].neededTags(env)
	switch {
	case n.form == formAnd && left != nil:
		return left
	case n.form == formAnd:
		return right
	case left != nil && right != nil:
		return append(left, right...)
	}
	return nil
}
