// Package sheet reads CSV, XLSX and JSON files into rows of typed cells, and writes such rows as files.
// It knows nothing of fields.
package sheet

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// Kind is what a file says that a cell holds.
type Kind byte

// The kinds.
const (
	// Empty is a blank cell. Null is JSON's null, and Absent a member that an object does not have.
	Empty Kind = iota
	Null
	Absent
	// Text was typed, and may be any spelling of any value. Verbatim is text whose spaces are meant.
	Text
	Verbatim
	// Number has plain digits, perhaps with a point and an exponent.
	Number
	// Boolean is "true" or "false".
	Boolean
	// Moment is a date, a time of day or both, as in ISO 8601.
	Moment
	// Structure is a JSON object or array.
	Structure
	// Broken is a cell with no usable value. Its text completes a sentence that starts with its name.
	Broken
)

// Cell is one value of a file.
type Cell struct {
	Kind Kind
	Text string
}

// errorCell is one that shows an error such as #N/A.
func errorCell(text string) Cell { return Cell{Broken, fmt.Sprintf("has the error %.20s", text)} }

// IsText reports whether the cell is of the kind Text or Verbatim.
func (c Cell) IsText() bool { return c.Kind == Text || c.Kind == Verbatim }

// IsBlank reports whether the cell holds nothing but spaces.
func (c Cell) IsBlank() bool { return strings.TrimSpace(c.Text) == "" }

// Row is one row of a file.
type Row struct {
	// Number is the one that a spreadsheet shows.
	Number int
	Cells  []Cell
	// At is where its table keeps it, and Size in how many bytes.
	At   int64
	Size int
}

// Filled counts the cells that are not blank.
func Filled(cells []Cell) (n int) {
	for _, c := range cells {
		if !c.IsBlank() {
			n++
		}
	}
	return n
}

// A packed row is its length, its number and its count of cells, and then each cell's kind, length and text.
const rowHead = 12

// Pack appends a row in the form that Unpack reads.
func Pack(dst []byte, number int, cells []Cell) []byte {
	start := len(dst)
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(append(dst, 0, 0, 0, 0), uint32(number)), uint32(len(cells)))
	for _, c := range cells {
		dst = append(binary.AppendUvarint(append(dst, byte(c.Kind)), uint64(len(c.Text))), c.Text...)
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start))
	return dst
}

// Unpacker reads packed rows.
type Unpacker struct {
	source *bufio.Reader
	at     int64
	packed []byte
}

// NewUnpacker makes an unpacker.
func NewUnpacker(source io.Reader) *Unpacker {
	return &Unpacker{source: bufio.NewReaderSize(source, chunk)}
}

// chunk is how much of a spool goes into one system call.
const chunk = 128 << 10

// Next returns io.EOF after the last row.
func (u *Unpacker) Next() (row Row, _ error) {
	var head [rowHead]byte
	if _, err := io.ReadFull(u.source, head[:]); err != nil {
		return row, err
	}
	word := func(i int) int { return int(binary.LittleEndian.Uint32(head[4*i:])) }
	row = Row{Number: word(1), Cells: make([]Cell, word(2)), At: u.at, Size: word(0)}
	u.at, u.packed = u.at+int64(row.Size), append(u.packed[:0], make([]byte, row.Size-rowHead)...)
	if _, err := io.ReadFull(u.source, u.packed); err != nil {
		return row, err
	}
	text, at := string(u.packed), 0 // One allocation, which the cells share.
	for i := range row.Cells {
		length, n := binary.Uvarint(u.packed[at+1:])
		start := at + 1 + n
		row.Cells[i], at = Cell{Kind(text[at]), text[start : start+int(length)]}, start+int(length)
	}
	return row, nil
}
