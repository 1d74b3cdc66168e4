package main

import (
	"net/http"
	"sync"
	"time"
)

type crew struct{ sync.WaitGroup }

func (c *crew) each[T any](items []T, do func(T)) {
	for _, item := range items {
		c.Go(func() { do(item) })
	}
}

type signals chan bool

func (s signals) after[A, B any](do func(A, B)) {
	go func() { s <- true }()
}

func genericMethods() {
	var explicit crew
	explicit.each[int](nil, nil)
	explicit.Wait()

	done := make(signals)
	done.after[int, string](nil)
	<-done
}

type plumbing struct {
	done  chan bool
	timer *time.Timer
}

type worker struct {
	plumbing
	http.Client
}

func promotedFields() {
	done := make(chan bool)
	w := worker{done: done, timer: time.AfterFunc(time.Second, func() {}), Timeout: time.Second}
	defer w.timer.Stop()
	go func() { close(w.done) }()
	<-done
}
