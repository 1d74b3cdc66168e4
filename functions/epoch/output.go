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
	// maxLine is how much of a line is logged.
	maxLine = 16 << 10
)

// output sends what a process prints to the host's log, a whole line at a time, so that no secret
// is cut in two before it is masked. One goroutine writes to it.
type output struct {
	log        *slog.Logger
	mask       *secrets.Mask
	kept, line []byte
}

// appendUpTo keeps a little more than the limit, by which the mask knows a secret that the limit cuts.
func appendUpTo(limit int, kept, data []byte) []byte {
	return append(kept, data[:min(len(data), limit+secrets.PieceSize-len(kept))]...)
}

func (o *output) Write(data []byte) (int, error) {
	o.kept = appendUpTo(keptOutput, o.kept, data)
	for piece := range bytes.Lines(data) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		if o.line = appendUpTo(maxLine, o.line, piece); ended {
			o.flush()
		}
	}
	return len(data), nil
}

// flush logs the line so far.
func (o *output) flush() {
	line := o.mask.ApplyToStart(string(o.line), maxLine)
	if len(o.line) > maxLine {
		line += "…"
	}
	if o.line = o.line[:0]; line != "" {
		o.log.Info("workspace", "output", line)
	}
}

func (o *output) String() string {
	return strings.ToValidUTF8(o.mask.ApplyToStart(string(o.kept), keptOutput), "?")
}
