package jobs

import (
	. "net/http"
	. "os"
)

var Last int // want state.mutable

func Start() {
	go Start()          // want goroutine.unawaited
	DefaultClient = nil // want process.variable
	Exit(1)             // want process.exit
}
