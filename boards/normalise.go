package boards

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a board. MaxListed applies to each of its other lists.
const (
	MaxStatuses      = 50
	MaxTargets       = 20
	MaxListed        = 200
	MaxSubjectLength = 500
)

// ErrBadBoard reports a mistake in what a board has beyond a definition.
var ErrBadBoard = fault.Refused("boards.invalid", "The board is not valid.")

var statusPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_]{0,127}$`)

// checker collects a board's mistakes, each at the path of its member.
type checker struct {
	*boardwire.Board
	problems fault.List
}

// require notes a mistake unless something holds.
func (c *checker) require(holds bool, member, format string, args ...any) {
	if !holds {
		c.problems.Add(ErrBadBoard.Msgf(format, args...).At(member))
	}
}

func isLine(text string) bool { return value.IsLine(text, model.MaxLabelLength) }

func (c *checker) label(member, text string) {
	c.require(isLine(text), member, "%s must be one line of %d characters at most.", member, model.MaxLabelLength)
}

func (c *checker) kindOf(status string) boardwire.StatusKind {
	if i := slices.IndexFunc(c.Statuses, func(s boardwire.Status) bool { return s.Key == status }); i >= 0 {
		return c.Statuses[i].Kind
	}
	return ""
}

func (c *checker) status(member, key string) {
	c.require(c.kindOf(key) != "", member, "There is no status %s.", fault.Quote(key))
}

func (c *checker) target(member, key string) {
	c.require(key == "" || slices.Contains(c.Targets, key), member, "%s is not among the board's Targets.", fault.Quote(key))
}

// normalise checks all that needs no catalog, and fills in the defaults.
func normalise(b *boardwire.Board) *fault.Error {
	c := &checker{Board: b}
	if len(b.Statuses) > MaxStatuses || len(b.Targets) > MaxTargets || max(len(b.Transitions), len(b.Constraints), len(b.Admit), len(b.Relations), len(b.CycleRoles)) > MaxListed {
		return ErrBadBoard.Msgf("A board has at most %d statuses, %d targets, and %d each of transitions, constraints, admissions and relations.", MaxStatuses, MaxTargets, MaxListed)
	}
	b.SelfContained = b.SelfContained || len(b.Targets) == 0
	for i, target := range b.Targets {
		c.require(model.FamilyOf(target) == model.Records && slices.Index(b.Targets, target) == i, "Targets", "Targets lists definitions, each once.")
	}
	for i, f := range b.Fields {
		c.require(!field.IsModuleKey(f.Key), fmt.Sprintf("Fields[%d].Key", i), "The key %s must be lower snake_case. Those with a capital are the board's own.", fault.Quote(f.Key))
	}
	for i, relation := range b.Relations {
		c.require(model.CodePattern.MatchString(relation) && slices.Index(b.Relations, relation) == i, "Relations", "A relation is a name such as blocks, and stands only once.")
	}
	c.statuses()
	c.transitions()
	c.constraints()
	for i, a := range b.Admit {
		path := fmt.Sprintf("Admit[%d].", i)
		c.target(path+"Target", a.Target)
		c.require(len(b.Targets) > 0, path+"Target", "A board with no Targets has no records to admit.")
		c.require(a.Status == "" || c.kindOf(a.Status) == boardwire.Initial, path+"Status", "%s is no Initial status.", fault.Quote(a.Status))
	}
	return c.problems.Fault()
}

func (c *checker) statuses() {
	for i := range c.Statuses {
		s, path := &c.Statuses[i], fmt.Sprintf("Statuses[%d].", i)
		s.Kind = cmp.Or(s.Kind, boardwire.Active)
		c.require(statusPattern.MatchString(s.Key) && !slices.ContainsFunc(c.Statuses[:i], func(o boardwire.Status) bool { return o.Key == s.Key }),
			path+"Key", "The status %s must be lower snake_case, and stand only once.", fault.Quote(s.Key))
		c.label(path+"DisplayName", s.DisplayName)
		c.require(slices.Contains(s.Kind.Enum(), s.Kind), path+"Kind", "Kind is one of %s.", fault.Choices(s.Kind.Enum()))
		c.require(s.Limit == 0 || s.Limit > 0 && s.Kind != boardwire.Terminal, path+"Limit", "A Limit is 1 or more, and is for a status that is not Terminal.")
		c.require(s.Responsibility == "" || slices.ContainsFunc(c.Fields, func(f entitywire.Field) bool { return f.Key == s.Responsibility && f.Type == entitywire.Responsibility }),
			path+"Responsibility", "The board has no field %s of the type Responsibility.", fault.Quote(s.Responsibility))
	}
	c.require(slices.ContainsFunc(c.Statuses, func(s boardwire.Status) bool { return s.Kind == boardwire.Initial }), "Statuses", "A board needs a status of the kind Initial.")
}

func (c *checker) transitions() {
	for i := range c.Transitions {
		t, path := &c.Transitions[i], fmt.Sprintf("Transitions[%d].", i)
		t.Key = cmp.Or(t.Key, "from_"+strings.ReplaceAll(t.From, boardwire.AnyOpen, "any")+"_to_"+t.To)
		c.require(model.CodePattern.MatchString(t.Key) && !slices.ContainsFunc(c.Transitions[:i], func(o boardwire.Transition) bool { return o.Key == t.Key }),
			path+"Key", "The transition %s needs a key of its own, of letters, digits and the signs _.- and starting with a letter.", fault.Quote(t.Key))
		c.label(path+"DisplayName", t.DisplayName)
		if c.status(path+"To", t.To); t.From != boardwire.AnyOpen {
			c.status(path+"From", t.From)
		}
		c.require(t.From != t.To, path+"To", "A transition leads to another status. An item is reordered without one.")
		for j := range t.Links {
			needed := &t.Links[j]
			needed.Direction, needed.Count = cmp.Or(needed.Direction, boardwire.Outgoing), cmp.Or(needed.Count, 1)
			c.require(slices.Contains(c.Relations, needed.Relation) && slices.Contains(needed.Direction.Enum(), needed.Direction) && needed.Count > 0 && needed.Count <= MaxLinks,
				fmt.Sprintf("%sLinks[%d]", path, j), "It needs one of the board's Relations, Outgoing or Incoming as its Direction, and a Count from 1 to %d.", MaxLinks)
		}
	}
}

func (c *checker) constraints() {
	for i, one := range c.Constraints {
		path := fmt.Sprintf("Constraints[%d].", i)
		c.require(model.CodePattern.MatchString(one.Code), path+"Code", "A constraint needs a Code of letters, digits and dots, as in ticket.unassigned.")
		c.require(slices.Contains(one.On.Enum(), one.On), path+"On", "On is one of %s.", fault.Choices(one.On.Enum()))
		c.label(path+"Message", one.Message)
		c.target(path+"Target", one.Target)
		if one.On == boardwire.OnTransition {
			c.require(one.Status == "", path+"Status", "A constraint on a transition names a Transition, and no Status.")
			c.require(one.Transition == "" || slices.ContainsFunc(c.Transitions, func(t boardwire.Transition) bool { return t.Key == one.Transition }),
				path+"Transition", "There is no transition %s.", fault.Quote(one.Transition))
			continue
		}
		c.require(one.Transition == "", path+"Transition", "Only a constraint that is On: Transition names one.")
		if one.Status != "" {
			c.status(path+"Status", one.Status)
		}
	}
}
