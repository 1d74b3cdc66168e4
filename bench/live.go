package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	subscriberCount = 1000
	// deliveryTimeout is how long the last events of a round may take to arrive.
	deliveryTimeout = 30 * time.Second
)

// measureLive has tickets created, by turns with and without a live stream for each of 1,000 users.
// Each ticket is visible to one of them: first as its creator, and then by inheritance from their customer.
func measureLive(r *report, parent string) error {
	var host purlin
	defer host.stop()
	s, err := newSession(&host, parent, 0)
	if err != nil {
		return err
	}
	subscribers := make([]user, subscriberCount)
	if err := inParallel(subscriberCount, func(i int) (err error) { subscribers[i], err = host.addService(fmt.Sprint("s", i)); return err }); err != nil {
		return err
	}
	r.notef("\n| Beside 1,000 live subscribers, and none | Creates /s | Lost | Host's CPU for each (µs) | Database's (µs) |\n|---|--:|--:|--:|--:|")
	s.users = subscribers
	if err := compareLive(r, "By creator", &host, s, subscribers); err != nil {
		return err
	} else if err := inheritFromCustomers(&host, s, subscribers); err != nil {
		return err
	}
	return compareLive(r, "Inherited", &host, s, subscribers)
}

// inheritFromCustomers gives each subscriber a customer, and leaves the writing to the owner.
func inheritFromCustomers(host *purlin, s *session, subscribers []user) error {
	files, err := benchFiles(false)
	if err != nil {
		return err
	}
	customer, _, _ := strings.Cut(files["entities/customer.yaml"], "Access:")
	ticket, _, _ := strings.Cut(files["entities/ticket.yaml"], "Access:")
	files["entities/customer.yaml"] = strings.Replace(customer, "Fields:\n", "Fields:\n  - {Key: keeper, Type: User}\n", 1) +
		"Access: [{Role: everyone, Allow: [View], Where: record.keeper == user.Id}]\n"
	files["entities/ticket.yaml"] = ticket + "Access: [{Role: everyone, Allow: [View], Inherit: customer}]\n"
	if err := host.apply(files); err != nil {
		return err
	}
	s.users, s.customers, s.listed = []user{{"owner", host.owner}}, make([]string, len(subscribers)), false
	return inParallel(len(subscribers), func(i int) (err error) {
		s.customers[i], err = host.create(s.users[0], "customer", object{"name": fmt.Sprint("Kept ", i), "keeper": subscribers[i].id})
		return err
	})
}

func compareLive(r *report, title string, host *purlin, s *session, subscribers []user) error {
	var rates, hostCosts, databaseCosts [2][]float64
	for turn := range 2 * (1 + *rounds) {
		live := turn % 2
		rate, cost, err := liveRound(host, s, subscribers[:live*subscriberCount])
		if err != nil {
			return err
		}
		log.Printf("%4d subscribers: %6.0f creates/s; CPU for each: host %.0f µs, database %.0f µs", live*subscriberCount, rate, cost.host, cost.database)
		if turn >= 2 { // The first two warm up.
			rates[live], hostCosts[live], databaseCosts[live] = append(rates[live], rate), append(hostCosts[live], cost.host), append(databaseCosts[live], cost.database)
		}
	}
	both := func(figures [2][]float64) string {
		return fmt.Sprintf("%.0f : %.0f", middle(figures[1]), middle(figures[0]))
	}
	r.notef("| %s | %s | %.0f%% | %s | %s |", title, both(rates), 100*(1-middle(rates[1])/middle(rates[0])), both(hostCosts), both(databaseCosts))
	return nil
}

func (p *purlin) addService(id string) (user, error) {
	var issued struct{ Key string }
	err := p.post("admin/users", p.owner, object{"Id": id, "UserName": id, "Kind": "Service"}, nil)
	if err == nil {
		err = p.post("admin/users/"+id+"/api-keys", p.owner, object{"Name": "bench"}, &issued)
	}
	return user{id, issued.Key}, err
}

// liveRound returns the rate of creates and the cost of each, once the subscribers have had an event for every one.
func liveRound(host *purlin, s *session, subscribers []user) (rate float64, each spent, _ error) {
	const connections = 32
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, disconnect := context.WithCancel(context.Background())
	defer disconnect()
	var received atomic.Int64
	for _, u := range subscribers {
		if err := subscribe(ctx, &reading, host.url, u, &received); err != nil {
			return 0, each, err
		}
	}
	time.Sleep(settleTime)
	createdBefore, before := s.created, spentBy(host.cmd.Process.Pid)
	f, err := s.drive(work{script: "create"}, connections)
	if err != nil {
		return 0, each, err
	}
	created := int64(s.created - createdBefore)
	for began := time.Now(); len(subscribers) > 0 && received.Load() < created; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > deliveryTimeout {
			return 0, each, fmt.Errorf("%d creates gave %d events", created, received.Load())
		}
	}
	if received.Load() > created+connections { // wrk does not count the requests that it left open.
		return 0, each, fmt.Errorf("%d creates gave %d events", created, received.Load())
	}
	after := spentBy(host.cmd.Process.Pid)
	return f.rate, spent{(after.host - before.host) / float64(created), (after.database - before.database) / float64(created)}, nil
}

func subscribe(ctx context.Context, reading *sync.WaitGroup, url string, u user, received *atomic.Int64) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/api/workspace/events", nil)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + u.token}, "Accept": {"text/event-stream"}}
	response, err := client.Do(request) //nolint:bodyclose // The end of its context closes it.
	if err != nil {
		return err
	} else if response.StatusCode != http.StatusOK {
		return errors.New("a stream was refused: " + response.Status)
	}
	created := []byte(`"Type":"record.Create"`)
	reading.Go(func() {
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if bytes.Contains(lines.Bytes(), created) {
				received.Add(1)
			}
		}
	})
	return nil
}

// spent is CPU time in microseconds.
type spent struct{ host, database float64 }

// spentBy gives that of a host and of the processes below it. It is zero where there is no /proc.
func spentBy(pid int) (total spent) {
	const microsPerTick = 10_000
	parents, times := map[int]int{}, map[int]float64{}
	names, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, name := range names {
		stat, _ := os.ReadFile(name)
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 14 {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(name)))
			parents[id], _ = strconv.Atoi(fields[1])
			for _, field := range fields[11:15] { // Its own, and that of its children who have ended.
				ticks, _ := strconv.ParseFloat(field, 64)
				times[id] += ticks * microsPerTick
			}
		}
	}
	for id, micros := range times {
		for above := parents[id]; above > 1; above = parents[above] {
			if above == pid {
				total.database += micros
			}
		}
	}
	total.host = times[pid]
	return total
}
