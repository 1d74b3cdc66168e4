package op

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire"
)

// The errors of members that many requests have.
var (
	ErrRowVersionRequired = fault.Malformed("request.rowVersion.required", "RowVersion is required. Send the one that you last read.")
	ErrStaleRowVersion    = fault.Conflict("security.concurrency.staleRowVersion", "Someone else changed this since you read it. Read it again.")
	ErrBadLimit           = fault.Malformed("request.limit.invalid", "Limit is out of range.")
	ErrBadCursor          = fault.Malformed("request.cursor.invalid", "The cursor is not one that this request gave.")
)

// The sizes of a page.
const (
	DefaultLimit = 50
	MaxLimit     = 1000
)

// Limit checks the size that a request asks for a page to have.
func Limit(asked int) (int, error) {
	if asked < 0 || asked > MaxLimit {
		return 0, ErrBadLimit.Msgf("Limit must be from 1 to %d.", MaxLimit).At("Limit")
	}
	if asked == 0 {
		return DefaultLimit, nil
	}
	return asked, nil
}

// Before reads the cursor of a list that runs from the highest id down.
func Before(cursor string) (int64, error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	id, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || id < 1 {
		return 0, ErrBadCursor
	}
	return id, nil
}

// CheckRowVersion compares the version that a request sent with the current one.
func CheckRowVersion(sent, current string) *fault.Error {
	if sent == "" {
		return ErrRowVersionRequired.New().At("RowVersion")
	}
	if sent != current {
		return ErrStaleRowVersion.New().At("RowVersion")
	}
	return nil
}

// PageOf makes a page from up to limit+1 items. The extra one only shows that more follow.
func PageOf[T any](items []T, limit int, cursorAfter func(T) string) wire.Page[T] {
	if len(items) <= limit {
		return wire.Page[T]{Items: items}
	}
	return wire.Page[T]{Items: items[:limit], NextCursor: new(cursorAfter(items[limit-1]))}
}

// PageByKey makes the one page of something that every host keeps in memory, in the order of its keys.
func PageByKey[M ~map[string]T, T any](items M) (page wire.Page[T]) {
	for _, key := range slices.Sorted(maps.Keys(items)) {
		page.Items = append(page.Items, items[key])
	}
	return page
}

// PageBackwards makes a page of things whose ids are in the order of time, newest first.
func PageBackwards[T any](req wire.PageRequest, idOf func(T) uuid.UUID, read func(before uuid.UUID, limit int) ([]T, error)) (page wire.Page[T], err error) {
	limit, err := Limit(req.Limit)
	if err != nil {
		return page, err
	}
	before, err := uuid.Parse(cmp.Or(req.Cursor, uuid.Max.String()))
	if err != nil {
		return page, ErrBadCursor
	}
	items, err := read(before, limit+1)
	return PageOf(items, limit, func(item T) string { return idOf(item).String() }), err
}
