package epoch

import (
	"bytes"
	"log/slog"
	"strings"

	"github.com/purlin/purlin/secrets"
)

const (
	// keptOutput is how much of the start of a process's output is kept, to explain a failed start.
	keptOutput = 8 << 10
	// maxLine is how much of a line is logged. It is masked as a whole up to maxBuffered, which no
	// secret that starts within the logged part reaches.
	maxLine     = 16 << 10
	maxBuffered = maxLine + 8*secrets.MaxValueSize
)

// output sends what a process prints to the host's log, a whole line at a time, so that no secret
// is cut in two before it is masked. One goroutine writes to it.
type output struct {
	log        *slog.Logger
	mask       *secrets.Mask
	kept, line []byte
}

func (o *output) Write(data []byte) (int, error) {
	o.kept = append(o.kept, data[:min(len(data), keptOutput-len(o.kept))]...)
	for piece := range bytes.Lines(data) {
		if o.line = append(o.line, piece[:min(len(piece), maxBuffered-len(o.line))]...); piece[len(piece)-1] == '\n' {
			o.flush()
		}
	}
	return len(data), nil
}

// flush logs the line so far.
func (o *output) flush() {
	line := strings.TrimSuffix(o.mask.Apply(string(o.line)), "\n")
	if len(o.line) == maxBuffered { // Its end may be the start of a secret.
		line = line[:max(0, len(line)-(maxBuffered-maxLine))] + "…"
	}
	if o.line = nil; line != "" {
		o.log.Info("workspace", "output", line[:min(len(line), maxLine)])
	}
}

func (o *output) String() string { return strings.ToValidUTF8(string(o.kept), "?") }
