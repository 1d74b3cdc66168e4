package query

import (
	"encoding/base64"
	"hash/crc32"
	"regexp"
	"strconv"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// A cursor is a JSON list in base64: a checksum of the sort, then the last row's sort values.

// An expression can give more digits than any field takes, up to what PostgreSQL keeps after the point.
const maxCursorDigits = 16383

var quotedDigits = regexp.MustCompile(`^"-?\d+(\.\d+)?"$`)

func checksum(order []orderKey) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(model.List(order, func(k orderKey) string { return k.written })))), 10)
}

func writeCursor(order []orderKey, last []value.Value) string {
	list := []byte("[" + checksum(order))
	for _, v := range last {
		list = v.AppendJSON(append(list, ','), 0)
	}
	return base64.RawURLEncoding.EncodeToString(append(list, ']'))
}

func readCursor(cursor string, order []orderKey) ([]value.Value, error) {
	invalid := op.ErrBadCursor.Msgf("The cursor is not one that a query with this Sort gave.").At("Cursor")
	var list []jsontext.Value
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(data, &list) != nil || len(list) != 1+len(order) || string(list[0]) != checksum(order) {
		return nil, invalid
	}
	after := make([]value.Value, len(order))
	for i, key := range order {
		if raw := list[1+i]; key.kind == value.Decimal && len(raw) <= maxCursorDigits && quotedDigits.Match(raw) {
			after[i] = value.Decode(value.Decimal, string(raw[1:len(raw)-1]))
		} else if after[i], err = value.ParseJSON(key.kind, raw); err != nil {
			return nil, invalid
		}
	}
	if after[len(after)-1].IsNull() {
		return nil, invalid
	}
	return after, nil
}

// rangesAfter splits "the rows after this one" into conditions that are each one range of an
// index. A single condition with OR would make a deep page read every row before it.
func rangesAfter(order []orderKey, after []value.Value, args *pg.Args) (ranges []string) {
	tied := ""
	for i, key := range order {
		if after[i].IsNull() {
			if key.descending {
				ranges = append(ranges, tied+key.sql+" IS NOT NULL")
			}
			tied += key.sql + " IS NULL AND "
			continue
		}
		bound := args.Value(after[i])
		if key.descending {
			ranges = append(ranges, tied+key.sql+" < "+bound)
		} else if ranges = append(ranges, tied+key.sql+" > "+bound); key.nullable {
			ranges = append(ranges, tied+key.sql+" IS NULL")
		}
		tied += key.sql + " = " + bound + " AND "
	}
	return ranges
}
