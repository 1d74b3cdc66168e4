package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// clockTick is the unit in which Linux tells processor time.
const clockTick = 10 * time.Millisecond

// processorTime returns what the process and all below it have used, a private database among them. Only Linux tells.
func (s *server) processorTime() (total time.Duration) {
	parents, used := map[string]string{}, map[string]time.Duration{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		content, _ := os.ReadFile(file) // The process may have ended.
		pid, _, _ := strings.Cut(string(content), " ")
		if fields := strings.Fields(string(content[strings.LastIndex(string(content), ")")+1:])); len(fields) > 14 {
			parents[pid] = fields[1]
			for _, field := range fields[11:15] { // Its own time and that of its ended children, each in user and in kernel mode.
				ticks, _ := strconv.Atoi(field)
				used[pid] += time.Duration(ticks) * clockTick
			}
		}
	}
	for pid, spent := range used {
		for above := pid; above != ""; above = parents[above] {
			if above == strconv.Itoa(s.cmd.Process.Pid) {
				total += spent
			}
		}
	}
	return total
}
