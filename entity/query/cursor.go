package query

import (
	"encoding/base64"
	"hash/crc32"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// A cursor is a JSON list in base64: a checksum of the sort, then the last row's sort values.

func checksum(order []model.OrderKey) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(model.List(order, model.OrderKey.SQL)))), 10)
}

func writeCursor(order []model.OrderKey, last model.Row) string {
	list := []byte("[" + checksum(order))
	for _, key := range order {
		list = key.AppendJSON(append(list, ','), last[key.Slot])
	}
	return base64.RawURLEncoding.EncodeToString(append(list, ']'))
}

func readCursor(cursor string, order []model.OrderKey) ([]value.Value, error) {
	invalid := op.ErrBadCursor.Msgf("The cursor is not one that a query with this Sort gave.").At("Cursor")
	var list []jsontext.Value
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(data, &list) != nil || len(list) != 1+len(order) || string(list[0]) != checksum(order) {
		return nil, invalid
	}
	after := make([]value.Value, len(order))
	for i, key := range order {
		if after[i], err = value.ParseJSON(key.Kind, list[1+i]); err != nil {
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
func rangesAfter(order []model.OrderKey, after []value.Value, args *pg.Args) (ranges []string) {
	tied := ""
	for i, key := range order {
		if after[i].IsNull() {
			if key.Descending {
				ranges = append(ranges, tied+key.Column+" IS NOT NULL")
			}
			tied += key.Column + " IS NULL AND "
			continue
		}
		bound := args.Value(after[i])
		if key.Descending {
			ranges = append(ranges, tied+key.Column+" < "+bound)
		} else if ranges = append(ranges, tied+key.Column+" > "+bound); !key.Required {
			ranges = append(ranges, tied+key.Column+" IS NULL")
		}
		tied += key.Column + " = " + bound + " AND "
	}
	return ranges
}
