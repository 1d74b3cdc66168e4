package resource

import (
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Tags is the tags of the resources that have a context, for their owner's own queries. It holds the
// context's id, which is plain.
type Tags string

func (t Tags) all() string { return "purlin.tags tag WHERE tag.context = '" + string(t) + "'" }

func (t Tags) named(name string, args *pg.Args) string {
	return t.all() + " AND tag.key = " + args.Bind(value.Fold(name), "text")
}

// HasSQL writes whether the resource that has the alias has the tag.
func (t Tags) HasSQL(owner, name string, args *pg.Args) string {
	return "EXISTS (SELECT FROM " + t.named(name, args) + " AND tag.number = " + owner + ".number)"
}

// CountSQL writes how many tags that resource has.
func (t Tags) CountSQL(owner string) string {
	return "(SELECT count(*) FROM " + t.all() + " AND tag.owner_id = " + owner + ".id)"
}

// NumbersSQL writes the query for the numbers of the resources that have the tag. An index has them in order.
func (t Tags) NumbersSQL(name string, args *pg.Args) string {
	return "SELECT number FROM " + t.named(name, args)
}
