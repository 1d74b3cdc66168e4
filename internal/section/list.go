package section

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
)

// MaxListed is how many items a List holds by default. Every host keeps them in memory.
const MaxListed = 1000

// The errors of the items of any List.
var (
	ErrNoItem    = fault.NotFound("configuration.notFound", "The configuration has no such item.")
	ErrItemTaken = fault.Conflict("configuration.duplicate", "Another item of the configuration has this key.")
	ErrBadItem   = fault.Refused("configuration.invalid", "The item's key is not valid, or there are too many.")
)

var listKey = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,127}$`)

// List is a kind of configuration that is a set of documents by key. It gives them their place in
// the snapshot, their routes, their audit entries, and one YAML file.
type List[T any] struct {
	// Kind names one item, as in "webhook". Plural names the file and the routes below admin/.
	Kind, Plural string
	// Managers may change the items. Configurators may read them.
	Managers op.Access
	Part     *config.Part[map[string]T]
	// Key points to an item's key.
	Key func(*T) *string
	// Check tests an item that is new or changed, and may put it in its normal form. draft holds what
	// the sections before this one plan.
	Check  func(call *op.Call, draft *config.Snapshot, item *T) *fault.Error
	Errors []*fault.Code
	// Max, if set, replaces MaxListed. Posted adds a route that only creates.
	Max    int
	Posted bool
	// Verify, if set, can refuse what a route would change, within its transaction.
	Verify func(ctx context.Context, call *op.Call, tx *txn.Tx, draft *config.Snapshot) error
	// Changed, if set, joins the transaction of each change.
	Changed func(call *op.Call, tx *txn.Tx, draft *config.Snapshot)
	// ToIDs and ToKeys, if set, translate what an item refers to as it is stored and loaded, so that it follows a rename.
	ToIDs, ToKeys func(snapshot *config.Snapshot, item T) T
}

// Register makes the items a part of the configuration.
func (l *List[T]) Register(store *config.Store) {
	config.Register(store, l.Part, func(ctx context.Context, db pg.Querier, next *config.Snapshot) (items map[string]T, _ error) {
		var stored []byte
		if err := db.QueryRow(ctx, `SELECT COALESCE(json_object_agg(key, document), '{}') FROM purlin.documents WHERE kind = $1`, l.Kind).Scan(&stored); err != nil {
			return nil, err
		}
		err := json.Unmarshal(stored, &items)
		return translated(items, l.ToKeys, next), err
	})
}

func translated[T any](items map[string]T, translate func(*config.Snapshot, T) T, snapshot *config.Snapshot) map[string]T {
	if translate == nil {
		return items
	}
	others := make(map[string]T, len(items))
	for key, item := range items {
		others[key] = translate(snapshot, item)
	}
	return others
}

// Operations lists the routes of the items.
func (l *List[T]) Operations() []*op.Operation {
	return append([]*op.Operation{
		op.Read(op.Spec{
			Name: l.Plural + ".list", Method: http.MethodGet, Path: "admin/" + l.Plural, Access: op.Configurators, Summary: "List the " + l.Plural,
		}, func(_ context.Context, call *op.Call, _ wire.None) (wire.Page[T], error) {
			return op.PageByKey(l.Part.In(call.Config)), nil
		}),
		op.Read(op.Spec{
			Name: l.Plural + ".get", Method: http.MethodGet, Path: l.path(), Access: op.Configurators, Summary: "Get one of the " + l.Plural, Errors: []*fault.Code{ErrNoItem},
		}, func(_ context.Context, call *op.Call, _ wire.None) (T, error) { return l.Named(call) }),
	}, l.Writes()...)
}

func (l *List[T]) path() string { return "admin/" + l.Plural + "/{key}" }

// Writes is Operations without the reads, for a module that shows more than the items.
func (l *List[T]) Writes() []*op.Operation {
	spec := func(name, method, path, summary string, errors ...*fault.Code) op.Spec {
		return op.Spec{
			Name: l.Plural + "." + name, Method: method, Path: path, Access: l.Managers, Configures: true,
			Summary: summary + " one of the " + l.Plural, Errors: append(errors, l.Errors...),
		}
	}
	put := func(ctx context.Context, call *op.Call, tx *txn.Tx, item T) (T, error) {
		items := maps.Clone(l.Part.In(call.Config))
		if problem := l.put(call, call.Config, items, &item); problem != nil {
			return item, problem
		}
		return items[*l.Key(&item)], l.change(ctx, call, tx, items)
	}
	all := []*op.Operation{
		op.Transactional(spec("put", http.MethodPut, l.path(), "Add or replace", ErrBadItem), func(ctx context.Context, call *op.Call, tx *txn.Tx, item T) (T, error) {
			*l.Key(&item) = call.Param("key")
			return put(ctx, call, tx, item)
		}),
		op.Transactional(spec("delete", http.MethodDelete, l.path(), "Delete", ErrNoItem), func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			if _, err := l.Named(call); err != nil {
				return none, err
			}
			items := maps.Clone(l.Part.In(call.Config))
			delete(items, call.Param("key"))
			return none, l.change(ctx, call, tx, items)
		}),
	}
	if !l.Posted {
		return all
	}
	return append(all, op.Transactional(spec("create", http.MethodPost, "admin/"+l.Plural, "Add", ErrBadItem, ErrItemTaken), func(ctx context.Context, call *op.Call, tx *txn.Tx, item T) (T, error) {
		if _, exists := l.Part.In(call.Config)[*l.Key(&item)]; exists {
			return item, ErrItemTaken.Msgf("The %s exists already.", l.itemID(*l.Key(&item)))
		}
		return put(ctx, call, tx, item)
	}))
}

func (l *List[T]) change(ctx context.Context, call *op.Call, tx *txn.Tx, items map[string]T) error {
	draft := l.Part.With(call.Config, items)
	if l.Verify != nil {
		if err := l.Verify(ctx, call, tx, draft); err != nil {
			return err
		}
	}
	return l.store(call, tx, call.Config, draft)
}

// Named returns the item in the call's path.
func (l *List[T]) Named(call *op.Call) (T, error) {
	item, exists := l.Part.In(call.Config)[call.Param("key")]
	if !exists {
		return item, ErrNoItem.Msgf("There is no %s %s.", l.Kind, fault.Quote(call.Param("key")))
	}
	return item, nil
}

func (l *List[T]) put(call *op.Call, draft *config.Snapshot, items map[string]T, item *T) *fault.Error {
	key := *l.Key(item)
	old, exists := items[key]
	switch {
	case !listKey.MatchString(key) || !exists && len(items) >= cmp.Or(l.Max, MaxListed):
		return ErrBadItem.Msgf("There are %d %s at most, each with a key of letters, digits and the signs _.- that starts with no sign.", cmp.Or(l.Max, MaxListed), l.Plural)
	case exists && bytes.Equal(document(old), document(*item)):
		return nil
	}
	problem := l.Check(call, draft, item)
	items[key] = *item
	return problem
}

func document(item any) []byte {
	encoded, _ := json.Marshal(item, json.Deterministic(true)) // It was read from JSON.
	return strictjson.Canonical(encoded)
}

// differences returns the keys of the items that a draft sets, and of those that it deletes.
func (l *List[T]) differences(current, draft *config.Snapshot) (set, deleted []string) {
	old, next := l.Part.In(current), l.Part.In(draft)
	for _, key := range slices.Sorted(maps.Keys(next)) {
		if was, exists := old[key]; !exists || !bytes.Equal(document(was), document(next[key])) {
			set = append(set, key)
		}
	}
	return set, slices.DeleteFunc(slices.Sorted(maps.Keys(old)), func(key string) bool { _, stays := next[key]; return stays })
}

func (l *List[T]) store(call *op.Call, tx *txn.Tx, current, draft *config.Snapshot) (err error) {
	set, deleted := l.differences(current, draft)
	kept := translated(l.Part.In(draft), l.ToIDs, draft)
	for _, key := range set {
		item := l.Part.In(draft)[key]
		tx.Batch.Queue(`INSERT INTO purlin.documents VALUES ($1, $2, $3) ON CONFLICT (kind, key) DO UPDATE SET document = $3`, l.Kind, key, document(kept[key]))
		err = errors.Join(err, call.Audit(tx, l.Kind+".Set", key, item))
	}
	for _, key := range deleted {
		tx.Batch.Queue(`DELETE FROM purlin.documents WHERE kind = $1 AND key = $2`, l.Kind, key)
		err = errors.Join(err, call.Audit(tx, l.Kind+".Delete", key, wire.None{}))
	}
	if l.Changed != nil {
		l.Changed(call, tx, draft)
	}
	return err
}

func (l *List[T]) file() string { return l.Plural + ".yaml" }

func (l *List[T]) itemID(key string) string { return l.Kind + " " + key }

// Owns implements Section.
func (l *List[T]) Owns(path string) bool { return path == l.file() }

// Plan implements Section. An item that came from the file before, and is not in it now, is deleted.
func (l *List[T]) Plan(_ context.Context, request Request) (plan Plan, _ error) {
	var listed []T
	var problems fault.List
	request.Draft = l.Part.With(request.Draft, translated(translated(l.Part.In(request.Draft), l.ToIDs, request.Call.Config), l.ToKeys, request.Draft))
	items := maps.Clone(l.Part.In(request.Draft))
	if content, given := request.Files[l.file()]; given {
		source, problem := Decode(l.file(), content, &listed)
		if problem != nil {
			return plan, problem
		}
		for i := range listed {
			id := l.itemID(*l.Key(&listed[i]))
			if problem = l.put(request.Call, request.Draft, items, &listed[i]); slices.Contains(plan.Managed, id) {
				problem = ErrBadItem.Msgf("The %s is listed twice.", id)
			}
			if plan.Managed = append(plan.Managed, id); problem != nil {
				problems.Add(source.Locate(problem.Under(fmt.Sprintf("[%d]", i))))
			}
		}
	}
	maps.DeleteFunc(items, func(key string, _ T) bool {
		return request.Applied(l.itemID(key)) && !slices.Contains(plan.Managed, l.itemID(key))
	})
	plan.Draft = l.Part.With(request.Draft, items)
	set, deleted := l.differences(request.Draft, plan.Draft)
	for i, key := range slices.Concat(set, deleted) {
		plan.Changes = append(plan.Changes, map[bool]string{true: "set ", false: "delete "}[i < len(set)]+l.itemID(key))
		plan.Commit = func(_ context.Context, tx *txn.Tx) error { return l.store(request.Call, tx, request.Draft, plan.Draft) }
	}
	return plan, problems.Err()
}

// Items implements Section.
func (l *List[T]) Items(snapshot *config.Snapshot) map[string]Item {
	items := map[string]Item{}
	for key, item := range l.Part.In(snapshot) {
		items[l.itemID(key)] = Item{Name: l.itemID(key), State: jsontext.Value(document(item)), File: l.file()}
	}
	return items
}

// Export implements Section. With no items there is no file.
func (l *List[T]) Export(_ context.Context, snapshot *config.Snapshot) (map[string]string, error) {
	items := op.PageByKey(l.Part.In(snapshot)).Items
	if items == nil {
		return map[string]string{}, nil
	}
	content, err := Encode(l.Plural, 0, items)
	return map[string]string{l.file(): content}, err
}

// Schemas implements Section.
func (l *List[T]) Schemas() map[string]reflect.Type {
	return map[string]reflect.Type{l.Plural: reflect.TypeFor[[]T]()}
}
