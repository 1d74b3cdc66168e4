package value

import (
	"encoding/binary"
	"strings"
)

// A cell of packed rows is its kind, its number, the length of its text, and its text.
const cellHead = 1 + 8 + 4

// OfRows packs the rows of a table, which all have one width. With none, it is empty.
func OfRows(rows [][]Value) Value {
	if len(rows) == 0 {
		return Value{}
	}
	packed := make([]byte, 0, 2*cellHead*len(rows)*len(rows[0]))
	for _, row := range rows {
		for _, cell := range row {
			packed = binary.BigEndian.AppendUint64(append(packed, byte(cell.kind)), uint64(cell.n))
			packed = append(binary.BigEndian.AppendUint32(packed, uint32(len(cell.s))), cell.s...)
		}
	}
	return Value{kind: Rows, n: int64(len(rows[0])), s: string(packed)}
}

// Rows unpacks a table. The caller may change the result.
func (v Value) Rows() (rows [][]Value) {
	if v.kind != Rows {
		return nil
	}
	for rest := v.s; rest != ""; {
		row := make([]Value, v.n)
		for i := range row {
			end := cellHead + signed(rest[9:cellHead])
			row[i], rest = Value{Kind(rest[0]), signed(rest[1:9]), rest[cellHead:end]}, rest[end:]
		}
		rows = append(rows, row)
	}
	return rows
}

// Choices returns the keys in a JSON list of keys that need no escapes.
func (v Value) Choices() []string {
	if len(v.s) <= len("[]") {
		return nil
	}
	return strings.Split(v.s[2:len(v.s)-2], `","`)
}

// signed reads a big-endian integer.
func signed(raw string) int64 {
	n := int64(int8(raw[0]))
	for i := 1; i < len(raw); i++ {
		n = n<<8 | int64(raw[i])
	}
	return n
}
