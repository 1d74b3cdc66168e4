package tasks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The limits of the configuration. MaxListed applies to each list of a definition or a queue but that of its workers.
const (
	MaxListed       = 200
	MaxInstructions = 64 << 10
	// MaxDelay is the longest postponement, in seconds.
	MaxDelay = 366 * 24 * 60 * 60
)

// ErrBadConfiguration reports a mistake in a task definition, a queue, a worker or a profile.
var ErrBadConfiguration = fault.Refused("tasks.configuration.invalid", "The configuration of tasks is not valid.")

// reasoned lists the actions that a reason can be for.
var reasoned = []taskwire.Action{taskwire.Pause, taskwire.Block, taskwire.Postpone, taskwire.Cancel}

// checker fills in an item's defaults, and collects its mistakes, each at the path of its member.
type checker struct {
	draft    *config.Snapshot
	problems fault.List
}

func (c *checker) require(holds bool, member, format string, args ...any) {
	if !holds {
		c.problems.Add(ErrBadConfiguration.Msgf(format, args...).At(member))
	}
}

func (c *checker) label(member, text string) {
	c.require(value.IsLine(text, model.MaxLabelLength), member, "%s must be one line of %d characters at most.", member, model.MaxLabelLength)
}

func (c *checker) limit(member string, limit *int) {
	c.require(limit == nil || *limit >= 0, member, "%s cannot be negative. Leave it out for no limit.", member)
}

type enum[T any] interface {
	~string
	Enum() []T
}

func (c *checker) oneOf[T enum[T]](member string, given *T, fallback T) {
	*given = cmp.Or(*given, fallback)
	c.require(slices.Contains(fallback.Enum(), *given), member, "%s is one of %s.", member, fault.Choices(fallback.Enum()))
}

// each requires that every name of a list stands for something.
func (c *checker) each(member, what string, names []string, exists func(string) bool) {
	c.require(len(names) <= MaxListed, member, "%s lists %d at most.", member, MaxListed)
	for _, name := range names[:min(len(names), MaxListed)] {
		c.require(exists(name), member, "There is no %s %s.", what, fault.Quote(name))
	}
}

func (c *checker) hasProfile(key string) bool {
	_, exists := profilesPart.In(c.draft)[key]
	return exists
}

func (c *checker) roles(member string, roles []string) {
	c.each(member, "role", roles, principals.RolesPart.In(c.draft).Has)
}

// pool leaves the workers unchecked, since the same files serve installations with other people.
func (c *checker) pool(pool taskwire.Pool) {
	c.require(len(pool.Workers) <= MaxWorkers, "Workers", "Workers lists %d at most.", MaxWorkers)
	c.each("Profiles", "worker profile", pool.Profiles, c.hasProfile)
}

func (c *checker) profile(p *taskwire.Profile) {
	c.label("DisplayName", p.DisplayName)
	c.limit("MaxAssigned", p.MaxAssigned)
	c.limit("MaxExecuting", p.MaxExecuting)
	c.limit("MaxPostponed", p.MaxPostponed)
}

func (c *checker) worker(w *taskwire.Worker) {
	c.label("DisplayName", w.DisplayName)
	c.require(w.Profile == "" || c.hasProfile(w.Profile), "Profile", "There is no worker profile %s.", fault.Quote(w.Profile))
}

func (c *checker) queue(q *taskwire.Queue) {
	c.label("DisplayName", q.DisplayName)
	c.oneOf("State", &q.State, taskwire.Active)
	c.oneOf("Order", &q.Order, taskwire.ByEntry)
	c.oneOf("Acquisition", &q.Acquisition, taskwire.Any)
	c.oneOf("Assignment", &q.Assignment, taskwire.NoAssignment)
	c.oneOf("Return", &q.Return, taskwire.NotAllowed)
	c.limit("MaxPostponed", q.MaxPostponed)
	c.pool(q.Pool)
	c.roles("DispatcherRoles", q.DispatcherRoles)
	c.each("Dispatchers", "worker or user", q.Dispatchers, func(id string) bool { return id != "" && value.IsStorable(id) })
	c.each("Definitions", "task definition with the Mode Queue named", q.Definitions, func(key string) bool { return definitionsPart.In(c.draft)[key].Mode == taskwire.Queued })
}

