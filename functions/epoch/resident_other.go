//go:build !linux

package epoch

import (
	"fmt"
	"os/exec"
	"strconv"
	"time"
)

// weighInterval is long, since each weighing starts a process.
const weighInterval = time.Second

// resident returns the bytes of memory that a process holds, or 0 if it has ended.
func resident(pid int) (kibibytes int64) {
	printed, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output() //nolint:noctx // It ends at once.
	_, _ = fmt.Sscan(string(printed), &kibibytes)
	return kibibytes << 10
}
