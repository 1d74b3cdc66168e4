package tasks_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func (d desk) edit(t task, part, version string, values Values) *Answer {
	return d.Do(http.MethodPatch, pathOf(t)+"/parts/"+part, Values{"RowVersion": t.RowVersion, "PartRowVersion": version, "Values": values})
}

func (d desk) part(t task, part string) Record {
	return Record{Record: Data[taskwire.PartData](d.Get(pathOf(t) + "/parts/" + part)).Record}
}

func (d desk) changes(t task) string {
	encoded, _ := json.Marshal(d.last(t).Changes)
	return strings.ReplaceAll(string(encoded), `"`, "")
}

func survey(more ...Values) Values {
	return with(Values{"Definition": "survey", "Subject": "Roof"}, more...)
}

func TestEditsLeaveTypedChanges(t *testing.T) {
	s := newShop(t)
	call := s.ann.direct("bob", Values{"Subject": "One"})
	s.bob.try(call, taskwire.EditDetails, Values{"Subject": "Two"}).Fails(403, forbidden)
	s.ann.try(call, taskwire.EditDetails, Values{"Subject": "a\tb"}).Fails(422, "tasks.runtime.text.invalid@Subject")
	for _, step := range []struct {
		action  taskwire.Action
		request Values
		want    string
	}{
		{"EditDetails", Values{"Subject": "Two", "Description": "More"}, "[{Key:Subject,ValueKind:Text,Old:{Text:One},New:{Text:Two}},{Key:Description,ValueKind:Text,New:{Text:More}}]"},
		{"ChangePriority", Values{"SubPriority": -9007199254740993}, "[{Key:SubPriority,ValueKind:Integer,Old:{},New:{Integer:-9007199254740993}}]"},
		{"ChangeDueDate", Values{"DueAt": "2040-01-01T01:00:00+01:00"}, "[{Key:DueAt,ValueKind:At,New:{At:2040-01-01T00:00:00Z}}]"},
		{"ChangeDueDate", Values{"DueAt": nil}, "[{Key:DueAt,ValueKind:At,Old:{At:2040-01-01T00:00:00Z}}]"},
	} {
		call = s.ann.do(call, step.action, step.request)
		Equal(t, []any{step.want, call}, []any{s.bob.changes(call), s.ann.do(call, step.action, step.request)})
	}
	s.ann.try(s.bob.do(call, taskwire.Complete), taskwire.ChangePriority, Values{"Priority": 1}).Fails(409, wrongState)
}

func TestPartsAreRecordsWithTheirOwnVersions(t *testing.T) {
	s := newShop(t)
	s.ann.tryDirect("ann", survey(Values{"Input": Values{"size": 0}})).Fails(422, "field.outOfRange@Input.size")
	s.ann.tryDirect("ann", survey(Values{"Input": Values{"cost": 1}})).Fails(400, "field.unknown@Input.cost")
	s.ann.tryDirect("ann", survey(Values{"Input": Values{"site": s.Create("site", Values{"secret": true}).ID}})).Fails(422, "field.reference.notFound@Input.site")
	s.ann.tryDirect("bob", survey(Values{"Working": Values{"hours": nil}})).Fails(403, forbidden+"@Working")
	s.ann.tryDirect("ann", survey(Values{"Working": Values{"hours": 1}})).Fails(409, "tasks.runtime.working.closed@Working")
	Equal(t, "null", s.ann.part(s.ann.direct("bob", survey(Values{"Input": Values{"size": nil, "code": "a"}})), "Input").Text("size"))
	s.ann.tryDirect("bob", survey(Values{"Input": Values{"code": "a"}})).Fails(409, "instances.duplicate@Input.code")
	Equal(t, 1, len(s.ann.list(nil)))

	roof := s.ann.direct("bob", survey())
	Equal(t, []string{"5", "1", "0"}, []string{s.bob.part(roof, "Input").Text("size"), s.bob.part(roof, "Input").RowVersion, s.bob.part(roof, "Working").RowVersion})
	s.bob.Get(pathOf(roof)+"/parts/Other").Fails(400, "tasks.part.invalid")
	s.tim.Get(pathOf(roof)+"/parts/Input").Fails(404, "tasks.notFound")
	s.bob.edit(roof, "Input", "1", Values{"size": 6}).Fails(403, forbidden)
	s.bob.edit(roof, "Working", "0", Values{"hours": 1}).Fails(409, "tasks.runtime.working.closed")
	for _, version := range []string{"0", "2"} {
		Equal(t, "PartRowVersion", s.ann.edit(roof, "Input", version, Values{"size": 6}).Errors[0].Field)
	}
	versions := func(values Values) string {
		roof = Data[task](s.ann.edit(roof, "Input", s.ann.part(roof, "Input").RowVersion, values))
		return fmt.Sprint(roof.RowVersion, " ", roof.PartRowVersion, " ", len(s.ann.history(roof)))
	}
	Equal(t, []string{"1 1 1", "1 2 1", "2 3 2"}, []string{versions(Values{"size": 5}), versions(Values{"note": nil}), versions(Values{"size": 6, "code": nil})})
	Equal(t, "[{Key:size,ValueKind:Part,Part:Input,Label:Size}]", s.bob.changes(roof))

	roof = Data[task](s.admin.edit(roof, "Input", "3", Values{"cost": 7301}))
	for _, path := range []string{"/history", "/parts/Input", "/parts/Input/form"} {
		Equal(t, []bool{false, true}, []bool{strings.Contains(s.bob.Get(pathOf(roof)+path).OK().Body, "cost"), strings.Contains(s.Get(pathOf(roof)+path).OK().Body, "cost")})
	}
	options := Data[taskwire.Options](s.bob.Get(pathOf(roof) + "/options"))
	Equal(t, "4 0 Required None None", fmt.Sprint(options.InputRowVersion, " ", options.WorkingRowVersion, " ", options.Subject, " ", options.DueAt, " ", options.Context))
}

