package accesstest

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var worlds = flag.Int("worlds", 2, "how many seeds TestEveryPathAgreesWithTheChecker takes")

const (
	rounds = 5
	shared = `
Search: [name]
Fields:
  - {Key: name, Type: String}
  - {Key: level, Type: Integer}
  - {Key: open, Type: Boolean}
  - {Key: owner, Type: User}
  - {Key: team, Type: Group}
  - {Key: lead, Type: Responsibility}
  - {Key: crew, Type: Responsibility}`
	randomProjects = "Key: project\nParent: parent" + shared + `
  - {Key: parent, Type: Reference, Target: project}
  - {Key: tasks, Type: InverseReference, Target: task, Via: project}`
	randomTasks = "Key: task" + shared + `
  - {Key: project, Type: Reference, Target: project}
  - {Key: peer, Type: Reference, Target: task}`
)

var (
	entities = []string{"project", "task"}
	// upward names each definition's reference to a project.
	upward = map[string]string{"project": "parent", "task": "project"}
)

// world is a workspace, and what the checker knows of it.
type world struct {
	*checker
	*Workspace
	t      *testing.T
	things map[string][]*thing
	// written counts the writes that were allowed and refused.
	written map[bool]int
}

// Each round draws new access statements, and moves the clock on. The writes of one round stay for the next.
func TestEveryPathAgreesWithTheChecker(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*worlds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			time := &clock{}
			w := &world{
				checker:   &checker{Rand: rand.New(rand.NewPCG(seed, 4)), access: map[string][]statement{}},
				Workspace: New(t, time.option).Define(randomProjects, randomTasks), t: t, things: map[string][]*thing{}, written: map[bool]int{},
			}
			people := w.populate()
			for ; w.now < rounds; w.now++ {
				time.Store(int32(w.now))
				projects, tasks := w.drawAccess("project"), w.drawAccess("task")
				if w.Define(randomProjects+projects, randomTasks+tasks); w.now == rounds-2 {
					Equal(t, nil, w.Host.Sweep(t.Context()))
				}
				for _, p := range people {
					for _, entity := range entities {
						w.checkRecords(p, entity)
						w.checkPages(p, entity)
						w.checkIncludes(p, entity)
						w.checkWrites(p, entity)
					}
				}
				if t.Failed() {
					t.Fatalf("in round %d, with\nproject%s\ntask%s", w.now, projects, tasks)
				}
			}
			Equal(t, 2, len(w.written))
		})
	}
}

func (w *world) populate() (people []*person) {
	for _, id := range []string{"r0", "r1"} {
		w.Post("admin/roles", Values{"Id": id, "Name": id}).OK()
	}
	for _, id := range userIDs {
		roles := pick(w.checker, nil, []string{"r0"}, []string{"r1"}, []string{"r0", "r1"})
		people = append(people, &person{Client: w.User(id, roles...), id: id, roles: roles})
	}
	for i := range 20 { // Ann is in too many groups for a query each.
		id, members := fmt.Sprint("g", i), []string(nil)
		for _, p := range people {
			if i < len(groupIDs) && w.IntN(3) == 0 || i >= len(groupIDs) && p.id == "ann" {
				p.groups, members = append(p.groups, id), append(members, p.id)
			}
		}
		addGroup(w.Workspace, id, members...)
	}
	for _, entity := range entities {
		for range 9 {
			r, values := w.drawThing(entity, "owner", true)
			r.Record = w.Create(entity, values)
			w.things[entity] = append(w.things[entity], r)
		}
	}
	return people
}

// drawLink picks one of the first records of a definition, or none.
func (w *world) drawLink(entity string, among int) (*thing, any) {
	if among == 0 || w.IntN(5) == 0 {
		return nil, nil
	}
	target := w.things[entity][max(w.IntN(among), w.IntN(among))]
	return target, target.ID
}

func (w *world) drawThing(entity, creator string, staged bool) (*thing, Values) {
	r := &thing{
		Entity: entity, name: fmt.Sprint(pick(w.checker, "alpha", "omega"), len(w.things[entity])), creator: creator, level: w.IntN(4), open: w.IntN(2) == 0,
		owner: pick(w.checker, userIDs...), team: pick(w.checker, groupIDs...), links: map[string]*thing{}, terms: map[string][]term{},
	}
	values := Values{"name": r.name, "level": r.level, "open": r.open, "owner": r.owner, "team": r.team}
	if r.links[upward[entity]], values[upward[entity]] = w.drawLink("project", len(w.things["project"])); entity == "task" {
		r.links["peer"], values["peer"] = w.drawLink("task", len(w.things["task"]))
	}
	for _, duty := range duties {
		if staged {
			r.terms[duty], values[duty] = w.drawTerms()
		}
	}
	return r, values
}

