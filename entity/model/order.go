package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
)

// MaxOrderKeys is the most fields in a sort or an index.
const MaxOrderKeys = 8

// OrderKey is one field of a sort or an index. Empty values count as the greatest.
type OrderKey struct {
	*field.Field
	Descending bool
}

// SQL writes the key for ORDER BY or CREATE INDEX.
func (k OrderKey) SQL() string {
	if k.Descending {
		return k.Column + " DESC"
	}
	return k.Column
}

// Order reads keys such as "-due". The result ends in a unique column, so that no rows tie:
// unless one is given, that is the number, in the direction of the key before it. Indexes are
// completed in the same way, and so match sorts by their fields.
func (v *View) Order(keys []string) ([]OrderKey, error) {
	if len(keys) > MaxOrderKeys {
		return nil, fmt.Errorf("it names more than %d fields", MaxOrderKeys)
	}
	var order []OrderKey
	last := OrderKey{Field: v.Columns[SlotNumber]}
	for _, key := range keys {
		name, descending := strings.CutPrefix(key, "-")
		switch f := v.Column(name); {
		case f == nil:
			return nil, fmt.Errorf("there is no field %s", fault.Quote(name))
		case !f.Ordered():
			return nil, fmt.Errorf("%s is of type %s, which has no order", name, f.Type)
		case slices.ContainsFunc(order, func(k OrderKey) bool { return k.Field == f }):
			return nil, fmt.Errorf("it names %s twice", name)
		default:
			order, last.Descending = append(order, OrderKey{f, descending}), descending
		}
	}
	order = append(order, last)
	unique := slices.IndexFunc(order, func(k OrderKey) bool { return k.Slot == SlotID || k.Slot == SlotNumber })
	return order[:unique+1], nil
}
