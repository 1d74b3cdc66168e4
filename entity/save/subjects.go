package save

import (
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Subjects finds out which users and groups exist. Its zero value knows of none.
type Subjects struct {
	users, groups []string
	deleted       map[assignment.Subject]bool
}

// Want notes subjects to ask about.
func (s *Subjects) Want(subjects ...assignment.Subject) {
	for _, subject := range subjects {
		if named := (assignment.Assignment{Subject: subject}).Wire(); named.UserID != "" {
			s.users = append(s.users, named.UserID)
		} else {
			s.groups = append(s.groups, named.GroupID)
		}
	}
}

// Queue asks about them.
func (s *Subjects) Queue(batch *pgx.Batch) {
	if len(s.users)+len(s.groups) > 0 {
		s.deleted = map[assignment.Subject]bool{}
		principals.QueueUsers(batch, s.users, func(id string, deleted bool) { s.deleted[assignment.User(id)] = deleted })
		principals.QueueGroups(batch, s.groups, func(id string, deleted bool) { s.deleted[assignment.Group(id)] = deleted })
	}
}

// Has reports whether the subject exists or, with orHad, ever did.
func (s *Subjects) Has(subject assignment.Subject, orHad bool) bool {
	deleted, found := s.deleted[subject]
	return found && (orHad || !deleted)
}

// subjectsIn lists the users and groups that a value names.
func subjectsIn(g model.Given) []assignment.Subject {
	switch {
	case g.Value.IsNull():
	case g.Field.Type == entitywire.User:
		return []assignment.Subject{assignment.User(g.Value.Text())}
	case g.Field.Type == entitywire.Group:
		return []assignment.Subject{assignment.Group(g.Value.Text())}
	case g.Field.IsResponsibility():
		return assignment.Of(g.Value).Subjects()
	}
	return nil
}
