package schema_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func require(key string, required bool) edit {
	return on(key, func(f *entitywire.Field) { f.Required = required })
}

func pointTo(key, target string) edit {
	return on(key, func(f *entitywire.Field) { f.Type, f.Target = "Reference", target })
}

// index gives a change an index build to wait in.
func index(d *entitywire.Definition) { d.Indexes = []entitywire.Index{{Fields: []string{"CreatedAt"}}} }

func unvalidated(ws *Workspace) int {
	return ws.DB.Int(`SELECT count(*) FROM pg_constraint WHERE NOT convalidated`)
}

func TestTheSwitchScansNoTable(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: firm}`, `{Key: a, Fields: [{Key: x, Type: String}, {Key: firm, Type: String}, {Key: who, Type: String},
		{Key: code, Type: String}, {Key: up, Type: Reference, Target: a}, {Key: lines, Type: Table, Fields: [{Key: y, Type: String}, {Key: z, Type: String}]}]}`)
	firm := ws.Create("firm", Values{})
	values := Values{"x": "1", "firm": firm.ID, "who": "admin", "lines": rows(Values{"y": "1"})}
	items := make([]Values, 500)
	for i := range items {
		items[i] = Values{"Values": values}
	}
	ws.Post("entity/a/instances/bulk-create", Values{"Items": items}).OK()
	ws.Create("a", Values{"x": "1", "code": "N-7"})

	// The trigger notes how many rows the switch has read. A new host's sessions have read none before.
	table, _ := ws.Table("a")
	ws.DB.Run(`
		CREATE TABLE public.reads (tuples bigint);
		CREATE FUNCTION public.count_reads() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO public.reads SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE schemaname = 'purlin_records';
			RETURN NULL;
		END $$;
		CREATE TRIGGER count_reads AFTER UPDATE ON purlin.definitions EXECUTE FUNCTION public.count_reads()`)
	change(ws.Another(), "a", require("x", true), require("y", true), pointTo("firm", "firm"), retype("who", "Role"),
		add(entitywire.Field{Key: "other", Type: "Reference", Target: "firm"}), func(d *entitywire.Definition) { d.Parent = "up" },
		on("code", func(f *entitywire.Field) { f.Series = &entitywire.Series{Pattern: "N-{Number}"} })).OK()
	Equal(t, 1, ws.DB.Int(`SELECT count(*) FROM public.reads WHERE tuples < 500`))
	Equal(t, 0, unvalidated(ws))
	Equal(t, 5, ws.DB.Int(`SELECT count(*) FROM pg_constraint WHERE conrelid = $1::regclass AND contype IN ('c', 'f')`, table))
	Equal(t, "N-8", ws.Create("a", values).Text("code"))
	Equal(t, 409, ws.TryDelete(ws.Archive(firm)).Status)

	change(ws, "a", require("x", false), remove("y")).OK()
	ws.Create("a", Values{"lines": rows(Values{})})
}

func TestWhatBreaksANewConstraintMeanwhileRefusesTheChange(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit      edit
		meanwhile func(ws *Workspace, record, firm Record)
	}{
		"emptied":        {require("x", true), func(ws *Workspace, r, _ Record) { ws.Update(r, Values{"x": nil}) }},
		"target deleted": {pointTo("firm", "firm"), func(ws *Workspace, _, firm Record) { ws.TryDelete(ws.Archive(firm)).OK() }},
		"row's target":   {pointTo("y", "firm"), func(ws *Workspace, _, firm Record) { ws.TryDelete(ws.Archive(firm)).OK() }},
		"no user":        {retype("x", "User"), func(ws *Workspace, r, _ Record) { ws.Update(r, Values{"x": "nobody"}) }},
		"no role":        {retype("x", "Role"), func(ws *Workspace, r, _ Record) { ws.Update(r, Values{"x": "nobody"}) }},
		"second holder": {on("crew", func(f *entitywire.Field) { f.Single = true }), func(ws *Workspace, r, _ Record) {
			both := []Values{{"UserId": "admin"}, {"UserId": "owner"}}
			ws.Do(http.MethodPut, r.Path()+"/responsibilities/crew", Values{"RowVersion": "0", "Subjects": both, "Reason": "a test"}).OK()
		}},
		"cycle": {func(d *entitywire.Definition) { d.Parent = "up" }, func(ws *Workspace, r, _ Record) {
			ws.Update(r, Values{"up": ws.Create("a", Values{"up": r.ID}).ID})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ws := New(t).Define(`{Key: firm}`, `{Key: a, Fields: [{Key: x, Type: String}, {Key: firm, Type: String}, {Key: crew, Type: Responsibility},
				{Key: up, Type: Reference, Target: a}, {Key: lines, Type: Table, Fields: [{Key: y, Type: String}]}]}`)
			ws.User("admin")
			firm := ws.Create("firm", Values{})
			record := ws.Create("a", Values{"x": "admin", "firm": firm.ID, "lines": rows(Values{"y": firm.ID})})
			Equal(t, 422, whileIndexIsBuilt(t, ws, func() { c.meanwhile(ws, record, firm) }, c.edit, index).Says("such as 1").Status)
			Equal(t, "1", ws.Definition("a").RowVersion)
			ws.Create("a", Values{"firm": "none", "lines": rows(Values{"y": "none"})})
			Equal(t, 0, unvalidated(ws))
		})
	}
}

func TestSeriesGoesOnAfterANumberSavedMeanwhile(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: code, Type: String}]}`)
	ws.Create("a", Values{"code": "N-7"})
	whileIndexIsBuilt(t, ws, func() { ws.Create("a", Values{"code": "N-40"}) }, index,
		on("code", func(f *entitywire.Field) { f.Series = &entitywire.Series{Pattern: "N-{Number}"} })).OK()
	Equal(t, "N-41", ws.Create("a", Values{}).Text("code"))
}

func TestSweepValidatesWhatACrashLeft(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`)
	table, columns := ws.Table("a")
	change(ws, "a", require("x", true)).OK()
	ws.DB.Run(`UPDATE pg_constraint SET convalidated = false WHERE conrelid = $1::regclass AND conname = $2`, table, "nn_"+columns["x"])
	Equal(t, 1, unvalidated(ws))
	pgtest.Eventually(t, "a sweep to get its turn", func() bool { return ws.Host.Sweep(t.Context()) == nil && unvalidated(ws) == 0 })
}

func TestDefaultsAndRestoredFieldsMustMeetNewConstraints(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String, Required: true}]}`)
	ws.Create("a", Values{"x": "kept"})
	x := ws.Definition("a").Fields[0]
	change(ws, "a", remove("x")).OK()
	ws.Create("a", Values{})
	Equal(t, map[string][]string{"field.required@x": {"2"}}, offenders(ws, add(x)))
	change(ws, "a", add(x)).Fails(422, disagree+"@Fields[0]").Says("such as 2.")
	change(ws, "a", add(entitywire.Field{Key: "who", Type: "User", Required: true, Default: []byte(`"nobody"`)})).Fails(422, disagree+"@Fields[0]")
}

func TestValuesMayNameARoleThatComesWithTheChange(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`)
	ws.Create("a", Values{"x": "clerk"})
	ws.Apply(map[string]string{"roles.yaml": "[{Id: clerk, Name: Clerk}]", "entities/a.yaml": `{Key: a, Fields: [{Key: x, Type: Role}]}`}).OK()
	Equal(t, 0, unvalidated(ws))
}
