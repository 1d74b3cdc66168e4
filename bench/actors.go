package main

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	busySagas, sagaSteps = 1000, 3
	waitingSagas         = 10_000
)

// measureActors runs the library beside Proto.Actor, and then actors and sagas in a host beside plain updates.
func measureActors(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, *ticketCount/4)
	if err != nil {
		return err
	}
	table, err := runClient(s.dir, "bin/bench-actors", "-seconds", strconv.Itoa(*seconds), "-rounds", strconv.Itoa(*rounds))
	if err != nil {
		return err
	}
	r.notef("\n%s", table)
	files, err := benchFiles(false)
	source, unread := os.ReadFile("bench/hosted/main.go.txt")
	files["main.go"] = string(source)
	if err := errors.Join(err, unread, host.apply(files)); err != nil {
		return err
	}
	if err := compareAsks(r, &host, s); err != nil {
		return err
	}
	return timeSagas(r, &host, files)
}

func compareAsks(r *report, host *purlin, s *session) error {
	err := inParallel(1000, func(i int) error {
		return host.post(fmt.Sprintf("actors/counter/1000-%d/add", i+1), host.owner, object{"By": 1}, nil)
	})
	if err != nil {
		return err
	}
	turns := []struct {
		title, script string
		connections   int
		rates         []float64
	}{
		{"Update of a record", "update", 32, nil}, {"Command with an event, 1,000 actors", "addToMany", 32, nil}, {"Command with an event, one actor", "addToOne", 32, nil},
		{"Command with no event or key, 1,000 actors", "readMany", 32, nil}, {"Command with an event, one connection", "addToMany", 1, nil},
	}
	for range *rounds {
		for i, turn := range turns {
			got, err := s.drive(work{script: turn.script}, turn.connections)
			if err != nil {
				return err
			}
			log.Printf("%-45s %6.0f /s", turn.title, got.rate)
			turns[i].rates = append(turns[i].rates, got.rate)
		}
	}
	r.notef("| Over REST, 32 connections | /s | Of plain updates |\n|---|--:|--:|")
	for _, turn := range turns {
		r.notef("| %s | %.0f | %.0f%% |", turn.title, middle(turn.rates), 100*middle(turn.rates)/middle(turns[0].rates))
	}
	return nil
}

func timeSagas(r *report, host *purlin, files map[string]string) error {
	execute := func(id string, steps int) error {
		var ended struct{ Data struct{ Result int } }
		err := errors.Join(host.post("actors/errand/"+id+"/start", host.owner, object{"Steps": steps, "Waits": false}, nil),
			host.call(http.MethodGet, "/api/workspace/actors/errand/"+id+"?WaitSeconds=60", host.owner, nil, &ended))
		if err == nil && ended.Data.Result != steps {
			err = fmt.Errorf("the saga %s has not completed", id)
		}
		return err
	}
	deploy := func(revision string) error {
		files["main.go"] = strings.Replace(files["main.go"], "By a saga", "By a saga"+revision, 1)
		return host.apply(files)
	}
	var took []time.Duration
	for _, timed := range []func() error{
		func() error {
			return inParallel(busySagas, func(i int) error { return execute(fmt.Sprint("busy", i), sagaSteps) })
		},
		func() error { return execute("short", 100) },
		func() error { return execute("long", 1000) },
		func() error { return deploy("!") },
		func() error {
			return inParallel(waitingSagas, func(i int) error {
				return host.post(fmt.Sprint("actors/errand/waiting", i, "/start"), host.owner, object{"Steps": 0, "Waits": true}, nil)
			})
		},
		func() error { return deploy("?") },
	} {
		began := time.Now()
		if err := timed(); err != nil {
			return err
		}
		took = append(took, time.Since(began).Round(time.Millisecond))
	}
	r.notef("\nSagas whose %d steps each create a record, started and awaited: %.0f/s. One saga of 100 such steps takes %v, and one of 1,000 takes %v.",
		sagaSteps, busySagas/took[0].Seconds(), took[1], took[2])
	r.notef("A deploy takes %v with no unfinished sagas, and %v with %d.", took[3], took[5], waitingSagas)
	return nil
}