func (w *world) expect(p *person, what, want, got any) {
	w.t.Helper()
	if fmt.Sprint(want) != fmt.Sprint(got) {
		w.t.Errorf("%s %v %v: %v\nwant %v\n got %v", p.id, p.roles, p.groups[:min(3, len(p.groups))], what, want, got)
	}
}

func (w *world) checkRecords(p *person, entity string) {
	for _, r := range w.things[entity] {
		answer, next := p.Get(r.Path()+"?WithActions=true"), w.next(p, r)
		if w.expect(p, "get "+entity+" "+r.name, map[bool]int{true: 404, false: 200}[next == nil], answer.Status); answer.Success {
			w.expect(p, "actions of "+entity+" "+r.name, next, Data[Record](answer).Actions)
		}
		var explained []entitywire.Action
		for _, verdict := range Data[entitywire.Explanation](w.Get(r.Path() + "/access?UserId=" + p.id)).Actions {
			applies := slices.ContainsFunc(verdict.Statements, func(s entitywire.StatementVerdict) bool { return s.Applies })
			w.expect(p, []any{entity, r.name, verdict}, w.allows(p, string(verdict.Action), r), applies)
			if verdict.Action == entitywire.Create {
				w.expect(p, []any{entity, r.name, verdict}, applies, verdict.Allowed)
			} else if verdict.Allowed {
				explained = append(explained, verdict.Action)
			}
		}
		w.expect(p, "explain "+entity+" "+r.name, next, explained)
		if w.IntN(4) == 0 {
			w.expect(p, "history of "+r.name, w.may(p, "ViewHistory", r), p.Get(r.Path()+"/changes").Success)
			w.expect(p, "timeline of "+r.name, w.may(p, "ViewHistory", r), p.Get(r.Path()+"/responsibilities?Closed=true").Success)
		}
	}
}

func (w *world) checkPages(p *person, entity string) {
	up := upward[entity]
	for _, match := range []struct {
		request Values
		holds   func(*thing) bool
	}{
		{Values{}, func(*thing) bool { return true }},
		{Values{"Archived": "Include"}, func(*thing) bool { return true }},
		{Values{"Filter": "record.level >= 1"}, func(r *thing) bool { return r.level >= 1 }},
		{Values{"Filter": "!assignedToUser(record.crew, user.Id)"}, func(r *thing) bool { return !w.held(r, "crew", p.id) }},
		{Values{"Filter": "!record." + up + ".open"}, func(r *thing) bool { return !w.may(p, "View", r.links[up]) || !r.links[up].open }},
		{Values{"Search": "alpha"}, func(r *thing) bool { return strings.HasPrefix(r.name, "alpha") }},
	} {
		found := slices.DeleteFunc(slices.Clone(w.things[entity]), func(r *thing) bool {
			return !w.may(p, "View", r) || !match.holds(r) || r.archived && match.request["Archived"] == nil
		})
		figures := p.Post("entity/"+entity+"/instances/aggregate", with(match.request, Values{"Measures": []Values{{"Function": "Count"}}}))
		if !figures.Success { // Someone who may view nothing of a definition can neither query it nor name its fields.
			blind := map[bool]string{true: entity, false: "project"}[figures.Status == http.StatusForbidden]
			w.expect(p, []any{match.request, figures.Body}, false, slices.ContainsFunc(w.things[blind], func(r *thing) bool { return w.may(p, "View", r) }))
			continue
		}
		w.expect(p, []any{"aggregate", entity, match.request}, len(found), string(Data[entitywire.AggregateResult](figures).Items[0].Values[0]))
		for _, sort := range []string{pick(w.checker, "Number", "-Number"), pick(w.checker, "Number", "-Number", "level", "-level")} {
			want := slices.Clone(found)
			if strings.HasSuffix(sort, "level") {
				slices.SortStableFunc(want, func(a, b *thing) int { return cmp.Compare(a.level, b.level) })
			}
			if sort[0] == '-' {
				slices.Reverse(want)
			}
			w.checkPaging(p, entity, want, with(match.request, Values{
				"Sort": []string{sort}, "Limit": pick(w.checker, 1, 2, 3, 50), "Count": w.IntN(2) == 0, "WithActions": w.IntN(3) == 0, "Select": []string{"name"},
			}))
		}
	}
}

