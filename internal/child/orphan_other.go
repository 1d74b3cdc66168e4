//go:build !linux

package child

import "syscall"

// Only Linux has such a signal. Elsewhere an epoch ends with its socket, and the next start
// stops an orphaned PostgreSQL.
func signalWhenOrphaned(*syscall.SysProcAttr, syscall.Signal) {}
