package main

import (
	"net"
	"net/http"
	"os"
	"time"
)

var explicit shelf // want state.mutable

type shelf struct{ items []any }

var kept shelf // want state.mutable

func (s *shelf) put[T any](item T) { s.items = append(s.items, item) }

func (shelf) later[T any](do func(T), item T) {
	go do(item) // want goroutine.unawaited
}

type server struct{ http.Server }

func genericMethods() {
	explicit.put[int](1)
	kept.put("a")
	_ = server{ErrorLog: nil, ConnState: func(net.Conn, http.ConnState) {
		time.AfterFunc(time.Second, func() {}) // want timer.callback
		os.Exit(1)                             // want process.exit
	}}
}
