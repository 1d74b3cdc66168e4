package tasks

import (
	"cmp"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// The errors of naming a part of the configuration.
var (
	ErrNoDefinition = fault.NotFound("tasks.definition.notFound", "There is no such task definition.")
	ErrNoQueue      = fault.NotFound("tasks.queue.notFound", "There is no such queue, or you have no part in it.")
)

var setupPart = config.NewPart[*setup]("tasks")

// setup is the tasks' configuration, joined up. It never changes.
type setup struct {
	definitions map[string]*definition
	queues      map[string]*queue
	// workers is by their own ids, and byUser by those of their users.
	workers, byUser map[string]*worker
	// automatic lists the queues that assign their tasks by themselves.
	automatic []*queue
	// digest changes whenever who may see what might have.
	digest func() string
}

type definition struct {
	taskwire.Definition
	grants map[taskwire.Action]taskwire.Grant
	// forms is by part, and has nil for none.
	forms    [2]*model.Definition
	contexts []*model.Definition
}

type queue struct {
	taskwire.Queue
	// members lists the pool's active workers, by id.
	members []*worker
	// dispatchers holds the ids of users.
	dispatchers map[string]bool
}

type worker struct {
	taskwire.Worker
	profile taskwire.Profile
	// pools lists the queues that they are a member of.
	pools []string
}

func sortedValues[T any](byKey map[string]T) (values []T) {
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		values = append(values, byKey[key])
	}
	return values
}

func newSetup(snapshot *config.Snapshot) *setup {
	s := &setup{definitions: map[string]*definition{}, queues: map[string]*queue{}, workers: map[string]*worker{}, byUser: map[string]*worker{}}
	for id, declared := range workersPart.In(snapshot) {
		w := &worker{Worker: declared, profile: profilesPart.In(snapshot)[declared.Profile]}
		s.workers[id], s.byUser[w.UserID] = w, w
	}
	for key, declared := range definitionsPart.In(snapshot) {
		s.definitions[key] = newDefinition(model.Part.In(snapshot), declared)
	}
	everyone := sortedValues(s.workers)
	for _, declared := range sortedValues(queuesPart.In(snapshot)) {
		q := &queue{Queue: declared, dispatchers: map[string]bool{}}
		for _, w := range everyone {
			if w.isIn(q.Pool) {
				q.members, w.pools = append(q.members, w), append(w.pools, q.Key)
			}
		}
		for _, id := range q.Dispatchers {
			if w := s.workers[id]; w != nil {
				id = w.UserID
			}
			q.dispatchers[id] = true
		}
		if s.queues[q.Key] = q; q.Assignment != taskwire.NoAssignment {
			s.automatic = append(s.automatic, q)
		}
	}
	s.digest = sync.OnceValue(func() string {
		all, _ := json.Marshal([]any{workersPart.In(snapshot), definitionsPart.In(snapshot), queuesPart.In(snapshot)}, json.Deterministic(true)) // It was read from JSON.
		return fmt.Sprintf("%.8x", sha256.Sum256(all))
	})
	return s
}

func newDefinition(catalog *model.Catalog, declared taskwire.Definition) *definition {
	d := &definition{Definition: declared, grants: grantsOf(declared.Grants)}
	for i, key := range []string{d.Input, d.Working} {
		d.forms[i] = find(catalog, forms, key)
	}
	for _, key := range d.Contexts {
		if found := find(catalog, model.Records, key); found != nil {
			d.contexts = append(d.contexts, found)
		}
	}
	return d
}

// find returns a definition of a family, or nil.
func find(catalog *model.Catalog, family *model.Family, name string) *model.Definition {
	if view, absent := catalog.Unlimited(family.Key(name), nil); absent == nil && view.Family == family {
		return view.Definition
	}
	return nil
}

func (w *worker) isIn(pool taskwire.Pool) bool {
	return !w.Inactive && (slices.Contains(pool.Workers, w.ID) || slices.Contains(pool.Profiles, w.Profile))
}

func (w *worker) label() string { return cmp.Or(w.DisplayName, w.ID) }

func (d *definition) label() string { return cmp.Or(d.DisplayName, d.Key) }

// admits reports whether a worker can be the Responsible of one of its tasks.
func (d *definition) admits(w *worker) bool {
	return !w.Inactive && len(d.Workers)+len(d.Profiles) == 0 || w.isIn(d.Pool)
}

// choices lists the outcomes, or the reasons, of which an action needs one.
func (d *definition) choices(action taskwire.Action) (found []taskwire.Choice) {
	if action == taskwire.Complete {
		return d.Outcomes
	}
	for _, reason := range d.Reasons {
		if slices.Contains(reason.For, action) {
			found = append(found, reason.Choice)
		}
	}
	return found
}

func (s *setup) definitionNamed(key string) (*definition, *fault.Error) {
	if d := s.definitions[key]; d != nil {
		return d, nil
	}
	return nil, ErrNoDefinition.Msgf("There is no task definition %s.", fault.Quote(key)).At("Definition")
}

// AccessDigest changes whenever the access to the tasks of a context might have. It is "" for any other context.
func AccessDigest(snapshot *config.Snapshot, contextID string) string {
	if strings.HasPrefix(contextID, string(taskPrefix)) {
		return setupPart.In(snapshot).digest()
	}
	return ""
}

// UserOfRole names a task definition or a queue that relies on a role, or gives "".
func UserOfRole(snapshot *config.Snapshot, role string) string {
	for _, d := range sortedValues(definitionsPart.In(snapshot)) {
		if slices.Contains(rolesOf(&d), role) {
			return "the task definition " + d.Key
		}
	}
	for _, q := range sortedValues(queuesPart.In(snapshot)) {
		if slices.Contains(q.DispatcherRoles, role) {
			return "the task queue " + q.Key
		}
	}
	return ""
}

func rolesOf(d *taskwire.Definition) []string {
	roles := slices.Clone(d.Administrators)
	for _, grant := range d.Grants {
		roles = append(roles, grant.Roles...)
	}
	return roles
}
