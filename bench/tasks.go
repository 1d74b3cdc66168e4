package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"net/http"
	"strings"
)

// smallQueue is how many tasks wait in the smaller queue, beside -records in the larger.
const smallQueue = 1000

// taskFiles has limits that are never reached, and so must be checked by each take and start.
var taskFiles = map[string]string{
	"worker-profiles.yaml":  "[{Key: crew, MaxAssigned: 100000, MaxExecuting: 100000}]",
	"task-forms/order.yaml": "{Key: order, Fields: [{Key: address, Type: String, Required: true}, {Key: size, Type: Integer}]}",
	"task-definitions.yaml": "[{Key: repair, Mode: Queue}, {Key: visit, Mode: Queue, Input: order, Contexts: [customer]}]",
	"task-queues.yaml": `
- {Key: flow, Definitions: [repair], Profiles: [crew], Order: Priority}
- {Key: large, Definitions: [repair], Profiles: [crew], Order: Priority}
- {Key: small, Definitions: [repair], Profiles: [crew], Order: Priority}
- {Key: other, Definitions: [repair, visit], Profiles: [crew], Order: Priority}`,
}

// crewSize is how many workers there are. Each holds an equal share of the tasks in a round.
const crewSize = 1000

// measureTasks compares commands with plain updates, and a large queue with a small one.
func measureTasks(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, *ticketCount/4)
	if err != nil {
		return err
	}
	files, err := benchFiles(false)
	maps.Copy(files, taskFiles)
	if err = errors.Join(err, host.apply(files)); err != nil {
		return err
	}
	crew := make([]user, crewSize)
	for i := 0; i < crewSize && err == nil; i++ {
		if crew[i], err = host.addService(fmt.Sprint("w", i)); err == nil {
			err = host.post("admin/workers", host.owner, object{"Id": crew[i].id, "UserId": crew[i].id, "Profile": "crew"}, nil)
		}
	}
	if err == nil {
		err = compareCommands(r, &host, s, crew)
	}
	if err != nil {
		return err
	}
	return compareQueues(r, &host, s, crew)
}

// compareCommands has each round make tasks, and then take, start and complete those. load.lua stops when it has none left.
func compareCommands(r *report, host *purlin, tickets *session, crew []user) error {
	tasks := &session{system: host, dir: tickets.dir + "-tasks", users: crew, customers: tickets.customers}
	turns := []struct {
		title, script string
		rates         []float64
	}{{"Update of a record", "update", nil}, {"Create", "task", nil}, {"Take", "take", nil}, {"Start", "start", nil}, {"Complete", "complete", nil}, {"Create with a Context and an Input", "visit", nil}}
	for round := range 1 + *rounds {
		for i, turn := range turns {
			of := tickets
			if i > 0 {
				of, tasks.listed = tasks, true
				if err := tasks.writeTasks(host, turn.script); err != nil {
					return err
				}
			}
			got, err := of.drive(work{script: turn.script}, connectionCounts[0])
			if err != nil {
				return err
			}
			if log.Printf("%-40s %6.0f /s", turn.title, got.rate); round > 0 { // The first warms up.
				turns[i].rates = append(turns[i].rates, got.rate)
			}
		}
	}
	r.notef("\n| Tasks, %d connections | /s | Of plain updates |\n|---|--:|--:|", connectionCounts[0])
	for _, turn := range turns {
		r.notef("| %s | %.0f | %.0f%% |", turn.title, middle(turn.rates), 100*middle(turn.rates)/middle(turns[0].rates))
	}
	return nil
}

// writeTasks is writeData for the tasks that a command can be given for. One that waits goes to the workers in turn.
func (s *session) writeTasks(host *purlin, script string) error {
	var lines strings.Builder
	state := map[string]string{"take": "Idle", "start": "Idle", "complete": "InProgress"}[script]
	for cursor, n := "", 0; state != ""; {
		var page struct {
			NextCursor string
			Items      []struct{ ID, RowVersion, ExecutorWorkerID string }
		}
		if err := host.post("tasks/query", host.owner, object{"Queue": "flow", "States": []string{state}, "Sort": "Queue", "Limit": 1000, "Cursor": cursor}, &page); err != nil {
			return err
		}
		for _, t := range page.Items {
			worker := n % crewSize
			if _, _ = fmt.Sscanf(t.ExecutorWorkerID, "w%d", &worker); (t.ExecutorWorkerID == "") == (script == "take") {
				fmt.Fprintln(&lines, t.ID, worker+1, t.RowVersion, "-")
				n++
			}
		}
		if cursor = page.NextCursor; cursor == "" {
			break
		}
	}
	return s.writeLists(s.dir+".lua", lines.String())
}

func compareQueues(r *report, host *purlin, s *session, crew []user) error {
	fill := func(queue string, n int) error {
		return inParallel(n, func(i int) error {
			return host.post("tasks", host.owner, object{"Definition": "repair", "Queue": queue, "Subject": fmt.Sprint("Task ", i), "Priority": i % 5}, nil)
		})
	}
	log.Printf("making %d tasks", *recordCount)
	if err := errors.Join(fill("large", *recordCount), fill("small", smallQueue)); err != nil {
		return err
	} else if _, err := runClient(s.dir, "psql", "-X", "-c", "VACUUM ANALYZE"); err != nil {
		return err
	}
	r.notef("\n| Queues of %d : %d tasks | Time (ms) | Ratio |\n|---|--:|--:|", *recordCount, smallQueue)
	for _, read := range []struct {
		title string
		path  func(queue string) string
		body  func(queue string) object
	}{
		{"Available list of 50", func(string) string { return "tasks/query" }, func(queue string) object { return object{"Scope": "Available", "Queue": queue} }},
		{"Visible list of 50", func(string) string { return "tasks/query" }, func(queue string) object { return object{"Queue": queue} }},
		{"Take next", func(queue string) string { return "task-queues/" + queue + "/take-next" }, func(string) object { return object{} }},
	} {
		times, err := timeInTurns(2, func(which, repeat int) error {
			queue := []string{"large", "small"}[which]
			return host.call(http.MethodPost, "/api/workspace/"+read.path(queue), crew[repeat%crewSize].token, read.body(queue), nil)
		})
		if err != nil {
			return err
		}
		r.notef("| %s | %.2f : %.2f | %.1f× |", read.title, times[0], times[1], times[0]/times[1])
	}
	return nil
}
