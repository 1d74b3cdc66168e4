package sheet

import (
	"bufio"
	"encoding/csv"
	"io"

	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// Writer writes rows as a file, of which the first is the header.
type Writer interface {
	Write(cells []Cell) error
	// Close ends the file. One that was not closed is not whole.
	Close() error
}

// Kinds of file have a media type and an extension.
var (
	MediaTypes = map[transferwire.Format]string{
		transferwire.CSV:       "text/csv; charset=utf-8",
		transferwire.XLSX:      "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
		transferwire.JSONLines: "application/jsonl",
	}
	Extensions = map[transferwire.Format]string{transferwire.CSV: ".csv", transferwire.XLSX: ".xlsx", transferwire.JSONLines: ".jsonl"}
)

// NewWriter makes a writer. A row of JSON Lines is one cell, which holds its object, and such a file has no header.
func NewWriter(format transferwire.Format, to io.Writer) Writer {
	buffered := bufio.NewWriterSize(to, chunk)
	switch format {
	case transferwire.XLSX:
		return newWorkbookWriter(buffered)
	case transferwire.JSONLines:
		return linesWriter{buffered}
	default:
		_, _ = buffered.WriteString("\uFEFF") // Without it, Excel takes the file for one in a Windows code page.
		return &csvWriter{csv: csv.NewWriter(buffered)}
	}
}

type csvWriter struct {
	csv    *csv.Writer
	record []string
}

func (w *csvWriter) Write(cells []Cell) error {
	w.record = w.record[:0]
	for _, c := range cells {
		if c.Kind != Number && needsGuard(c.Text) {
			c.Text = "'" + c.Text
		}
		w.record = append(w.record, c.Text)
	}
	return w.csv.Write(w.record)
}

func (w *csvWriter) Close() error {
	w.csv.Flush()
	return w.csv.Error()
}

type linesWriter struct{ to *bufio.Writer }

func (w linesWriter) Write(cells []Cell) error {
	_, _ = w.to.WriteString(cells[0].Text) // The next write reports it too.
	return w.to.WriteByte('\n')
}

func (w linesWriter) Close() error { return w.to.Flush() }
