// Package actor runs event-sourced actors and sagas, in any Go program or in a Purlin host.
//
// An actor has a state, and handles one [Command] at a time. A handler changes nothing itself: it raises
// events, which are stored, and only then applied to the state. The caller hears back after that.
//
// A saga is an actor that ends. Its Run method takes steps and waits for timers or commands. If it
// fails, the steps that it has taken are undone in reverse order.
//
// A [System] runs them in a program of your own, on a [Store]. To run the same types in a host, declare
// them with sdk.Actor and sdk.Saga.
package actor
