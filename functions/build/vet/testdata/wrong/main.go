// Each line that ends in "want" has just those findings.
package main

import (
	"context"
	"log"
	"log/slog"
	"net/http"
	system "os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/sync/errgroup"

	"github.com/purlin/purlin/sdk"
	"workspace/jobs"
)

var (
	count   int                // want state.mutable
	cache   = map[string]int{} // want state.mutable
	seen    sync.Map           // want state.mutable
	hits    atomic.Int64       // want state.mutable
	old     int64              // want state.mutable
	tally   counter            // want state.mutable
	queue   = make(chan int)
	answers = make(chan int)
	pending sync.WaitGroup
)

type counter struct{ n int }

func (c *counter) add() { c.n++ }

func init() {
	go func() { // want goroutine.background
		for n := range queue {
			answers <- n
		}
	}()
	time.Local = time.UTC          // want process.variable
	decimal.DivisionPrecision++    // want process.variable
	_ = system.Setenv("TZ", "UTC") // want process.environment
}

func refresh() {
	for range time.Tick(time.Minute) { // want timer.ticker
	}
}

func fail(err error) { log.Fatal(err) } // want process.exit

func main() {
	go refresh()                                   // want goroutine.background
	signal.Notify(make(chan system.Signal, 1))     // want process.signal
	slog.SetDefault(slog.New(slog.DiscardHandler)) // want process.logger
	ids := make(chan int)
	go func() { ids <- 1 }() // want goroutine.background
	if len(system.Args) > 9 {
		fail(nil)
	}
	sdk.Serve(
		sdk.Command("all", all, sdk.AnyAuthenticatedUser()),
		sdk.Command("inline", func(context.Context, int) (int, error) {
			system.Exit(<-ids) // want process.exit
			return 0, nil
		}, sdk.AnyAuthenticatedUser()),
		sdk.Endpoint("page", page{}, sdk.AnyAuthenticatedUser()),
	)
}

type page struct{}

func (page) ServeHTTP(http.ResponseWriter, *http.Request) {
	log.New(system.Stderr, "", 0).Fatalln() // want process.exit
	pending.Wait()
}

func all(ctx context.Context, _ int) (int, error) {
	goroutines(ctx)
	process()
	fail(nil)
	jobs.Start()
	count, cache["a"] = 1, 2
	count++
	seen.Store(1, 2)
	hits.Add(1)
	atomic.AddInt64(&old, 1)
	tally.add()
	jobs.Last = 1
	return <-answers, nil
}

func goroutines(ctx context.Context) {
	go log.Print("later")        // want goroutine.unawaited
	go func() { <-ctx.Done() }() // want goroutine.unawaited

	var forgotten, other sync.WaitGroup
	forgotten.Go(func() {})          // want goroutine.unawaited
	go func() { forgotten.Done() }() // want goroutine.unawaited
	other.Go(func() {})
	other.Wait()
	pending.Go(func() {}) // want goroutine.unawaited

	g, _ := errgroup.WithContext(ctx)
	g.Go(func() error { return nil }) // want goroutine.unawaited

	unread, own := make(chan int, 1), make(chan int, 1)
	go func() { unread <- 1 }()     // want goroutine.unawaited
	go func() { own <- 1; <-own }() // want goroutine.unawaited
	go func() { queue <- 1 }()      // want goroutine.unawaited

	done := make(chan bool)
	go func() {
		defer close(done)
		go func() {}() // want goroutine.unawaited
	}()
	<-done

	time.AfterFunc(time.Second, func() {}) // want timer.callback
	context.AfterFunc(ctx, func() {})      // want timer.callback
	ticker := time.NewTicker(time.Second)  // want timer.ticker
	<-ticker.C
}

func process() {
	_ = system.Chdir("/")  // want process.environment
	set := system.Unsetenv // want process.environment
	_ = set("A")
	log.SetOutput(system.Stdout)   // want process.logger
	log.Default().SetPrefix("a")   // want process.logger
	runtime.GOMAXPROCS(1)          // want process.runtime
	debug.SetGCPercent(-1)         // want process.runtime
	http.DefaultClient = nil       // want process.variable
	http.DefaultClient.Timeout = 1 // want process.variable
	system.Args[0] = "a"           // want process.variable

	http.DefaultTransport.(*http.Transport).MaxIdleConns = 1 // want process.variable
}
