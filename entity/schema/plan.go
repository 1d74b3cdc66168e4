// Package schema brings the records' tables in line with a changed catalog while people work.
//
// Whatever takes long happens before the switch, beside the running traffic: indexes are built
// concurrently, and values are checked and converted into shadow columns. The switch itself only
// catches up on what changed meanwhile, and renames.
package schema

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrRecordsDisagree reports a change that the stored records do not meet.
var ErrRecordsDisagree = fault.Refused("definitions.change.recordsDisagree", "Stored records do not meet the changed definition. Nothing was changed.")

// Plan takes the tables from one catalog to the next.
type Plan struct {
	runner     *txn.Runner
	call       *op.Call
	old, next  *model.Catalog
	roles      []string
	changes    []model.Change
	migrations []*migration

	// session holds the schema lock from Prepare until Close.
	session  *session
	existing existing
}

// NewPlan works out what must happen to stored records. It does no I/O.
func NewPlan(runner *txn.Runner, call *op.Call, draft *config.Snapshot, changes []model.Change) *Plan {
	p := &Plan{runner: runner, call: call, old: model.Part.In(call.Config), next: model.Part.In(draft), changes: changes}
	p.roles = slices.Sorted(maps.Keys(principals.RolesPart.In(draft)))
	for _, change := range changes {
		if change.Old != nil && change.New != nil {
			p.migrations = append(p.migrations, newMigration(p, change))
		}
	}
	return p
}

// Preview returns how the stored records do not meet the next catalog. It changes nothing.
func (p *Plan) Preview(ctx context.Context) (findings []entitywire.Finding, _ error) {
	for _, m := range p.migrations {
		if err := m.preview(ctx, p.runner.Pool); err != nil {
			return nil, err
		}
		findings = append(findings, m.findings...)
	}
	return findings, nil
}

// Prepare does the slow part. It fails with ErrRecordsDisagree if records are in the way.
func (p *Plan) Prepare(ctx context.Context) (err error) {
	if p.session, err = openSession(ctx, p.runner, true); err != nil {
		return err
	}
	if err := p.call.Confirm(p.runner.Config.Current().Version); err != nil { // Another change may have come while we waited.
		return err
	}
	if p.existing, err = p.session.tidy(ctx); err != nil {
		return err
	}
	for _, m := range p.migrations {
		if err := m.prepare(ctx, p.session); err != nil {
			return err
		}
	}
	if err := p.refusal(); err != nil {
		return err
	}
	if err := p.buildIndexes(ctx); err != nil {
		return p.explain(err)
	}
	for round, behind := 0, true; behind && round < maxRounds && p.refusal() == nil; round++ {
		behind = false
		for _, m := range p.migrations {
			saved, err := m.catchUp(ctx, p.session)
			if err != nil {
				return p.explain(err)
			}
			behind = behind || saved > fewRecords
		}
	}
	return p.refusal()
}

// Commit switches the tables. No save runs meanwhile.
func (p *Plan) Commit(ctx context.Context, tx *txn.Tx) error {
	db := tx.DB()
	for _, m := range p.migrations {
		if _, err := m.inspectSaved(ctx, db, look{}); err != nil {
			return p.explain(err)
		}
	}
	if err := p.refusal(); err != nil {
		return err
	}
	if _, err := db.Exec(ctx, pg.PlanFreely, "0"); err != nil { // The tables of a restored definition are validated here.
		return err
	}
	for _, statement := range p.statements() {
		if _, err := db.Exec(ctx, statement); err != nil {
			return p.explain(err)
		}
	}
	for _, m := range p.migrations {
		m.continueSeries(tx.Batch)
	}
	for _, change := range p.changes {
		p.store(tx, change)
	}
	tx.Batch.Queue(pg.PlanByKey)
	return nil
}

// Close removes what was built ahead for a change that did not happen, validates the constraints
// of one that did, and frees the schema lock.
func (p *Plan) Close() {
	if p.session == nil {
		return
	}
	ctx := context.Background()
	if p.session.confirm(ctx) == nil {
		_, _ = p.session.tidy(ctx) // If either fails, the next sweep does it.
		_ = p.session.validate(ctx)
	}
	p.session.close()
	p.session = nil
}

func (p *Plan) refusal() error {
	var problems fault.List
	for _, m := range p.migrations {
		for _, finding := range m.findings {
			if !finding.Blocking {
				continue
			}
			problem := Refusal(finding)
			if f := m.New.Own().Find(finding.Field); f != nil && f.Type != "" && !f.OfModule() {
				problem = problem.At(m.New.Member(f))
			}
			problems.Add(problem)
		}
	}
	return problems.Err()
}

// Refusal is the error for a finding that is in the way of a change.
func Refusal(finding entitywire.Finding) *fault.Error {
	numbers := model.List(finding.Records, func(o entitywire.Offender) string { return o.Number })
	return ErrRecordsDisagree.Msgf("The change to %s is refused: %s Records in the way: %d, such as %s.", finding.Definition, finding.Message, finding.Count, numbers).
		With("Definition", finding.Definition).With("Count", finding.Count).With("Records", finding.Records)
}

// explain covers what only PostgreSQL finds, such as a duplicate that arrived while its index was built.
func (p *Plan) explain(err error) error {
	const checkViolation, lacking = "23514", "lack a value that is to be required"
	failure := pg.Failure(err)
	reason := map[string]string{
		pg.UniqueViolation: "share values that are to be unique", pg.ForeignKeyViolation: "point to something that does not exist",
		pg.NotNullViolation: lacking, checkViolation: lacking, pg.LimitExceeded: "have values that are too large to index",
	}[failure.Code]
	if reason == "" {
		return err
	}
	for _, d := range p.next.All() {
		if slices.ContainsFunc(tablesOf(d), func(t table) bool { return t.name == model.Schema+failure.TableName }) {
			return ErrRecordsDisagree.Msgf("Some records of %s %s.", d.Key, reason).With("Definition", d.Key)
		}
	}
	return ErrRecordsDisagree.Msgf("Some records %s.", reason)
}

// flush runs the statements that queue adds, in one round trip.
func flush(ctx context.Context, db pg.Querier) func(queue func(*pgx.Batch)) error {
	return func(queue func(*pgx.Batch)) error {
		var batch pgx.Batch
		queue(&batch)
		if err := db.SendBatch(ctx, &batch).Close(); err != nil {
			return fmt.Errorf("check the stored records: %w", err)
		}
		return nil
	}
}
