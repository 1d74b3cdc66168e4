// Package sdk is how Go code works with Purlin.
//
// A workspace's logic is a main package that calls [Serve] with its hooks, commands and
// endpoints. The host builds it and runs it as a child process. It reads and writes records
// through the [Entity] handles of the generated package workspace/schema.
//
// A program outside the host makes the same typed calls over REST: it passes them a context
// from [WithClient].
package sdk
