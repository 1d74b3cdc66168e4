// Ordinary right code, in which the checks must find nothing.
package main

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"log"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/purlin/purlin/sdk"
)

var (
	pattern = regexp.MustCompile(`a+`)
	client  = &http.Client{Timeout: time.Second}
	rates   = map[string]int{}
	limit   atomic.Int64
	zone    = must(time.LoadLocation("UTC"))
	lazy    = sync.OnceValue(func() int { return rand.IntN(3) })
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func init() {
	rates["a"], client.Timeout = 1, time.Minute
	limit.Store(3)
	var loading sync.WaitGroup
	loading.Go(func() { rates["b"] = 2 })
	loading.Wait()
	_ = fs.WalkDir(os.DirFS("."), "none", func(name string, _ fs.DirEntry, err error) error {
		if rates[name] = 0; name == "" {
			log.Fatal(err)
		}
		return nil
	})
}

type settings struct{ name string }

func (s *settings) load() {
	if s.name = "a"; len(os.Args) > 9 {
		os.Exit(2)
	}
}

var current settings

func main() {
	check := func(err error) {
		if err != nil {
			log.Fatalf("cannot start: %v", err)
		}
	}
	check(nil)
	current.load()
	sdk.Serve(sdk.Command("all", all, sdk.AnyAuthenticatedUser()))
}

func all(ctx context.Context, ids []uuid.UUID) (int, error) {
	waitGroups(ids)
	channels(ctx, ids)
	timers(ctx)
	lookalikes()
	(&batch{}).run()
	for range merge(generate(ids), generate(ids)) {
	}
	return rates[current.name] + int(limit.Load()) + lazy() + walk(3), groups(ctx, ids)
}

func work(wg *sync.WaitGroup) { defer wg.Done() }

func waitGroups(ids []uuid.UUID) {
	var wg sync.WaitGroup
	defer wg.Wait()
	slots := make(chan struct{}, 2)
	for range ids {
		wg.Add(3)
		slots <- struct{}{}
		go func() {
			defer func() { <-slots; wg.Done() }()
		}()
		go work(&wg)
		step := func() { wg.Done() }
		go step()
		wg.Go(func() {})
	}
}

func walk(depth int) int {
	var wg sync.WaitGroup
	for range depth {
		wg.Go(func() { walk(depth - 1) })
	}
	wg.Wait()
	return depth
}

func groups(ctx context.Context, ids []uuid.UUID) error {
	g, ctx := errgroup.WithContext(ctx)
	for range ids {
		g.Go(func() error { return ctx.Err() })
	}
	var plain errgroup.Group
	plain.TryGo(g.Wait)
	_ = plain.Wait()
	return g.Wait()
}

type batch struct {
	sync.WaitGroup
	done chan error
}

func (b *batch) step() { defer b.Done() }

func (b *batch) run() {
	b.Add(1)
	go b.step()
	b.Wait()
	done := make(chan error)
	other := batch{done: done}
	go func() { other.done <- nil }()
	<-done
}

func worker(jobs <-chan uuid.UUID, results chan<- string) {
	for id := range jobs {
		results <- id.String()
	}
}

func channels(ctx context.Context, ids []uuid.UUID) {
	jobs, results := make(chan uuid.UUID), make(chan string)
	go worker(jobs, results)
	go func() {
		defer close(jobs)
		for _, id := range ids {
			jobs <- id
		}
	}()
	for range ids {
		select {
		case <-results:
		case <-ctx.Done():
		}
	}

	var all []chan *http.Response
	for range ids {
		one := make(chan *http.Response, 1)
		all = append(all, one)
		go func(out chan *http.Response) { out <- nil }(one)
	}
	for _, one := range all {
		<-one
	}

	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(json.NewEncoder(writer).Encode(ids)) }()
	_, _ = io.ReadAll(reader)
}

func generate[T any](items []T) <-chan T {
	out := make(chan T)
	go func() {
		defer close(out)
		for _, item := range items {
			out <- item
		}
	}()
	return out
}

func merge(inputs ...<-chan uuid.UUID) chan uuid.UUID {
	out, wg := make(chan uuid.UUID), new(sync.WaitGroup)
	for _, in := range inputs {
		wg.Go(func() {
			for id := range in {
				out <- id
			}
		})
	}
	go func() { wg.Wait(); close(out) }()
	return out
}

func timers(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	watchdog := time.AfterFunc(time.Second, func() {})
	defer watchdog.Stop()
	defer time.AfterFunc(time.Second, func() {}).Stop()
	stop := context.AfterFunc(ctx, func() {})
	defer stop()
	select {
	case <-time.After(time.Second):
	case <-time.NewTimer(time.Second).C:
	}
}

type shell struct{ Local int }

func (shell) Exit(int)  {}
func (shell) Fatal(any) {}

func lookalikes() {
	_, _ = runtime.GOMAXPROCS(0), debug.SetMemoryLimit(-1)
	own := log.New(io.Discard, "", 0)
	own.SetOutput(os.Stderr)
	slog.Info(pattern.String(), "zone", zone)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns = 1
	copied := *http.DefaultClient
	copied.Timeout = 0

	var os, log, time shell
	os.Exit(1)
	log.Fatal("")
	time.Local = 1
	rates := map[string]int{}
	rates["a"]++
}
