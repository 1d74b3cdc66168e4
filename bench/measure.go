package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	description = "The printer on the third floor jams on every second page, and has done so since Monday."
	seeders     = 32
	// settleTime lets the requests that wrk left open finish.
	settleTime = 300 * time.Millisecond
)

// session is one system with its data.
type session struct {
	system
	dir       string
	users     []user
	customers []string
	// created counts the acknowledged creates of the measured work.
	created int
	// listed is set while the file of tickets has their current versions.
	listed bool
	peak   float64
}

func measureSystems(r *report, systems []system, dir string) error {
	var contenders []contender
	for _, s := range systems {
		defer s.stop()
		contenders = append(contenders, contender{s.name(), func(connections int) (figure, error) {
			defer s.stop()
			empty, err := newSession(s, dir, 0)
			if err != nil {
				return figure{}, err
			}
			return empty.drive(fromEmpty, connections)
		}})
	}
	if chosen(onlyWorks, fromEmpty.name) {
		if err := r.measure(fromEmpty, contenders...); err != nil {
			return err
		}
	}

	sessions := make([]*session, len(systems))
	for i, s := range systems {
		var err error
		if sessions[i], err = newSession(s, dir, *ticketCount); err != nil {
			return err
		}
	}
	for _, w := range works {
		if w != fromEmpty && chosen(onlyWorks, w.name) {
			if err := measureWork(r, w, sessions); err != nil {
				return err
			}
		}
	}
	for _, s := range sessions {
		r.notef("Peak memory of the %s process under load: %.0f MB", s.name(), s.peak)
		if err := s.checkCreated(); err != nil {
			return err
		}
	}
	return nil
}

func measureWork(r *report, w work, sessions []*session) error {
	var contenders []contender
	for _, s := range sessions {
		if w == withHook {
			if err := s.addHook(); err != nil {
				return err
			}
		}
		if w.name != "keyedcall" || s.name() == "purlin" {
			contenders = append(contenders, contender{s.name(), func(connections int) (figure, error) { return s.drive(w, connections) }})
		}
	}
	return r.measure(w, contenders...)
}

// newSession starts the system on an empty folder, and fills it through its own API.
func newSession(sys system, parent string, tickets int) (*session, error) {
	s := &session{system: sys, dir: filepath.Join(parent, sys.name()), users: make([]user, userCount), customers: make([]string, customerCount)}
	if err := errors.Join(os.RemoveAll(s.dir), s.start(s.dir, false)); err != nil {
		return nil, err
	}
	for i := range s.users {
		var err error
		if s.users[i], err = s.addUser(fmt.Sprint("user", i)); err != nil {
			return nil, err
		}
	}
	err := inParallel(customerCount, func(i int) (err error) {
		s.customers[i], err = s.create(s.users[0], "customer", object{"name": fmt.Sprint("Customer ", i)})
		return err
	})
	if err != nil || tickets == 0 {
		return s, err
	}
	log.Printf("%-10s making %d tickets", s.name(), tickets)
	return s, inParallel(tickets, func(i int) error {
		_, err := s.create(s.users[i%userCount], "ticket", s.ticket(fmt.Sprint("Ticket ", i), i))
		return err
	})
}

func (s *session) ticket(title string, i int) object {
	const minutesInYear, stride = 525_600, 7919
	return object{
		"title": title, "description": description, "status": []string{"open", "waiting", "closed"}[i%3], "priority": i % 5,
		"amount": i % 1000, "urgent": i%7 == 0, "customer": s.customers[i%customerCount],
		"due": time.Date(2027, 1, 1, 0, i*stride%minutesInYear, 0, 0, time.UTC),
	}
}

func inParallel(n int, do func(i int) error) error {
	var group sync.WaitGroup
	failures := make([]error, seeders)
	for worker := range seeders {
		group.Go(func() {
			for i := worker; i < n && failures[worker] == nil; i += seeders {
				failures[worker] = do(i)
			}
		})
	}
	group.Wait()
	return errors.Join(failures...)
}

// addHook starts the system again with its hook, and makes sure that the hook runs.
func (s *session) addHook() error {
	s.stop()
	if err := s.start(s.dir, true); err != nil {
		return err
	}
	_, err := s.create(s.users[0], "ticket", s.ticket("Buy spam", 0))
	if refusal, ok := errors.AsType[refused](err); !ok || !strings.Contains(refusal.body, "No spam") {
		return fmt.Errorf("the hook did not refuse spam: %w", err)
	}
	return nil
}

// checkCreated makes sure that every acknowledged create left a ticket.
func (s *session) checkCreated() error {
	found := 0
	for _, u := range s.users {
		tickets, err := s.tickets(u, "New")
		if err != nil {
			return err
		}
		found += len(tickets)
	}
	if found < s.created {
		return fmt.Errorf("%d creates were acknowledged, and %d tickets exist", s.created, found)
	}
	return nil
}

// writeData writes the files that load.lua reads.
func (s *session) writeData(name string) error {
	var lines []string
	for i, u := range s.users {
		tickets, err := s.tickets(u, "Ticket")
		if err != nil {
			return err
		}
		for _, t := range tickets {
			lines = append(lines, fmt.Sprintln(t.id, i+1, t.version, t.title))
		}
	}
	rand.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return s.writeLists(name, strings.Join(lines, ""))
}

func (s *session) writeLists(name, tickets string) error {
	var script strings.Builder
	script.WriteString("users = {")
	for _, u := range s.users {
		fmt.Fprintf(&script, "{id = %q, token = %q},", u.id, u.token)
	}
	fmt.Fprintf(&script, "}\ncustomers = {\"%s\"}\n", strings.Join(s.customers, `","`))
	return errors.Join(os.WriteFile(name, []byte(script.String()), 0o600), os.WriteFile(name+".tickets", []byte(tickets), 0o600))
}

// drive runs wrk once.
func (s *session) drive(w work, connections int) (figure, error) {
	data := s.dir + ".lua"
	if !s.listed {
		if err := s.writeData(data); err != nil {
			return figure{}, err
		}
	}
	s.listed = w.script != "update" && w.script != "move"
	wrk := exec.Command("wrk", "-t1", "-c", strconv.Itoa(connections), "-d", strconv.Itoa(*seconds), "--timeout", "10s",
		"-s", "bench/load.lua", s.address(), "--", s.name(), w.script, data, strconv.Itoa(int(rand.Int32())))
	sampling, stop := context.WithCancel(context.Background())
	var sampler sync.WaitGroup
	sampler.Go(func() {
		for tick := time.Tick(time.Second); sampling.Err() == nil; {
			select {
			case <-tick:
				s.peak = max(s.peak, s.megabytes())
			case <-sampling.Done():
			}
		}
	})
	printed, err := wrk.CombinedOutput()
	stop()
	sampler.Wait()
	time.Sleep(settleTime)

	_, result, _ := strings.Cut(string(printed), "RESULT")
	var requests, micros, median, p99, wrong float64
	if _, unread := fmt.Sscan(result, &requests, &micros, &median, &p99, &wrong); err != nil || unread != nil || wrong > 0 {
		return figure{}, errors.Join(err, fmt.Errorf("wrk failed, or saw %.0f wrong answers:\n%s", wrong, printed))
	}
	if w.script == "create" {
		s.created += int(requests)
	}
	return figure{rate: requests / micros * 1e6, median: median / 1000, p99: p99 / 1000}, nil
}