func with(a, b Values) Values {
	maps.Copy(b, a)
	return b
}

func names(things []*thing) (all []string) {
	for _, r := range things {
		all = append(all, r.name)
	}
	return all
}

func (w *world) checkPaging(p *person, entity string, want []*thing, request Values) {
	var got []string
	for {
		page := p.Query(entity, request)
		if request["Count"] == true {
			w.expect(p, []any{"count", entity, request}, len(want), *page.TotalCount)
		}
		for _, r := range page.Items {
			if request["WithActions"] == true && len(got) < len(want) {
				w.expect(p, []any{"actions", entity, request}, w.next(p, want[len(got)]), r.Actions)
			}
			got = append(got, r.Text("name"))
		}
		if page.NextCursor == nil {
			w.expect(p, []any{entity, request}, names(want), got)
			return
		}
		request["Cursor"] = *page.NextCursor
	}
}

func (w *world) checkIncludes(p *person, entity string) {
	path, target := upward[entity], "project"
	if entity == "project" && w.IntN(2) == 0 {
		path, target = "tasks", "task"
	}
	answer := p.TryQuery(entity, Values{"Include": []string{path}, "Archived": "Include"})
	visible := slices.DeleteFunc(slices.Clone(w.things[entity]), func(r *thing) bool { return !w.may(p, "View", r) })
	if !answer.Success {
		w.expect(p, answer.Body, false, len(visible) > 0 && slices.ContainsFunc(w.things[target], func(r *thing) bool { return w.may(p, "View", r) }))
		return
	}
	var want, got [][]string
	for _, r := range visible {
		want = append(want, names(slices.DeleteFunc(slices.Clone(w.things[target]), func(other *thing) bool {
			return !w.may(p, "View", other) || r.links[path] != other && (path != "tasks" || other.links["project"] != r || other.archived)
		})))
	}
	for i, r := range Data[wire.Page[Record]](answer).Items {
		got = append(got, nil)
		for _, included := range r.Included[path] {
			got[i] = append(got[i], Record{Record: included}.Text("name"))
		}
	}
	w.expect(p, "include "+entity+"."+path, want, got)
}

// wrote checks the answer to a write, and reports whether it was done.
func (w *world) wrote(p *person, what any, visible, allowed bool, answer *Answer) bool {
	w.t.Helper()
	w.written[allowed]++
	w.expect(p, []any{what, answer.Body}, []bool{allowed, !visible, false}, []bool{answer.Success, answer.Status == http.StatusNotFound, answer.Status >= 500})
	return answer.Success
}

func (w *world) mayPointTo(p *person, target *thing) bool {
	return target == nil || w.may(p, "View", target) && !target.archived
}

func (w *world) checkWrites(p *person, entity string) {
	for place, r := range w.things[entity] {
		visible := w.may(p, "View", r)
		switch w.IntN(5) {
		case 0, 1:
			w.checkUpdate(p, r, place)
		case 2:
			duty := pick(w.checker, duties...)
			terms, subjects := w.drawTerms()
			answer := tryAssign(p.Client, r.Record, duty, assignments(w.Client, r.Record, "").RowVersion, subjects...)
			if w.wrote(p, "assign "+r.name, visible, w.may(p, "Assign", r) && !r.archived, answer) {
				r.terms[duty] = terms
			}
		case 3:
			action, try := "Archive", p.TryArchive
			if r.archived {
				action, try = "Restore", p.TryRestore
			}
			if (r.archived || w.IntN(2) == 0) && w.wrote(p, action+" "+r.name, visible, w.may(p, action, r), try(r.Record)) {
				r.Record, r.archived = w.Read(r.Record), !r.archived
			}
		}
	}
	r, values := w.drawThing(entity, p.id, w.IntN(2) == 0)
	unstaged := *r
	unstaged.terms = nil
	allowed := w.allows(p, "Create", r) && w.mayPointTo(p, r.links[upward[entity]]) && w.mayPointTo(p, r.links["peer"]) &&
		(len(r.terms["lead"])+len(r.terms["crew"]) == 0 || w.may(p, "Assign", &unstaged))
	if answer := p.TryCreate(entity, values); w.wrote(p, values, true, allowed, answer) {
		r.Record.Record = Data[entitywire.Record](answer)
		w.expect(p, "the new record's values", w.may(p, "View", r), len(r.Values) > 0)
		w.things[entity] = append(w.things[entity], r)
	}
}