func (c *checker) definition(d *taskwire.Definition) {
	c.label("DisplayName", d.DisplayName)
	c.require(value.IsLine(d.NumberPrefix, model.MaxPrefix), "NumberPrefix", "NumberPrefix must be one line of %d characters at most.", model.MaxPrefix)
	c.oneOf("Mode", &d.Mode, taskwire.Direct)
	c.oneOf("Subject", &d.Subject, taskwire.Optional)
	c.oneOf("DueAt", &d.DueAt, taskwire.Optional)
	c.oneOf("Context", &d.Context, taskwire.Optional)
	if d.Mode == taskwire.Direct {
		c.require(d.Responsible == "", "Responsible", "Direct work always has a Responsible, so leave this out.")
	} else {
		c.oneOf("Responsible", &d.Responsible, taskwire.Optional)
	}
	c.require(d.Context != taskwire.Required || len(d.Contexts) > 0, "Contexts", "A Context is required, so Contexts must list a definition.")
	c.require(len(d.Instructions) <= MaxInstructions && value.IsStorable(d.Instructions), "Instructions", "Instructions are text of up to 64 KiB.")
	c.pool(d.Pool)
	c.roles("Administrators", d.Administrators)
	c.parts(d)
	if p := d.Postponement; p != nil {
		c.require(p.Seconds > 0 && p.Seconds <= MaxDelay && p.Attempts > 0, "Postponement", "A Postponement has Seconds from 1 to %d, and Attempts of 1 or more.", MaxDelay)
	}
	if max(len(d.Grants), len(d.Reasons), len(d.Outcomes)) > MaxListed {
		c.require(false, "", "A definition has at most %d each of grants, reasons and outcomes.", MaxListed)
		return
	}
	c.grants(d.Grants)
	c.choices(d)
}

func (c *checker) parts(d *taskwire.Definition) {
	catalog := model.Part.In(c.draft)
	c.each("Contexts", "definition", d.Contexts, func(key string) bool { return find(catalog, model.Records, key) != nil })
	for i, key := range []string{d.Input, d.Working} {
		c.require(key == "" || find(catalog, forms, key) != nil, string(parts[i]), "There is no form %s.", fault.Quote(key))
	}
	c.require(d.Input == "" || d.Input != d.Working, "Working", "Input and Working need a form each.")
	c.require(isSubset(d.WorkingStates, unfinished), "WorkingStates", "WorkingStates lists some of %s.", fault.Choices(unfinished))
}

func isSubset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(one T) bool { return !slices.Contains(all, one) })
}

func (c *checker) grants(grants []taskwire.Grant) {
	grantable := slices.Sorted(maps.Keys(defaultGrants))
	for i, g := range grants {
		path := fmt.Sprintf("Grants[%d].", i)
		c.require(len(g.Allow) > 0 && isSubset(g.Allow, grantable), path+"Allow", "Allow lists some of %s.", fault.Choices(grantable))
		c.require(isSubset(g.To, taskwire.Creator.Enum()), path+"To", "To lists some of %s. Name roles in Roles.", fault.Choices(taskwire.Creator.Enum()))
		c.require(!slices.Contains(g.To, taskwire.Reporter) || !slices.Contains(g.Allow, taskwire.View), path+"To", "Being the Reporter cannot give View.")
		c.roles(path+"Roles", g.Roles)
	}
}

func (c *checker) choices(d *taskwire.Definition) {
	taken := map[[2]string]bool{}
	check := func(list string, i int, choice taskwire.Choice) {
		path := fmt.Sprintf("%s[%d].", list, i)
		c.require(model.CodePattern.MatchString(choice.Key) && !taken[[2]string{list, choice.Key}], path+"Key", "Each needs a Key of its own, of letters, digits and the signs _.- and starting with a letter.")
		c.label(path+"DisplayName", choice.DisplayName)
		taken[[2]string{list, choice.Key}] = true
	}
	for i, reason := range d.Reasons {
		check("Reasons", i, reason.Choice)
		c.require(len(reason.For) > 0 && isSubset(reason.For, reasoned), fmt.Sprintf("Reasons[%d].For", i), "For lists some of %s.", fault.Choices(reasoned))
	}
	for i, outcome := range d.Outcomes {
		check("Outcomes", i, outcome)
	}
}
