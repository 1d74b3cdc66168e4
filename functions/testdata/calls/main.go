// Makes the SDK's calls from inside commands, and answers with a line for each thing that it saw.
package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var parts, uses = schema.PartEntity, schema.UseEntity

type note func(seen ...any)

func command(key string, run func(context.Context, note)) sdk.Function {
	return sdk.Command(key, func(ctx context.Context, _ struct{}) (lines []string, _ error) {
		run(ctx, func(seen ...any) { lines = append(lines, fmt.Sprint(seen)) })
		return lines, nil
	}, sdk.AnyAuthenticatedUser())
}

func main() {
	sdk.Serve(
		command("bulk", bulk), command("merge", merge), command("move", move), command("aggregate", aggregate),
		command("include", include), command("past", past), command("dryRun", dryRun), command("variable", variable),
	)
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func amount(text string) *decimal.Decimal { return new(decimal.RequireFromString(text)) }

func newPart(ctx context.Context, sku string) schema.Part {
	return must(parts.Create(ctx, schema.Part{Sku: sku, Price: amount("1")}))
}

func skus(records []schema.Part) (all []string) {
	for _, part := range records {
		all = append(all, part.Sku)
	}
	return all
}

func startingWith(prefix string, sort ...string) sdk.Query {
	return sdk.Query{Filter: "record.sku startsWith params.prefix", Params: map[string]any{"prefix": prefix}, Sort: sort}
}

func outcomes(all []sdk.Outcome) (words []string) {
	for _, o := range all {
		if words = append(words, string(o.Outcome)); len(o.Errors) > 0 {
			words[len(words)-1] = o.Errors[0].Code + "@" + o.Errors[0].Field
		}
	}
	return words
}

func bulk(ctx context.Context, see note) {
	see(outcomes(must(parts.BulkCreate(ctx, []schema.Part{{Sku: "b1", Name: new("Hex nut")}, {Sku: "b2"}, {Sku: "b3"}, {Sku: "b1"}, {Sku: "b4", Price: amount("-1")}}))))
	saved := must(parts.Query(ctx, startingWith("b", "sku"))).Items
	must(parts.Archive(ctx, saved[2].ID, saved[2].RowVersion, "unused"))
	see(outcomes(must(parts.BulkUpdate(ctx, saved, func(i int, part *schema.Part) { part.Price = new(decimal.NewFromInt(int64(i + 1))) }))))
	see(outcomes(must(parts.BulkUpsert(ctx, "sku", []schema.Part{{Sku: "b1", Price: amount("1")}, {Sku: "b2", Price: amount("7")}, {Sku: "b3"}, {Sku: "b5"}}))))
	found := must(parts.Query(ctx, sdk.Query{Search: "hex", Select: []string{"name", "gross"}})).Items[0]
	see(*found.Name, found.Gross, found.Price == nil)
	_, err := parts.Expecting("999").BulkCreate(ctx, []schema.Part{{Sku: "b6"}})
	see(err != nil, skus(must(parts.Query(ctx, startingWith("b", "sku"))).Items), len(must(parts.BulkCreate(ctx, nil))))
}

func merge(ctx context.Context, see note) {
	kept, twin := newPart(ctx, "m1"), newPart(ctx, "m2")
	use := must(uses.Create(ctx, schema.Use{Part: twin.ID, Extras: []schema.UseExtrasRow{{Part: &twin.ID}}}))
	merged := must(parts.Merge(ctx, kept, []schema.Part{twin}, "a duplicate", func(part *schema.Part) { part.Sku = twin.Sku }))
	use = must(uses.Get(ctx, use.ID))
	see(merged.Sku, use.Part == kept.ID, *use.Extras[0].Part == kept.ID)
	last := must(parts.History(ctx, twin.ID, "")).Items[0]
	see(last.Kind, last.Function)
	_, err := parts.Merge(ctx, kept, []schema.Part{newPart(ctx, "m3")}, "a duplicate", nil)
	see(sdk.HasCode(err, "security.concurrency.staleRowVersion"))
}

func move(ctx context.Context, see note) {
	a, b, c := newPart(ctx, "o1"), newPart(ctx, "o2"), newPart(ctx, "o3")
	order := func() { see(skus(must(parts.Query(ctx, startingWith("o", "Rank"))).Items)) }
	c = must(parts.Move(ctx, c.ID, c.RowVersion, uuid.Nil, a.ID))
	order()
	must(parts.Move(ctx, b.ID, b.RowVersion, c.ID, uuid.Nil))
	order()
	must(parts.Move(ctx, c.ID, c.RowVersion, uuid.Nil, uuid.Nil))
	order()
}

func aggregate(ctx context.Context, see note) {
	part := newPart(ctx, "a1")
	for _, hour := range []int{21, 22, 23} {
		must(uses.Create(ctx, schema.Use{Part: part.ID, At: new(time.Date(2027, 6, 30, hour, 0, 0, 0, time.UTC)), Cost: amount("987654321098765432.11")}))
	}
	for _, group := range must(uses.Aggregate(ctx, sdk.Query{Filter: "record.part.sku == 'a1'"}, sdk.Aggregate{
		GroupBy: []entitywire.GroupKey{{Field: "at", Bucket: entitywire.Month}}, TimeZone: "Europe/Berlin",
		Measures: []entitywire.Measure{{Function: entitywire.Count}, {Function: entitywire.Sum, Field: "cost"}},
	})) {
		var month sdk.Date
		var count int64
		var sum decimal.Decimal
		must(0, group.Scan(&month, &count, &sum))
		see(month, count, sum)
	}
}

func include(ctx context.Context, see note) {
	group := newPart(ctx, "i1")
	part := must(parts.Create(ctx, schema.Part{Sku: "i2", Price: amount("1"), Group: &group.ID}))
	free := must(parts.Create(ctx, schema.Part{Sku: "i3", Price: amount("0")}))
	use := must(uses.Create(ctx, schema.Use{Part: part.ID, Cost: amount("2"), Extras: []schema.UseExtrasRow{{Part: &free.ID}}}))
	use = must(uses.Get(ctx, use.ID, "part", "extras.part"))
	see(skus(must(parts.In(use.Included, "part"))), skus(must(parts.In(use.Included, "extras.part"))))
	query := startingWith("i2")
	query.Include = []string{"uses", "group"}
	part = must(parts.Query(ctx, query)).Items[0]
	see(must(uses.In(part.Included, "uses"))[0].Cost, skus(must(parts.In(part.Included, "group"))))
	see(skus(must(parts.Query(ctx, sdk.Query{Tree: &entitywire.Tree{Relation: entitywire.Subtree, Of: group.ID}, Sort: []string{"sku"}})).Items))
	see(skus(must(parts.Candidates(ctx, sdk.Picker{Entity: uses, Field: "part"}, startingWith("i", "sku"))).Items))
}

func past(ctx context.Context, see note) {
	id, first := sdk.NewID(ctx, "part"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.FixedZone("", 3600))
	see(outcomes(must(parts.ImportHistory(ctx, []sdk.Version[schema.Part]{
		{Record: schema.Part{ID: id, Sku: "p1", Name: new("Old"), Price: amount("1")}, At: first, ActorID: "ann"},
		{Record: schema.Part{Sku: "p1", Price: amount("2")}, At: first.AddDate(1, 0, 0)},
	}))))
	then, now := must(parts.GetAt(ctx, id, first)), must(parts.Get(ctx, id))
	see(*then.Name, then.Price, then.CreatedBy, now.Name == nil, now.Price)
	_, err := parts.GetAt(ctx, id, first.Add(-time.Microsecond))
	see(sdk.HasCode(err, "instances.notFound"))
}

func dryRun(ctx context.Context, see note) {
	trial := must(parts.DryRun(ctx, schema.Part{Sku: "d1", Price: amount("101")}, nil))
	see(trial.Record.Gross, trial.Errors[0].Code, trial.Required, trial.ReadOnly)
	part := newPart(ctx, "d1")
	trial = must(parts.DryRun(ctx, part, func(p *schema.Part) { p.Price = amount("4") }))
	see(trial.Record.Gross, len(trial.Errors), must(parts.Get(ctx, part.ID)).Gross)
}

func variable(ctx context.Context, see note) {
	_, err := sdk.Variable(ctx, "absent")
	see(must(sdk.Variable(ctx, "partner.url")), sdk.HasCode(err, "variables.notFound"))
}
