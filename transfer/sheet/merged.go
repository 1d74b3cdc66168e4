package sheet

import (
	"slices"
	"strconv"
	"strings"
)

// maxMerges is the most ranges in a sheet that join cells of several rows.
const maxMerges = 1_000_000

// merge is a range whose value only its first cell has.
type merge struct{ column, first, last int }

// merges are those of one sheet. A sheet lists them after its rows.
type merges []merge

// note takes a range such as A2:B4. One within a row hides no value of another record.
func (m *merges) note(cells string) error {
	rowOf := func(name string) int {
		row, _ := strconv.Atoi(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) // What is no range joins nothing.
		return row
	}
	from, to, _ := strings.Cut(cells, ":")
	if one := (merge{columnOf(from), rowOf(from), rowOf(to)}); one.last > one.first && one.column >= 0 && one.column < MaxColumns {
		*m = append(*m, one)
	}
	if len(*m) > maxMerges {
		return ErrTooLarge.Msgf("The sheet has more than %d merged cells. Unmerge them.", maxMerges)
	}
	return nil
}

// below leaves out those that start above the header.
func (m merges) below(header int) merges {
	return slices.DeleteFunc(m, func(one merge) bool { return one.first < header })
}

// marking breaks the cells that show the value of a row above. To repeat it would multiply an amount, and to leave it out would lose a name.
func (m merges) marking(add func(number int, cells []Cell) error) func(int, []Cell) error {
	slices.SortFunc(m, func(a, b merge) int { return a.first - b.first })
	ends := map[int]int{} // It holds the last row of each merge whose value has been read, by column.
	return func(number int, cells []Cell) error {
		isRecord := Filled(cells) > 0
		for column, last := range ends {
			if number > last {
				delete(ends, column)
			} else if isRecord && (column >= len(cells) || cells[column].IsBlank()) {
				cells = append(cells, make([]Cell, max(0, column+1-len(cells)))...)
				cells[column] = Cell{Broken, "is merged with the cell above; unmerge them, and give each row its own value"}
			}
		}
		for ; len(m) > 0 && m[0].first <= number; m = m[1:] {
			if one := m[0]; one.first == number && one.column < len(cells) && !cells[one.column].IsBlank() {
				ends[one.column] = one.last
			}
		}
		return add(number, cells)
	}
}
