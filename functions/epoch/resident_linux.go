package epoch

import (
	"fmt"
	"os"
	"time"
)

const weighInterval = 100 * time.Millisecond

// resident returns the bytes of memory that a process holds, or 0 if it has ended.
func resident(pid int) int64 {
	var size, pages int64
	figures, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(figures), &size, &pages)
	return pages * int64(os.Getpagesize())
}
