package actor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/purlin/purlin/sdk/wire"
)

// MaxReason is how many characters of a failure's reason are kept.
const MaxReason = 512

// Machine is one actor with nothing around it. It turns a message into records, and records into state, and
// leaves storing them to its user: a [System], a host, or a test. It is not safe for concurrent use.
type Machine[S any] struct {
	// WholeReasons leaves it to the user to cut reasons to MaxReason, as a host does once it has masked them.
	WholeReasons bool
	// TypeID stands for the type's name in each [StepKey], where the name can change.
	TypeID string

	typ     *Type[S]
	id      string
	version int64
	state   S
	// saga is nil until a saga has started.
	saga *progress
	// snapshotVersion is that of the last snapshot that was read or tried.
	snapshotVersion int64
}

// NewMachine makes an actor that has no events yet.
func NewMachine[S any](of *Type[S], id string) *Machine[S] { return &Machine[S]{typ: of, id: id} }

// Version returns that of the last record that was applied.
func (m *Machine[S]) Version() int64 { return m.version }

// State returns a shallow copy of the state.
func (m *Machine[S]) State() S { return m.state }

func (m *Machine[S]) stream() Stream { return Stream{m.typ.name, m.id} }

func (m *Machine[S]) reset() {
	*m = Machine[S]{WholeReasons: m.WholeReasons, TypeID: m.TypeID, typ: m.typ, id: m.id}
}

// Apply changes the state by records that have been stored. After an error the machine is empty again.
//
// It reads each event from its JSON, also one that was just raised. So a replay always gives the same state.
func (m *Machine[S]) Apply(records ...Record) error {
	for _, record := range records {
		if err := m.apply(record); err != nil {
			m.reset()
			return fmt.Errorf("%s %s cannot be read at version %d: %w", m.typ.name, m.id, record.Version, err)
		}
	}
	return nil
}

func (m *Machine[S]) apply(record Record) (err error) {
	defer contain(&err)
	if m.version++; record.Version != m.version {
		return fmt.Errorf("version %d is missing", m.version)
	} else if m.typ.IsSaga() && record.BeginsSaga() != (m.saga == nil) {
		return errors.New("the stream is not a saga's")
	}
	event, err := m.typ.ReadEvent(record)
	switch event := event.(type) {
	case Event[S]:
		event.Apply(&m.state)
	case SagaEvent:
		if m.saga == nil {
			m.saga = &progress{types: m.typ.steps}
		}
		err = m.saga.apply(event)
	}
	return err
}

// Load applies what the source has beyond the machine's version. An empty machine starts from the snapshot, if that is sound.
func (m *Machine[S]) Load(ctx context.Context, source Source) error {
	after := m.version
	if after == 0 && m.restore(ctx, source) {
		after = m.version - 1 // The snapshot counts only if the stream reaches it.
	}
	for record, err := range source.Load(ctx, m.stream(), after) {
		if err != nil {
			if after < m.version {
				m.reset()
			}
			return Transient(fmt.Errorf("load %s %s: %w", m.typ.name, m.id, err))
		} else if after++; after > m.version {
			if err := m.Apply(record); err != nil {
				return err
			}
		}
	}
	if after < m.version {
		m.reset()
		return m.Load(ctx, noSnapshot{source})
	}
	return nil
}

// record encodes an event, and makes sure that it can be read again.
func (m *Machine[S]) record(event any, version int64) (record Record, err error) {
	if record.Name, err = m.typ.EventName(event); err != nil {
		return record, err
	}
	if record.Data, err = encode(event); err != nil {
		return record, fmt.Errorf("actor: the event %s cannot be stored: %w", record.Name, err)
	} else if record.Version = version; len(record.Data) > MaxEventSize {
		return record, fmt.Errorf("actor: the event %s is larger than %d MiB", record.Name, MaxEventSize>>20)
	}
	_, err = m.typ.ReadEvent(record)
	return record, err
}

func (m *Machine[S]) newTurn() *Turn[S] {
	t := &Turn[S]{ID: m.id, Version: m.version, State: &m.state, machine: m}
	if !m.typ.inMemory {
		t.State = new(m.state)
	}
	if m.typ.IsSaga() && m.saga == nil {
		t.add(Started{})
	}
	return t
}

// Handle runs a command, and returns the records that are to be stored before its reply is given. An error comes
// with records only if it has failed a saga, and is then a [*FailedError].
func (m *Machine[S]) Handle[R any](ctx context.Context, command Command[S, R]) (reply R, _ []Record, _ error) {
	if m.saga != nil && m.saga.Status != StatusRunning {
		return reply, nil, ErrFinished
	}
	turn := m.newTurn()
	given, err := handle(ctx, command, turn)
	if err = cmp.Or(turn.mistake, err); !m.typ.IsSaga() {
		if err != nil {
			return reply, nil, err
		}
		return given, turn.records, nil
	}
	if _, refused := errors.AsType[*wire.Error](err); refused {
		return reply, nil, err
	}
	records, err := m.conclude(ctx, turn, err)
	if err != nil {
		return reply, records, err
	}
	return given, records, nil
}

func handle[S, R any](ctx context.Context, command Command[S, R], turn *Turn[S]) (_ R, err error) {
	defer contain(&err)
	return command.Handle(ctx, turn)
}
