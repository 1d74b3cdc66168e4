package accesstest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/purlin/purlin/host/hosttest"
)

// This file says what access means, as plainly as it can, and shares no code with the host.

type person struct {
	*Client
	id            string
	roles, groups []string
}

// term is an assignment, in hours.
type term struct {
	subject  string
	from, to int
}

const forever = 1 << 20

// thing is a project or a task.
type thing struct {
	Record
	name, owner, team, creator string
	level                      int
	open, archived             bool
	links                      map[string]*thing
	terms                      map[string][]term
}

type condition struct {
	source string
	holds  func(*person, *thing) bool
}

type statement struct {
	role, inherit, as string
	allow             []string
	where             *condition
}

type checker struct {
	*rand.Rand
	now    int
	access map[string][]statement
}

var (
	userIDs  = []string{"ann", "bob", "cy"}
	groupIDs = []string{"g0", "g1", "g2"}
	duties   = []string{"lead", "crew"}
	actions  = []string{"View", "Create", "Update", "Archive", "Restore", "ViewHistory", "Assign"}
	paths    = map[string][]string{"project": {"", "", ".parent", ".parent.parent"}, "task": {"", "", "", ".project", ".peer", ".project.parent", ".peer.project"}}
)

func (c *checker) allows(p *person, action string, r *thing) bool {
	return slices.ContainsFunc(c.access[r.Entity], func(s statement) bool {
		if !slices.Contains(s.allow, action) || s.role != "everyone" && !slices.Contains(p.roles, s.role) || s.where != nil && !s.where.holds(p, r) {
			return false
		}
		needed := s.as
		if needed == "" {
			needed = strings.Replace(action, "Create", "Update", 1)
		}
		return s.inherit == "" || c.may(p, needed, r.links[s.inherit])
	})
}

func (c *checker) may(p *person, action string, r *thing) bool {
	return r != nil && c.allows(p, "View", r) && c.allows(p, action, r)
}

// next lists what access and the record's state allow.
func (c *checker) next(p *person, r *thing) (allowed []string) {
	for _, action := range actions {
		if possible := action == "View" || action == "ViewHistory" || r.archived == (action == "Restore"); possible && action != "Create" && c.may(p, action, r) {
			allowed = append(allowed, action)
		}
	}
	return allowed
}

// held reports whether one of the subjects, or with none anyone, has the duty now.
func (c *checker) held(r *thing, duty string, subjects ...string) bool {
	return slices.ContainsFunc(r.terms[duty], func(t term) bool {
		return t.from <= c.now && c.now < t.to && (subjects == nil || slices.Contains(subjects, t.subject))
	})
}

func pick[T any](c *checker, from ...T) T { return from[c.IntN(len(from))] }

func (c *checker) leaf(entity string) condition {
	path, duty, id, team := pick(c, paths[entity]...), pick(c, duties...), pick(c, userIDs...), pick(c, groupIDs...)
	at := func(format string, holds func(*person, *thing) bool) condition {
		return condition{fmt.Sprintf(format, "record"+path), func(p *person, r *thing) bool {
			for _, link := range strings.Split(path, ".")[1:] {
				if r = r.links[link]; r == nil {
					return false
				}
			}
			return holds(p, r)
		}}
	}
	responsible := at("responsible(%s."+duty+")", func(p *person, r *thing) bool { return c.held(r, duty, append([]string{p.id}, p.groups...)...) })
	return pick(c, responsible, responsible, responsible, responsible, responsible,
		at("assigned(%s."+duty+")", func(_ *person, r *thing) bool { return c.held(r, duty) }),
		at("assignedToUser(%s."+duty+", user.Id)", func(p *person, r *thing) bool { return c.held(r, duty, p.id) }),
		at("assignedToUser(%s."+duty+", '"+id+"')", func(_ *person, r *thing) bool { return c.held(r, duty, id) }),
		at("assignedToGroup(%s."+duty+", '"+team+"')", func(_ *person, r *thing) bool { return c.held(r, duty, team) }),
		at("%s.open", func(_ *person, r *thing) bool { return r.open }),
		at("%s.level > 1", func(_ *person, r *thing) bool { return r.level > 1 }),
		at("%s.owner == user.Id", func(p *person, r *thing) bool { return r.owner == p.id }),
		at("%s.CreatedBy == user.Id", func(p *person, r *thing) bool { return r.creator == p.id }),
		at("%s.team in user.Groups", func(p *person, r *thing) bool { return slices.Contains(p.groups, r.team) }),
		condition{"'" + team + "' in user.Groups", func(p *person, _ *thing) bool { return slices.Contains(p.groups, team) }},
	)
}

