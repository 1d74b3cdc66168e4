package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	backlog        = 30_000
	jobsPerUnit    = 100
	latencySamples = 500
	latencyGap     = 20 * time.Millisecond
	idleWatch      = 30 * time.Second
)

var onlyJobs = flag.String("background", "idle,latency,backlog,trigger", "what to measure of jobs and triggers")

// background is a host that runs bench/background.
type background struct {
	*purlin
	session *session
}

// measureJobs times jobs beside River alone, and triggers.
func measureJobs(r *report, parent string) error {
	b := background{purlin: &purlin{}}
	defer b.stop()
	var err error
	if b.session, err = newSession(b.purlin, parent, 0); err != nil {
		return err
	}
	files, err := benchFiles(false)
	source, unread := os.ReadFile("bench/background/main.go.txt")
	files["main.go"] = string(source)
	if err := errors.Join(err, unread, b.apply(files)); err != nil {
		return err
	}
	for _, part := range []struct {
		name    string
		measure func(*report) error
	}{{"idle", b.measureIdle}, {"latency", b.measureLatency}, {"backlog", b.measureBacklog}, {"trigger", b.measureTrigger}} {
		if chosen(onlyJobs, part.name) {
			if err := part.measure(r); err != nil {
				return fmt.Errorf("%s: %w", part.name, err)
			}
		}
	}
	return nil
}

// number gives the result of a query of the host's database.
func (b background) number(query string) (float64, error) {
	printed, err := runClient(b.session.dir, "psql", "-XAtqc", query)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(printed), 64)
}

// drain returns once every job has ended.
func (b background) drain() error {
	for ; ; time.Sleep(500 * time.Millisecond) {
		left, err := b.number(`
			SELECT (EXISTS (SELECT FROM purlin.subscriptions WHERE cursor < (SELECT max(id) FROM purlin.changes))
			     OR EXISTS (SELECT FROM purlin.river_job WHERE state IN ('available', 'running')))::integer`)
		if err != nil || left == 0 {
			return err
		}
	}
}

func (b background) measureIdle(r *report) error {
	time.Sleep(idleTime)
	before := b.processorTime()
	time.Sleep(idleWatch)
	r.notef("An idle host with a trigger, its program and its database use %.2f%% of a core", 100*float64(b.processorTime()-before)/float64(idleWatch))
	return nil
}

// measureLatency times from just before a request is sent until the function has begun, so it includes the commit.
func (b background) measureLatency(r *report) error {
	for _, way := range []struct {
		title, function string
		send            func(now string) error
	}{
		{"an enqueue to the job's start", "timedJob", func(now string) error { return b.post("functions/timedJob/enqueue", b.owner, object{"Sent": now}, nil) }},
		{"a save to the trigger's start", "timedTrigger", func(now string) error {
			_, err := b.create(user{token: b.owner}, "customer", object{"name": now})
			return err
		}},
	} {
		for range latencySamples {
			if err := way.send(time.Now().Format(time.RFC3339Nano)); err != nil {
				return err
			}
			time.Sleep(latencyGap)
		}
		var runs struct {
			Data struct {
				Items []struct{ Log []struct{ Text string } }
			}
		}
		if err := errors.Join(b.drain(), b.call(http.MethodGet, "/api/workspace/admin/runs?Limit=1000&Name="+way.function, b.owner, nil, &runs)); err != nil {
			return err
		}
		var delays []time.Duration
		for _, run := range runs.Data.Items {
			var delay time.Duration
			if _, err := fmt.Sscanf(run.Log[0].Text, "msg=%d", &delay); err != nil {
				return err
			}
			delays = append(delays, delay.Round(10*time.Microsecond))
		}
		if slices.Sort(delays); len(delays) != latencySamples {
			return fmt.Errorf("%s ran %d times of %d", way.function, len(delays), latencySamples)
		}
		r.notef("From sending %s, on an idle host: median %v, p99 %v", way.title, middle(delays), delays[len(delays)*99/100])
	}
	return nil
}

