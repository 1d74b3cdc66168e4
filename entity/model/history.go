package model

import (
	stdjson "encoding/json"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// LogPrefix starts the kind of a record's entries in the change log. The kind of save follows.
const LogPrefix = "record."

// Diff writes the detail of a change: {"FIELD ID": [old, new]}. Either row may be nil.
func (d *Definition) Diff(before, after Row) []byte {
	detail := append(make([]byte, 0, 256), '{')
	for _, f := range d.Columns[SlotArchivedAt:] {
		var was, is value.Value
		if before != nil {
			was = before[f.Slot]
		}
		if after != nil {
			is = after[f.Slot]
		}
		if was != is {
			detail = f.AppendJSON(append(appendName(Separate(detail), f.ID), '['), was)
			detail = append(f.AppendJSON(append(detail, ','), is), ']')
		}
	}
	return append(detail, '}')
}

func readDiff(detail []byte) (diff map[string][2]stdjson.RawMessage, err error) {
	if err = json.Unmarshal(detail, &diff); err != nil {
		err = fmt.Errorf("read an entry of a record's history: %w", err)
	}
	return diff, err
}

// Changes reads a detail by the view's keys.
func (v *View) Changes(detail []byte) (map[string]entitywire.FieldChange, error) {
	diff, err := readDiff(detail)
	changes := make(map[string]entitywire.FieldChange, len(diff))
	for _, f := range v.Columns {
		if pair, changed := diff[f.ID]; changed && v.keys[f.Slot] != "" {
			changes[v.keys[f.Slot]] = entitywire.FieldChange{Old: pair[0], New: pair[1]}
		}
	}
	return changes, err
}

// Undo gives the row the values that it had before a change.
func (d *Definition) Undo(row Row, detail []byte) error {
	diff, err := readDiff(detail)
	if err != nil {
		return err
	}
	for _, f := range d.Columns {
		if pair, changed := diff[f.ID]; changed {
			if row[f.Slot], err = value.ParseJSON(f.Kind, pair[0]); err != nil {
				return fmt.Errorf("an old value of %s %w", f.Key, err)
			}
		}
	}
	return nil
}

// Receipt is what the journal keeps of a save. The answer itself is not stored: a replay reads it
// back from the record and its history, under the access that the caller has by then.
type Receipt struct {
	Saved []Saved
}

// Saved names one version of a record.
type Saved struct {
	ID      uuid.UUID `json:"I"`
	Version int64     `json:"V"`
}