// checkUpdate moves a project only below an earlier one, which makes no cycle.
func (w *world) checkUpdate(p *person, r *thing, place int) {
	before, visible, allowed := *r, w.may(p, "View", r), w.may(p, "Update", r) && !r.archived
	link, entity, among := "parent", "project", place
	if r.Entity == "task" {
		if link = pick(w.checker, "project", "peer"); link == "peer" {
			entity = "task"
		}
		among = len(w.things[entity])
	}
	values, target := Values{"level": w.IntN(4)}, r.links[link]
	if w.IntN(2) == 0 {
		target, values[link] = w.drawLink(entity, among)
	}
	allowed = allowed && (target == r.links[link] || w.mayPointTo(p, target))
	r.links = maps.Clone(r.links)
	r.level, r.links[link] = values["level"].(int), target
	if answer := p.TryUpdate(r.Record, values); w.wrote(p, []any{r.Entity, r.name, values}, visible, allowed && w.may(p, "Update", r), answer) {
		r.RowVersion = Data[Record](answer).RowVersion
	} else {
		*r = before
	}
}

// Random statements seldom make a gap in what a user may view on the way up, so this tree has every pattern of four levels.
func TestAnActionPassesOnlyThroughVisibleAncestors(t *testing.T) {
	t.Parallel()
	isLevel := func(levels ...int) *condition {
		return &condition{holds: func(_ *person, r *thing) bool { return slices.Contains(levels, r.level) }}
	}
	w := &world{t: t, things: map[string][]*thing{}, checker: &checker{access: map[string][]statement{
		"project": {
			{role: "everyone", allow: []string{"View"}, where: isLevel(1, 2)},
			{role: "everyone", allow: []string{"Update"}, where: isLevel(2, 4)},
			{role: "everyone", allow: []string{"View"}, where: isLevel(3), inherit: "parent"},
			{role: "everyone", allow: []string{"Update"}, inherit: "parent"},
		},
		"task": {{role: "everyone", allow: []string{"View"}, inherit: "project", as: "Update"}},
	}}}
	w.Workspace = New(t).Define(randomProjects+`
Access:
  - {Role: everyone, Allow: [View], Where: "record.level in [1, 2]"}
  - {Role: everyone, Allow: [Update], Where: "record.level in [2, 4]"}
  - {Role: everyone, Allow: [View], Where: record.level == 3, Inherit: parent}
  - {Role: everyone, Allow: [Update], Inherit: parent}`, randomTasks+`
Access: [{Role: everyone, Allow: [View], Inherit: project, As: Update}]`)
	items := map[string][]Values{}
	add := func(entity, name string, level int, above *thing) *thing {
		r := &thing{Entity: entity, name: name, level: level, links: map[string]*thing{upward[entity]: above}}
		values := Values{"name": name, "level": level}
		if r.ID = uuid.New(); above != nil {
			values[upward[entity]] = above.ID
		}
		w.things[entity], items[entity] = append(w.things[entity], r), append(items[entity], Values{"Id": r.ID, "Values": values})
		return r
	}
	var grow func(name string, above *thing)
	grow = func(name string, above *thing) {
		for level := 1; level <= 4 && len(name) < 4; level++ {
			project := add("project", fmt.Sprint(name, level), level, above)
			add("task", project.name, 0, project)
			grow(project.name, project)
		}
	}
	grow("", nil)
	ann := &person{Client: w.User("ann"), id: "ann"}
	for _, entity := range entities {
		bulk(w.Client, entity, "bulk-create", nil, items[entity]...)
		visible := slices.DeleteFunc(w.things[entity], func(r *thing) bool { return !w.may(ann, "View", r) })
		w.checkPaging(ann, entity, visible, Values{"Limit": 1000, "WithActions": true})
	}
}