// measureBacklog lets each queue work off empty jobs, from the start of the first to the end of the last.
func (b background) measureBacklog(r *report) error {
	alone := func(args ...string) (float64, error) {
		printed, err := runClient(b.session.dir, "bin/bench-river", args...)
		rate, unread := strconv.ParseFloat(strings.TrimSpace(printed), 64)
		return rate, errors.Join(err, unread)
	}
	var ours, usual, tuned []float64
	for range *rounds {
		own, err := b.workBacklog()
		plain, plainErr := alone("-jobs", "3000")
		fast, fastErr := alone("-jobs", strconv.Itoa(backlog), "-workers", "2000", "-cooldown", "2ms")
		if err := errors.Join(err, plainErr, fastErr); err != nil {
			return err
		}
		ours, usual, tuned = append(ours, own), append(usual, plain), append(tuned, fast)
		log.Printf("empty jobs: purlin %.0f/s, River %.0f/s, tuned River %.0f/s", own, plain, fast)
	}
	r.notef("Empty jobs through an epoch, with their runs: %.0f/s. River at its defaults, with 100 workers: %.0f/s (%.1f×). "+
		"River with 2,000 workers and 2 ms between fetches: %.0f/s (%.2f×)", middle(ours), middle(usual), middle(ours)/middle(usual), middle(tuned), middle(ours)/middle(tuned))
	return nil
}

func (b background) workBacklog() (rate float64, _ error) {
	began, enqueue := time.Now(), object{"Path": "functions/empty/enqueue?DelaySeconds=3600", "Body": object{}}
	for range backlog / jobsPerUnit {
		if err := b.post("composite-mutations", b.owner, object{"With": slices.Repeat([]object{enqueue}, jobsPerUnit)}, nil); err != nil {
			return 0, err
		}
	}
	log.Printf("enqueued %.0f jobs/s", backlog/time.Since(began).Seconds())
	// The whole backlog falls due at once.
	if _, err := runClient(b.session.dir, "psql", "-Xqc", "UPDATE purlin.river_job SET scheduled_at = now() WHERE state = 'available'"); err != nil {
		return 0, err
	}
	before := b.processorTime()
	if err := b.drain(); err != nil {
		return 0, err
	}
	log.Printf("processor time of a job: %v", (b.processorTime()-before)/backlog)
	return b.number(fmt.Sprintf(`
		SELECT count(*) / extract(epoch FROM max(finished_at) - min(began_at)) FROM purlin.jobs j
		WHERE name = 'empty' AND state = 'Succeeded' AND created_at >= '%s' AND EXISTS (SELECT FROM purlin.runs WHERE job_id = j.id)
		HAVING count(*) = %d`, began.Format(time.RFC3339Nano), backlog))
}

// measureTrigger times creates with an empty trigger and without, and how fast its deliveries are made.
func (b background) measureTrigger(r *report) error {
	rates, delivered := map[bool][]float64{}, []float64(nil)
	for round := range 2 * *rounds {
		enabled := round%2 == 1
		if err := b.call(http.MethodPut, "/api/workspace/admin/functions/follow", b.owner, object{"Enabled": enabled}, nil); err != nil {
			return err
		}
		began, before, created := time.Now(), b.processorTime(), b.session.created
		f, err := b.session.drive(fromEmpty, connectionCounts[0])
		if err := errors.Join(err, b.drain()); err != nil {
			return err
		}
		rates[enabled], created = append(rates[enabled], f.rate), b.session.created-created
		log.Printf("creates, with the trigger %v: %.0f/s, processor time of each: %v", enabled, f.rate, (b.processorTime()-before)/time.Duration(created))
		if enabled {
			rate, err := b.number(fmt.Sprintf(`
				SELECT count(*) / extract(epoch FROM max(finished_at) - min(created_at)) FROM purlin.jobs
				WHERE name = 'follow' AND state = 'Succeeded' AND created_at >= '%s' HAVING count(*) >= %d`, began.Format(time.RFC3339Nano), created))
			if delivered = append(delivered, rate); err != nil {
				return err
			}
		}
	}
	r.notef("Creates with one empty trigger: %.0f/s, against %.0f/s with none (%.2f×). Counting until the last is delivered: %.0f/s",
		middle(rates[true]), middle(rates[false]), middle(rates[true])/middle(rates[false]), middle(delivered))
	return nil
}
