package sheet

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// The limits of a file.
const (
	MaxRows    = 10_000_000
	MaxColumns = 2500
	MaxRowSize = 16 << 20
	// MaxUnpacked is the most bytes that a workbook unpacks to, and that the cells of any file take.
	MaxUnpacked = 2 << 30
)

// The errors of a file as a whole.
var (
	ErrUnreadable = fault.Refused("import.file.unreadable", "The file is empty, damaged, or not CSV, XLSX or JSON.")
	ErrAmbiguous  = fault.Refused("import.ambiguous", "The file can be read in more than one way. Field names the setting that settles it.")
	ErrTooLarge   = fault.TooLarge("import.file.tooLarge", "The file has too many rows or columns, too large a row, or unpacks to too much.")
	ErrBadSetting = fault.Malformed("import.setting.invalid", "A setting of the import is not valid.")
)

// Options says how to read a file.
type Options struct {
	// File holds what the caller knows already. Its Format is not used.
	transferwire.File
	// Encoding is that of text with no byte-order mark, if it is not UTF-8.
	Encoding string
	// LastRow, if not zero, is where the table ends.
	LastRow int
	// Knows reports whether a header names something.
	Knows func(header string) bool
	// Dir is where large files are spooled.
	Dir string
}

// Table is the rows of a file, which can be read any number of times.
type Table struct {
	transferwire.File
	Header []string
	// Rows counts those below the header that are not empty.
	Rows int

	options Options
	rows    *spool.File
	// unwritten holds packed rows that are not in the spool yet.
	unwritten []byte
	// early holds the first rows until the header is chosen.
	early  []Row
	footer footer
}

// Read finds out a file's format, and reads it whole. The caller closes the table.
func Read(ctx context.Context, file *spool.File, options Options) (*Table, error) {
	start := make([]byte, 8)
	_, _ = file.ReadAt(start, 0) // What a short file lacks stays zero.
	t, read := &Table{options: options, rows: spool.New(options.Dir)}, (*Table).readText
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		read = (*Table).readWorkbook
	case bytes.HasPrefix(start, []byte("\xD0\xCF\x11\xE0")):
		return nil, ErrUnreadable.Msgf("The file is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV.")
	case bytes.HasPrefix(start, []byte("\x1F\x8B")), bytes.HasPrefix(start, []byte("%PDF-")):
		return nil, ErrUnreadable.Msgf("The file is compressed, or a PDF. Send CSV, XLSX or JSON.")
	}
	err := read(t, ctx, file)
	if err == nil && t.Header == nil {
		err = t.chooseHeader()
	}
	if err == nil && options.LastRow == 0 {
		err = t.footer.doubt()
	}
	if err == nil {
		err = t.flush()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close gives the space back.
func (t *Table) Close() { t.rows.Close() }

// restart forgets the rows that were read.
func (t *Table) restart() {
	t.rows.Close()
	t.rows, t.Header, t.Rows, t.unwritten, t.early, t.footer = spool.New(t.options.Dir), nil, 0, nil, nil, footer{}
}

// add takes the next row of a file that has a header, or a title and then a header.
func (t *Table) add(number int, written []Cell) error {
	cells := withoutEmptyEnd(written)
	switch {
	case number < t.options.HeaderRow, t.isPastEnd(number), !slices.ContainsFunc(cells, func(c Cell) bool { return !c.IsBlank() }):
		return nil
	case len(cells) > MaxColumns:
		return tooManyColumns(number)
	case t.Header == nil:
		if t.early = append(t.early, Row{Number: number, Cells: slices.Clone(written)}); hasHeader(t.early) {
			return t.chooseHeader()
		}
		return nil
	case t.repeatsHeader(cells):
		return nil
	case t.startsTable(number, cells):
		return ErrUnreadable.Msgf("Row %d is another header, with other columns than row %d. Split the file, or read one table with HeaderRow and LastRow.", number, t.HeaderRow)
	case len(cells) == 1 && len(t.Header) > 1 && cells[0].Text == "```":
		return nil // The end of what was copied from Markdown.
	}
	t.footer.see(number, cells, t.Format == transferwire.CSV && len(written) < len(t.Header))
	return t.keep(number, cells)
}

func withoutEmptyEnd(cells []Cell) []Cell {
	for len(cells) > 0 && cells[len(cells)-1].Kind == Empty {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (t *Table) isPastEnd(row int) bool { return t.options.LastRow > 0 && row > t.options.LastRow }

func tooManyColumns(row int) error {
	return ErrTooLarge.Msgf("Row %d has more than %d columns.", row, MaxColumns)
}

func tooLargeRow(row int) error {
	return ErrTooLarge.Msgf("Row %d is larger than %d MiB. Perhaps a quote in it is never closed.", row, MaxRowSize>>20)
}

func (t *Table) keep(number int, cells []Cell) error {
	before := len(t.unwritten)
	t.unwritten = Pack(t.unwritten, number, cells)
	switch t.Rows++; {
	case t.Rows > MaxRows:
		return ErrTooLarge.Msgf("The file has more than %d rows. Split it.", MaxRows)
	case len(t.unwritten)-before > MaxRowSize:
		return tooLargeRow(number)
	case len(t.unwritten) >= chunk:
		return t.flush()
	}
	return nil
}

func (t *Table) flush() error {
	_, err := t.rows.Write(t.unwritten)
	if t.unwritten = t.unwritten[:0]; t.rows.Size() > MaxUnpacked {
		return ErrTooLarge.Msgf("The file's cells take more than %d GiB. Split it.", MaxUnpacked>>30)
	}
	return err
}

// Cell returns a row's cell in a column, which it may be too short to have.
func (t *Table) Cell(row Row, column int) Cell {
	switch {
	case column < len(row.Cells):
		return row.Cells[column]
	case t.Format == transferwire.JSONLines:
		return Cell{Kind: Absent}
	}
	return Cell{}
}

// Each visits the rows in order.
func (t *Table) Each(ctx context.Context, visit func(Row) error) error {
	for rows := NewUnpacker(watched{ctx, t.rows.From(0)}); ; {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// RowAt reads the row that has this At.
func (t *Table) RowAt(at int64) (Row, error) {
	return (&Unpacker{source: bufio.NewReaderSize(t.rows.From(at), 512), at: at}).Next()
}

// watched is a reader that fails once its context has ended.
type watched struct {
	ctx    context.Context //nolint:containedctx // Read has no other way to take it.
	source io.Reader
}

func (w watched) Read(into []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.source.Read(into)
}

// rationed is a reader that fails once one row has taken too much of it, before that is all in memory.
type rationed struct {
	source io.Reader
	row    int
	used   int
}

func (r *rationed) Read(into []byte) (int, error) {
	if r.used > MaxRowSize+chunk {
		return 0, tooLargeRow(r.row + 1)
	}
	n, err := r.source.Read(into[:min(len(into), chunk)])
	r.used += n
	return n, err
}

// ended notes that a row has been read.
func (r *rationed) ended(row int) { r.row, r.used = row, 0 }
