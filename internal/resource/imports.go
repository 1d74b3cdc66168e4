package resource

import (
	"cmp"
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/resourcewire"
)

// ErrBadSourceTime reports an import of something that cannot have happened.
var ErrBadSourceTime = fault.Refused("resources.sourceTime.invalid", "SourceCreatedAt is in the future, or before the year 1.")

// Import is where something that is attached to a resource comes from. A nil one stands for an ordinary change.
type Import resourcewire.Imported

// NewImport checks a request's source, but for whether its author exists.
func NewImport(call *op.Call, source resourcewire.Imported) (*Import, error) {
	source.SourceCreatedAt = source.SourceCreatedAt.UTC().Truncate(time.Microsecond)
	if !op.Administrators.Allows(call.Caller) {
		return nil, op.ErrForbidden.Msgf("An import is only for %s.", op.Administrators.Name)
	} else if source.SourceCreatedAt.After(call.Now) || source.SourceCreatedAt.Year() < 1 {
		return nil, ErrBadSourceTime.New().At("SourceCreatedAt")
	}
	return (*Import)(&source), nil
}

// Need returns what a change asks of its resource.
func (i *Import) Need(use Use) Need { return Need{Use: use, EvenClosed: i != nil} }

// Created returns who made it and when. What the import does not say stays as given.
func (i *Import) Created(by string, at time.Time) (string, time.Time) {
	if i == nil {
		return by, at
	}
	return cmp.Or(i.SourceCreatedBy, by), cmp.Or(i.SourceCreatedAt, at)
}

// Mark makes an entry the import's. One that creates something stands under the source's author and time.
func (i *Import) Mark(entry wire.LogEntry, creates bool) wire.LogEntry {
	if i == nil {
		return entry
	}
	if importer := entry.ActorID; creates {
		if entry.ActorID, entry.At = i.Created(importer, entry.At); entry.ActorID != importer {
			entry.OnBehalfOfID = cmp.Or(entry.OnBehalfOfID, importer)
		}
	}
	entry.Source, entry.Quiet = wire.SourceImport, !i.Announce
	return entry
}