func TestCreatesWithPartsFailAlone(t *testing.T) {
	s := newShop(t)
	answers := Together(40, func(i int) *Answer {
		return s.ann.tryDirect("bob", survey(Values{"Input": Values{"size": i % 10, "code": fmt.Sprint(i / 2 % 100)}}))
	})
	Equal(t, map[int]int{200: 20, 409: 16, 422: 4}, Statuses(answers))
	for _, made := range s.ann.list(nil) {
		Equal(t, "1", s.ann.part(made, "Input").RowVersion)
	}
}

func TestTheFormOfANewTask(t *testing.T) {
	s := newShop(t)
	s.configure("task-definitions/survey", Values{"WorkingStates": nil, "Contexts": []string{"site"}})
	form := func(query string) taskwire.CreateForm {
		return Data[taskwire.CreateForm](s.ann.Get("task-definitions/survey/form?" + query))
	}
	own := form("ResponsibleWorkerId=w-ann")
	Equal(t, []any{true, false, "5", 3, []string{"site"}}, []any{own.MayFillWorking, form("ResponsibleWorkerId=w-bob").MayFillWorking, string(own.Input.Fields[0].Default), len(own.Workers), own.Contexts})
	Equal(t, "3", s.ann.part(s.ann.direct("ann", survey(Values{"Working": Values{"hours": 3}})), "Working").Text("hours"))
	s.dee.Get("task-definitions/survey/form").Fails(403, forbidden)
	Equal(t, []taskwire.Outline{{Key: "repair", Mode: "Queue", Queues: []string{"shop"}}}, Data[wire.Page[taskwire.Outline]](s.dee.Get("task-definitions")).Items)

	for _, values := range []Values{{"name": "North"}, {"name": "North end"}, {"name": "North", "secret": true}, {"name": "South"}} {
		s.Create("site", values)
	}
	const search = "/context-candidates?Entity=site&Search=north&Limit=1"
	call := s.ann.direct("bob")
	for _, path := range []string{"task-definitions/call", pathOf(call)} {
		page := Data[wire.Page[entitywire.Record]](s.ann.Get(path + search))
		Equal(t, []any{int64(2), "North"}, []any{*page.TotalCount, page.Items[0].DisplayName})
	}
	s.bob.Get(pathOf(call)+search).Fails(403, forbidden)
}

func TestARecordAndItsTasks(t *testing.T) {
	s := newShop(t)
	s.Apply(replacing("boards/sites.yaml", `{Key: sites, Targets: [site], Admit: [{}], Statuses: [{Key: open, Kind: Initial}, {Key: done, Kind: Terminal}], Transitions: [{From: open, To: done}],
  Constraints: [{Code: pending, On: Entry, Status: done, Check: record.Tasks.Unfinished == 0}], Inactive: true}`)).OK()
	site, other := s.Create("site", Values{"name": "North"}), s.Create("site", Values{"name": "Vault", "secret": true})
	call := s.ann.direct("bob", about(site))
	Equal(t, taskwire.Context{Entity: "site", ID: site.ID, DisplayName: "North"}, *s.bob.get(call).Context)
	s.tim.TryUpdate(site, Values{"shut": true}).Fails(422, "site.busy")
	busy := Values{"Filter": "record.Tasks.Unfinished > 0"}
	Equal(t, [][]string{{"North"}, nil}, [][]string{s.bob.Column("site", "name", busy), s.tim.Column("site", "name", busy)})
	site = s.Archive(site)
	s.TryDelete(site).Fails(409, "tasks.context.inUse")

	call = s.admin.do(call, taskwire.ChangeContext, about(other))
	Equal(t, []any{taskwire.Context{Masked: true}, true}, []any{*s.bob.get(call).Context, strings.HasSuffix(s.bob.changes(call), "DisplayName:North}},New:{Context:{Masked:true}}}]")})
	s.bob.Post("tasks/query", about(other)).Fails(404, "instances.notFound")
	Equal(t, 1, len(s.admin.list(about(other))))
	s.TryDelete(site).OK()

	s.configure("boards/sites", Values{"Inactive": false})
	item := Data[boardwire.Item](s.Post("boards/sites/items", Values{"Target": about(other)["Context"]}))
	closing := func() *Answer {
		return s.Post("boards/sites/items/"+item.ID.String()+"/close", Values{"RowVersion": "1"})
	}
	closing().Fails(422, "pending")
	s.bob.do(s.bob.get(call), taskwire.Complete)
	closing().OK()
	s.Update(other, Values{"shut": true})
	s.tryConfigure("entity-definitions/site", Values{"Access": []Values{{"Role": "everyone", "Allow": []string{"View"}, "Where": "record.Tasks.Unfinished > 0"}}}).Fails(422, "definitions.invalid@Access[0].Where")
}
