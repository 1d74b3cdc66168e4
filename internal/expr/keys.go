package expr

// Key finds a column of the record itself that must hold one of some texts for a condition to hold:
// the user's id, one of their groups, or for a responsibility one of their subjects. A nil condition has none.
func (e *Expression) Key(env *Env) (slot int, texts []string, found bool) {
	if e == nil {
		return 0, nil, false
	}
	return e.root.key(env)
}

func (n *node) key(env *Env) (slot int, texts []string, found bool) {
	isOwn := func(n *node) bool {
		return n.place.root == rootRecord && n.place.via == nil && n.place.column.Read == nil
	}
	switch n.form {
	case formAnd:
		if slot, texts, found = n.args[0].key(env); !found {
			return n.args[1].key(env)
		}
		return slot, texts, true
	case formResponsible:
		return n.place.column.Slot, n.subjects(env), isOwn(n)
	case formInGroups:
		return n.args[0].place.column.Slot, env.Groups, n.args[0].form == formColumn && isOwn(n.args[0])
	case formEqual:
		for i, column := range n.args {
			if column.form == formColumn && isOwn(column) && n.args[1-i].form == formUserID {
				return column.place.column.Slot, []string{env.UserID}, true
			}
		}
	}
	return 0, nil, false
}