func (c *checker) condition(entity string, depth int) condition {
	if depth == 0 || c.IntN(3) == 0 {
		return c.leaf(entity)
	}
	a, b := c.condition(entity, depth-1), c.condition(entity, depth-1)
	either := condition{"(" + a.source + " || " + b.source + ")", func(p *person, r *thing) bool { return a.holds(p, r) || b.holds(p, r) }}
	return pick(c, either, either,
		condition{"(" + a.source + " && " + b.source + ")", func(p *person, r *thing) bool { return a.holds(p, r) && b.holds(p, r) }},
		condition{"!(" + a.source + ")", func(p *person, r *thing) bool { return !a.holds(p, r) }},
	)
}

// statement draws one that cannot be part of a circle.
func (c *checker) statement(entity string, inherits bool) statement {
	s := statement{role: pick(c, "everyone", "everyone", "everyone", "r0", "r1")}
	candidates := actions
	if inherits {
		s.inherit, s.as = "project", pick(c, "", "", "View", "Update", "Assign")
		if entity == "project" {
			if s.inherit, s.as = "parent", pick(c, "", "", "", "View", "Update"); s.as == "Update" {
				candidates = actions[1:]
			}
		} else if c.IntN(5) == 0 {
			s.inherit, s.as, candidates = "peer", "View", actions[1:]
		}
	}
	for len(s.allow) == 0 {
		s.allow = slices.DeleteFunc(slices.Clone(candidates), func(action string) bool { return c.IntN(5) < map[bool]int{true: 1, false: 2}[action == "View"] })
	}
	if c.IntN(10) < map[bool]int{true: 4, false: 9}[inherits] {
		s.where = new(c.condition(entity, 2))
	}
	return s
}

// drawAccess replaces the statements of a definition, and returns them as YAML.
func (c *checker) drawAccess(entity string) string {
	yaml := "\nAccess:"
	c.access[entity] = nil
	for i := range 2 + c.IntN(3) {
		s, where := c.statement(entity, i > 0 && c.IntN(2) == 0), ""
		if c.access[entity] = append(c.access[entity], s); s.where != nil {
			where = s.where.source
		}
		yaml += fmt.Sprintf("\n  - {Role: %s, Allow: [%s], Where: %q, Inherit: %q, As: %q}", s.role, strings.Join(s.allow, ", "), where, s.inherit, s.as)
	}
	return strings.ReplaceAll(yaml, `, As: ""`, "")
}

// drawTerms gives a few subjects a past, a present or a future term, and returns them as a request has them too.
func (c *checker) drawTerms() (terms []term, subjects []Values) {
	everyone := slices.Concat(userIDs, groupIDs)
	for _, i := range c.Perm(len(everyone))[:c.IntN(3)] {
		t := term{everyone[i], c.now + pick(c, -3, -1, 0, 0, 1, 2), forever}
		hours := []int{t.from}
		if c.IntN(2) == 0 {
			t.to = t.from + pick(c, 1, 2, 5)
			hours = append(hours, t.to)
		}
		if terms = append(terms, t); i < len(userIDs) {
			subjects = append(subjects, user(t.subject, hours...))
		} else {
			subjects = append(subjects, group(t.subject, hours...))
		}
	}
	return terms, subjects
}
