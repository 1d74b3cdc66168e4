package tasks_test

import (
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func TestFiftyWorkersOnTwoHosts(t *testing.T) {
	const workers, each = 50, 4
	s := newShop(t)
	hosts, desks := []string{s.URL, s.Another(s.options).URL}, make([]desk, workers)
	for i := range desks {
		id := fmt.Sprint("r", i)
		s.Post("admin/users", Values{"Id": id, "UserName": id, "Kind": "Service"}).OK()
		s.Post("admin/workers", Values{"Id": "w-" + id, "UserId": id, "Profile": "tight"}).OK()
		desks[i] = desk{s.WithToken(Data[Values](s.Post("admin/users/"+id+"/api-keys", Values{"Name": "A key"}))["Key"].(string))}
	}
	Together(workers*each, func(int) *Answer { return s.dee.tryQueued("a").OK() })

	// Each works from both hosts at once, and the dispatcher gives out work meanwhile.
	var all sync.WaitGroup
	for n := range 2*workers + 2 {
		all.Go(func() {
			random, d := rand.New(rand.NewPCG(9, uint64(n))), s.dee
			if n < 2*workers {
				d = desks[n/2]
			}
			d = desk{d.At(hosts[n%2])}
			for range 6 {
				var a *Answer
				waiting := Data[wire.Page[task]](d.Post("tasks/query", Values{"Queue": "shop", "States": []string{"Idle"}, "Limit": 5})).Items
				switch way := random.IntN(3); {
				case len(waiting) > 0 && n >= 2*workers:
					a = d.try(waiting[0], taskwire.AssignExecutor, to(fmt.Sprint("r", random.IntN(workers)), because))
				case len(waiting) > 0 && way == 0:
					a = d.try(waiting[random.IntN(len(waiting))], taskwire.TakeAndStart)
				case n < 2*workers:
					a = d.next("shop", way == 1)
				default:
					continue
				}
				if a.Status == http.StatusOK && n < 2*workers {
					a = d.try(Data[task](a), []taskwire.Action{"Complete", "Complete", "Start", "Postpone"}[random.IntN(4)])
				}
				if a.Status != http.StatusOK && a.Status != http.StatusConflict && a.Status != http.StatusForbidden {
					t.Errorf("%d %s", a.Status, a.Body)
				}
			}
		})
	}
	all.Wait()

	// The change log is replayed in its order, which for one worker is that of their lock.
	type standing struct{ worker, state string }
	now, takes := map[string]standing{}, 0
	for after := ""; ; {
		feed := s.Feed(after, "Types=task&Limit=1000")
		if after = feed.NextCursor; len(feed.Items) == 0 {
			break
		}
		for _, event := range feed.Items {
			var change taskwire.Change
			Equal(t, nil, json.Unmarshal(event.Data, &change))
			id := event.Resource.ID.String()
			if strings.HasPrefix(event.Type, "task.Take") {
				takes++
				Equal(t, standing{"", "Idle"} == now[id] && change.PerformerWorkerID == "w-"+event.ActorID, true)
			}
			now[id] = standing{change.PerformerWorkerID, string(change.State)}
			counts := map[string]int{}
			for _, other := range now {
				if other.worker != "" && other.worker == change.PerformerWorkerID && other.state != "Completed" {
					counts[""]++
					counts[other.state]++
				}
			}
			if counts[""] > 2 || counts["InProgress"] > 1 || counts["Postponed"] > 1 {
				t.Fatalf("%s has %v after %s.", change.PerformerWorkerID, counts, event.Type)
			}
		}
	}
	Equal(t, []any{workers * each, true}, []any{len(now), takes > workers})
}

func TestARuleAboutTasksCannotBeRaced(t *testing.T) {
	s := newShop(t)
	other := desk{s.ann.At(s.Another().URL)}
	for range 20 {
		site, gone := s.Create("site", nil), s.Create("site", nil)
		var made task
		Together(4, func(i int) *Answer {
			switch i {
			case 0:
				return s.TryUpdate(site, Values{"shut": true})
			case 1:
				made = other.direct("bob", about(site))
			case 2:
				return s.TryDelete(s.Archive(gone))
			}
			return other.tryDirect("bob", about(gone))
		})
		Equal(t, true, s.DB.Int(`SELECT count(*) FROM purlin.tasks WHERE context_id = '`+gone.ID.String()+`'`) == 0 || s.Get(gone.Path()).Status == http.StatusOK)
		const order = `SELECT count(*) FROM purlin.changes shut, purlin.changes made WHERE shut.record_id = '%s' AND shut.version = 2 AND made.record_id = '%s' AND made.id < shut.id`
		Equal(t, 0, s.DB.Int(fmt.Sprintf(order, site.ID, made.ID)))
	}
}

func TestATaskFallsDueOnceOnTwoHosts(t *testing.T) {
	s := newShop(t)
	s.Another(s.options)
	due := s.bob.direct("bob", Values{"DueAt": time.Now().Add(time.Hour)})
	put := s.bob.do(s.bob.direct("bob"), taskwire.Postpone)
	release := s.DB.Hold(`SELECT FROM purlin.tasks WHERE due_at IS NOT NULL FOR UPDATE`)
	s.ahead.Store(int64(2 * time.Hour))
	s.DB.AwaitWaiters(2)
	release()
	s.configure("task-queues/yard", Values{"DisplayName": "Yard"}) // It waits for the writes of both hosts.
	Equal(t, []int{1, 3}, []int{len(s.Feed("", "Types=task.FallDue").Items), len(s.bob.history(put))})
	Equal(t, due, s.bob.get(due))
}

// stock fills the queue shop with so many tasks of some definitions, in turn.
func (s *shop) stock(n int, definitions ...string) {
	Together(n, func(i int) *Answer {
		return s.dee.tryQueued("a", Values{"Definition": definitions[i%len(definitions)]}).OK()
	})
}

func TestTakeNextSharesNoTaskWhileTheConfigurationChanges(t *testing.T) {
	const takers, each = 40, 10
	s := newShop(t)
	s.stock(takers*each, "repair")
	var taken sync.Map
	var all sync.WaitGroup
	var left atomic.Int64
	left.Store(takers)
	for range takers {
		all.Go(func() {
			defer left.Add(-1)
			for range each {
				if a := s.bob.next("shop", false); a.Status == http.StatusServiceUnavailable { // Every attempt met another change.
					continue
				} else if _, again := taken.LoadOrStore(Data[task](a).ID, true); again {
					t.Error("a task was taken twice")
				}
			}
		})
	}
	for i := 0; left.Load() > 0; i++ {
		s.configure("task-queues/yard", Values{"DisplayName": fmt.Sprint(i)})
	}
	all.Wait()
}

func TestTakeNextAmongTasksThatOnlySomeMayStart(t *testing.T) {
	s := newShop(t)
	s.Post("admin/task-definitions", Values{"Key": "audit", "Mode": "Queue", "Grants": []Values{{"Allow": []string{"Start"}, "Roles": []string{"lead"}}}}).OK()
	s.configure("task-queues/shop", Values{"Definitions": []string{"repair", "audit"}})
	s.configure("worker-profiles/tight", Values{"MaxAssigned": nil, "MaxExecuting": 1000})
	s.stock(200, "audit", "repair")
	for range 10 {
		for _, a := range Together(20, func(i int) *Answer { return []desk{s.bob, s.tim}[i%2].next("shop", i%2 == 1) }) {
			if a.Status != http.StatusForbidden {
				a.OK()
			}
		}
	}
}

func TestTakeNextDoesNotSpoilATakeOfTheFirst(t *testing.T) {
	s := newShop(t)
	s.configure("task-queues/shop", Values{"Acquisition": "First"})
	s.configure("worker-profiles/tight", Values{"MaxAssigned": 0})
	s.stock(21, "repair")
	for _, first := range s.bob.list(Values{"Queue": "shop", "Sort": "Queue"})[:20] {
		Equal(t, map[int]int{200: 1, 409: 11}, Statuses(Together(12, func(i int) *Answer {
			if i == 6 {
				return s.bob.try(first, taskwire.Take)
			}
			return s.tim.next("shop", false)
		})))
	}
}
