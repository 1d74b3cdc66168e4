package expr

import (
	"cmp"
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/value"
)

// assignmentTests holds the functions that ask about a responsibility, and the subject that each
// makes of its second argument, if it takes one.
var assignmentTests = map[string]func(id string) assignment.Subject{
	"responsible": nil, "assigned": nil, "assignedToUser": assignment.User, "assignedToGroup": assignment.Group,
}

func (c *checker) assignmentTest(name string, arguments []ast.Node) (*node, error) {
	subject, n := assignmentTests[name], &node{form: formAssigned, kind: value.Boolean}
	usage := fmt.Errorf("%s takes a Responsibility field, as in %[1]s(record.owner%s)", name, map[bool]string{true: ", 'id'"}[subject != nil])
	if len(arguments) != map[bool]int{false: 1, true: 2}[subject != nil] {
		return nil, usage
	}
	member, ok := arguments[0].(*ast.MemberNode)
	if !ok {
		return nil, usage
	}
	var err error
	if n.place, err = c.locate(member); err != nil || n.place.column.Responsibility == "" {
		return nil, cmp.Or(err, usage)
	}
	c.Volatile, n.perRecord = true, n.place.root != rootOther
	switch {
	case name == "responsible":
		n.form, c.Personal = formResponsible, true
	case subject != nil:
		id, err := c.check(arguments[1])
		if err != nil || id.kind != value.Text || id.perRecord {
			return nil, cmp.Or(err, usage)
		}
		n.args, n.subject = []*node{id}, subject
	}
	return n, nil
}

// subjects returns whose assignments the node asks about, or nil for anyone's.
func (n *node) subjects(env *Env) []assignment.Subject {
	switch {
	case n.form == formResponsible:
		return assignment.SubjectsOf(env.UserID, env.Groups)
	case n.subject != nil:
		return []assignment.Subject{n.subject(n.args[0].eval(env).Text())}
	}
	return nil
}

// Way is one of the alternatives that a condition joins with "or".
type Way struct {
	*Expression
	// Responsibility, if set, is one of the record's own, which one of the Subjects must hold for the alternative to.
	Responsibility assignment.Responsibility
	Subjects       []assignment.Subject
}

// Ways splits a condition into its alternatives.
func (e *Expression) Ways(env *Env) []Way {
	if e.root.form == formOr {
		return append((&Expression{root: e.root.args[0]}).Ways(env), (&Expression{root: e.root.args[1]}).Ways(env)...)
	}
	if test := e.root.neededAssignment(); test != nil {
		return []Way{{e, test.place.column.Responsibility, test.subjects(env)}}
	}
	return []Way{{Expression: e}}
}

func (n *node) neededAssignment() *node {
	switch {
	case n.form == formAnd:
		return cmp.Or(n.args[0].neededAssignment(), n.args[1].neededAssignment())
	case (n.form == formResponsible || n.subject != nil) && n.place.root == rootRecord && n.place.via == nil:
		return n
	}
	return nil
}
