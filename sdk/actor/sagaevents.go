package actor

import (
	"encoding/json"
	"time"
)

// SagaEvent is an event that the framework writes to a saga's stream. Handlers never raise or apply one, but subscribers can take it.
type SagaEvent interface{ name() string }

// The events of a saga. A Step is the name that it was declared with, and then a slash and its key if it has one.
type (
	// Started is the first.
	Started struct{}
	// StepBegun is stored before a step runs. So it is finished after a crash, with the same input.
	StepBegun struct {
		Step  string
		Input json.RawMessage
	}
	// StepDone holds what Run is given for the step from then on.
	StepDone struct {
		Step   string
		Result json.RawMessage
	}
	// StepFailed does so for a step that had no effect.
	StepFailed struct {
		Step string
		Failure
	}
	// Waiting says what Run has stopped for. Until is set for a timer.
	Waiting struct {
		For   string    `json:",omitzero"`
		Until time.Time `json:",omitzero"`
	}
	// Compensating says that the saga will fail, once its steps are undone.
	Compensating struct{ Failure }
	// UndoBegun is stored before a step's Undo runs.
	UndoBegun struct{ Step string }
	// StepUndone is stored after it.
	StepUndone struct{ Step string }
	// Completed is the last of a saga that succeeded.
	Completed struct{ Result json.RawMessage }
	// Failed is the last of any other.
	Failed struct{ Failure }
)

func (Started) name() string      { return "saga.started" }
func (StepBegun) name() string    { return "saga.stepBegun" }
func (StepDone) name() string     { return "saga.stepDone" }
func (StepFailed) name() string   { return "saga.stepFailed" }
func (Waiting) name() string      { return "saga.waiting" }
func (Compensating) name() string { return "saga.compensating" }
func (UndoBegun) name() string    { return "saga.undoBegun" }
func (StepUndone) name() string   { return "saga.stepUndone" }
func (Completed) name() string    { return "saga.completed" }
func (Failed) name() string       { return "saga.failed" }

var sagaEvents = map[string]func([]byte) (SagaEvent, error){
	Started{}.name(): readAs[Started], StepBegun{}.name(): readAs[StepBegun], StepDone{}.name(): readAs[StepDone],
	StepFailed{}.name(): readAs[StepFailed], Waiting{}.name(): readAs[Waiting], Compensating{}.name(): readAs[Compensating],
	UndoBegun{}.name(): readAs[UndoBegun], StepUndone{}.name(): readAs[StepUndone], Completed{}.name(): readAs[Completed],
	Failed{}.name(): readAs[Failed],
}

func readAs[E SagaEvent](data []byte) (SagaEvent, error) { return decode[E](data) }

// ReadSagaEvent returns the event in a record if it is one of the framework's, and else nil.
func ReadSagaEvent(record Record) (event SagaEvent, err error) {
	if read := sagaEvents[record.Name]; read != nil {
		event, err = read(record.Data)
	}
	return event, err
}

// RecordOf returns one of the framework's events as it is stored, but for its version.
func RecordOf(event SagaEvent) (Record, error) {
	data, err := encode(event)
	return Record{Name: event.name(), Data: data}, err
}

// BeginsSaga reports whether the record is a [Started].
func (r Record) BeginsSaga() bool { return r.Name == Started{}.name() }

// EndsSaga reports whether the record is a [Completed] or a [Failed].
func (r Record) EndsSaga() bool { return r.Name == Completed{}.name() || r.Name == Failed{}.name() }

func isEnding(event SagaEvent) bool {
	switch event.(type) {
	case Completed, Compensating:
		return true
	}
	return false
}
