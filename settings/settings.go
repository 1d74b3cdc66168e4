// Package settings owns the workspace's locale, formats and time zone, and the variables of one
// installation.
package settings

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"golang.org/x/text/language"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/format"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/settingswire"
)

// ErrInvalid reports settings or a variable that cannot be stored.
var ErrInvalid = fault.Refused("settings.invalid", "A setting or a variable is not valid.")

// Part is the settings' place in the configuration.
var Part = config.NewPart[*Settings]("settings")

const fileName = "settings.yaml"

// Settings is the checked settings.
type Settings struct {
	Declared settingswire.Settings
	Zone     *time.Location

	formatter *format.Formatter
	numbers   numberFormat
}

// Check fills in the defaults, and checks the result.
func Check(declared settingswire.Settings) (*Settings, *fault.Error) {
	tag, err := language.Parse(cmp.Or(declared.Locale, "en"))
	if err != nil {
		return nil, ErrInvalid.Msgf("%s is no language tag, such as en-GB.", fault.Quote(declared.Locale)).At("Locale")
	}
	zone, ok := zones.Load(cmp.Or(declared.TimeZone, "UTC"))
	if !ok {
		return nil, ErrInvalid.Msgf("%s is no time zone, such as Europe/Berlin.", fault.Quote(declared.TimeZone)).At("TimeZone")
	}
	formatter, problem := newFormatter(format.Formats{TimeZone: zone.String(), DateFormat: declared.DateFormat, TimeFormat: declared.TimeFormat})
	if problem != nil {
		return nil, problem
	}
	formats := formatter.Formats()
	declared.Locale, declared.TimeZone, declared.DateFormat, declared.TimeFormat = tag.String(), formats.TimeZone, formats.DateFormat, formats.TimeFormat
	return &Settings{Declared: declared, Zone: zone, formatter: formatter, numbers: numberFormatOf(tag)}, nil
}

// Module is the host's settings and variables.
type Module struct{}

// New makes the module, and registers its parts of the configuration.
func New(store *config.Store) *Module {
	config.Register(store, Part, func(ctx context.Context, db pg.Querier, next *config.Snapshot) (*Settings, error) {
		var declared settingswire.Settings
		if err := db.QueryRow(ctx, `SELECT document FROM purlin.settings`).Scan(&declared); err != nil {
			return nil, err
		}
		loaded, problem := Check(declared)
		if problem != nil {
			return nil, problem
		}
		if previous := Part.In(next); previous != nil && previous.same(loaded) {
			return previous, nil // What was compiled with them can be kept.
		}
		return loaded, nil
	})
	config.Register(store, variables, loadVariables)
	return &Module{}
}

func (s *Settings) same(other *Settings) bool { return reflect.DeepEqual(s.Declared, other.Declared) }

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return append(variableOperations(),
		op.Read(op.Spec{
			Name: "settings.get", Method: http.MethodGet, Path: "admin/settings", Access: op.Configurators, Summary: "Get the workspace's settings",
		}, func(_ context.Context, call *op.Call, _ wire.None) (settingswire.Settings, error) {
			return Part.In(call.Config).Declared, nil
		}),
		op.Read(op.Spec{
			Name: "settings.formats", Method: http.MethodGet, Path: format.Path, Access: op.SignedIn, InHooks: true,
			Summary: "Get the workspace's locale and time zone, and its formats of dates and times",
		}, func(_ context.Context, call *op.Call, _ wire.None) (settingswire.Formats, error) {
			s := Part.In(call.Config).Declared
			return settingswire.Formats{Locale: s.Locale, TimeZone: s.TimeZone, DateFormat: s.DateFormat, TimeFormat: s.TimeFormat}, nil
		}),
		op.Transactional(op.Spec{
			Name: "settings.replace", Method: http.MethodPut, Path: "admin/settings", Access: op.Configurators, Configures: true,
			Summary: "Replace the workspace's settings", Errors: []*fault.Code{ErrInvalid},
		}, func(_ context.Context, call *op.Call, tx *txn.Tx, declared settingswire.Settings) (settingswire.Settings, error) {
			checked, problem := Check(declared)
			if problem != nil {
				return declared, problem
			}
			return checked.Declared, checked.store(call, tx)
		}))
}

func (s *Settings) store(call *op.Call, tx *txn.Tx) error {
	tx.Batch.Queue(`UPDATE purlin.settings SET document = $1`, s.Declared)
	return call.Audit(tx, "settings.Update", "settings", s.Declared)
}

// Owns implements section.Section.
func (m *Module) Owns(path string) bool { return path == fileName }

// Plan implements section.Section. Without the file, the settings stay.
func (m *Module) Plan(_ context.Context, request section.Request) (section.Plan, error) {
	plan := section.Plan{Draft: request.Draft}
	content, given := request.Files[fileName]
	if !given {
		return plan, nil
	}
	var declared settingswire.Settings
	document, problem := section.Decode(fileName, content, &declared)
	if problem != nil {
		return plan, problem
	}
	next, problem := Check(declared)
	if problem != nil {
		return plan, document.Locate(problem)
	}
	if plan.Managed = []string{"settings"}; !next.same(Part.In(request.Draft)) {
		plan.Draft, plan.Changes = Part.With(request.Draft, next), []string{"change settings"}
		plan.Commit = func(_ context.Context, tx *txn.Tx) error { return next.store(request.Call, tx) }
	}
	return plan, nil
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	return map[string]section.Item{"settings": {Name: "the settings", State: Part.In(snapshot).Declared}}
}

// Export implements section.Section.
func (m *Module) Export(_ context.Context, snapshot *config.Snapshot) (map[string]string, error) {
	content, err := section.Encode("settings", 0, Part.In(snapshot).Declared)
	return map[string]string{fileName: content}, err
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type {
	return map[string]reflect.Type{"settings": reflect.TypeFor[settingswire.Settings]()}
}
