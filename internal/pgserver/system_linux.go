package pgserver

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// descriptorPath reaches the server's folder through the descriptor that it inherits. Its account
// then needs no right to the folders above, such as root's home.
const descriptorPath = "/proc/self/fd/3"

func memorySize() uint64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info)                        // It fails only on a bad pointer.
	size := uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // Their types differ between processors.
	container, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if limit, err := strconv.ParseUint(strings.TrimSpace(string(container)), 10, 64); err == nil {
		return min(size, limit)
	}
	return size
}
