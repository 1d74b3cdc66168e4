package pgserver

import "golang.org/x/sys/unix"

// descriptorPath is empty, as no path leads through a descriptor here.
const descriptorPath = ""

func memorySize() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize") // Without it, the smallest settings apply.
	return size
}
