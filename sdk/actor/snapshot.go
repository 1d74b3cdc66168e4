package actor

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"
)

// A snapshot is 4 bytes of checksum, 8 of version, and the state as JSON. The checksum also covers the stream's name and the
// state's shape, so one that is outdated fails it as a corrupt one does.
const snapshotHead = 12

type snapshots struct {
	every int64
	shape string
}

// Snapshots has the state saved after so many events, so that a rebuild replays only the rest. It is saved as JSON.
//
// A snapshot is passed over if the state's fields have changed since, or the revision. Raise that when an Apply changes its meaning.
func (t *Type[S]) Snapshots(every, revision int) *Type[S] {
	var shape strings.Builder
	err := describe(&shape, reflect.TypeFor[S](), map[reflect.Type]int{})
	t.refuse(err != nil, "a snapshot would lose a part of the state: %w", err)
	t.refuse(every < 1 || t.inMemory || t.IsSaga(), "snapshots are for an event-sourced actor that is no saga, after 1 or more events")
	t.snapshots = snapshots{int64(every), fmt.Sprint(revision, " ", shape.String())}
	return t
}

// describe writes the shape of a type. It fails for one that JSON does not keep whole.
func describe(shape *strings.Builder, t reflect.Type, seen map[reflect.Type]int) error {
	if place, met := seen[t]; met {
		fmt.Fprint(shape, "#", place, ";")
		return nil
	}
	seen[t] = len(seen)
	if readsItself(t) {
		fmt.Fprint(shape, t, ";")
		return nil
	}
	fmt.Fprint(shape, t.Kind(), ";")
	switch t.Kind() {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return fmt.Errorf("JSON does not keep a %v", t)
	case reflect.Map:
		fmt.Fprint(shape, t.Key().Kind(), ";")
		fallthrough
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return describe(shape, t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if isHidden(field) || field.Tag.Get("json") == "-" {
				return fmt.Errorf("JSON leaves out the field %s of %v", field.Name, t)
			}
			fmt.Fprint(shape, field.Name, field.Tag.Get("json"), ":")
			if err := describe(shape, field.Type, seen); err != nil {
				return err
			}
		}
		shape.WriteString("end;")
	}
	return nil
}

func (m *Machine[S]) checksum(body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(fmt.Append(nil, m.stream(), m.typ.snapshots.shape)), crc32.IEEETable, body)
}

// SaveSnapshot saves the state if that is due. After an error it is due again only after as many further events.
func (m *Machine[S]) SaveSnapshot(ctx context.Context, source Source) (err error) {
	if every := m.typ.snapshots.every; every == 0 || m.version-m.snapshotVersion < every {
		return nil
	}
	defer contain(&err)
	m.snapshotVersion = m.version
	state, err := encode(&m.state)
	if err != nil {
		return err
	}
	snapshot := append(binary.BigEndian.AppendUint64(make([]byte, 4, snapshotHead+len(state)), uint64(m.version)), state...)
	binary.BigEndian.PutUint32(snapshot, m.checksum(snapshot[4:]))
	return source.SaveSnapshot(ctx, m.stream(), m.version, snapshot)
}

// restore reports whether the source has a sound snapshot, which the machine then is at.
func (m *Machine[S]) restore(ctx context.Context, source Source) bool {
	if m.typ.snapshots.every == 0 {
		return false
	}
	snapshot, err := source.Snapshot(ctx, m.stream())
	if err != nil || len(snapshot) < snapshotHead || binary.BigEndian.Uint32(snapshot) != m.checksum(snapshot[4:]) {
		return false
	}
	state, err := decode[S](snapshot[snapshotHead:])
	if err == nil {
		m.state, m.version = state, int64(binary.BigEndian.Uint64(snapshot[4:]))
		m.snapshotVersion = m.version
	}
	return err == nil
}

type noSnapshot struct{ Source }

func (noSnapshot) Snapshot(context.Context, Stream) ([]byte, error) { return nil, nil }
