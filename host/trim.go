package host

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	trimInterval = 2 * time.Second
	// quietAllocation is the most that a host which counts as idle allocates in an interval.
	quietAllocation = 1 << 20
)

// TrimWhenIdle gives freed memory back to the system whenever the process has fallen quiet,
// until ctx ends. Go itself would keep for minutes what a sign-in or a deploy used for a moment.
func TrimWhenIdle(ctx context.Context) {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var before, trimmedAt uint64
	for ticks := time.Tick(trimInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(sample)
		total := sample[0].Value.Uint64()
		if total-before < quietAllocation && total-trimmedAt > 8*quietAllocation {
			debug.FreeOSMemory()
			trimmedAt = total
		}
		before = total
	}
}
