package functions

import (
	"errors"

	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/fault"
)

// ErrOutOfMemory reports a call whose process was ended for its use of memory.
var ErrOutOfMemory = fault.Internal("functions.outOfMemory", "The workspace's process went past its memory limit during the call. It has been replaced.")

// crashFailure tells a caller why the process ended, for an error that is an epoch.ErrCrashed.
func crashFailure(err error) *fault.Error {
	if past, ok := errors.AsType[*epoch.MemoryError](err); ok {
		return ErrOutOfMemory.Msgf("The workspace's process went past its memory limit of %d MiB during the call. It has been replaced.", past.Limit)
	}
	return ErrCrashed.New()
}
