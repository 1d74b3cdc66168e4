package epoch

import (
	"bytes"
	"log/slog"
	"strings"
)

// keptOutput is how much of the start of a process's output is kept, to explain a failed start.
const keptOutput = 8 << 10

// output sends what a process prints to the host's log. One goroutine writes to it.
type output struct {
	log  *slog.Logger
	kept []byte
}

func (o *output) Write(data []byte) (int, error) {
	o.kept = append(o.kept, data[:min(len(data), keptOutput-len(o.kept))]...)
	for line := range bytes.Lines(data) {
		if line = bytes.TrimRight(line, "\n"); len(line) > 0 {
			o.log.Info("workspace", "output", string(line))
		}
	}
	return len(data), nil
}

func (o *output) String() string { return strings.ToValidUTF8(string(o.kept), "?") }
