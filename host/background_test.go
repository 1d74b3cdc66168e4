package host_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func eventSamples(_ *testing.T, ws *Workspace) []request {
	const consumer = "events/consumers/mirror"
	ws.Do(http.MethodPut, consumer, Values{"Cursor": "0"}).OK()
	return []request{
		{name: "events.feed"},
		{"events.publish", "", Values{"Type": "office.opened"}},
		{name: "consumers.list"},
		{"consumers.delete", consumer, nil},
		{"consumers.acknowledge", consumer, Values{"Cursor": "now"}},
	}
}

// enqueued returns the path of a new job.
func enqueued(ws *Workspace, query string, arguments Values) string {
	return "jobs/" + Data[jobwire.Enqueued](ws.Post("functions/idle/enqueue"+query, arguments)).JobID.String()
}

func jobSamples(_ *testing.T, ws *Workspace) []request {
	const setting = "admin/functions/idle"
	job := enqueued(ws, "?DelaySeconds=3600", Values{})
	ws.Post("commands/reveal", nil).OK()
	ws.Do(http.MethodPut, setting, Values{"Enabled": true}).OK()
	run := Data[wire.Page[jobwire.Run]](ws.Get("admin/runs")).Items[0]
	return []request{
		{"jobs.enqueue", "functions/idle/enqueue?DelaySeconds=3600", Values{}},
		{name: "jobs.list"},
		{"jobs.get", job, nil},
		{"jobs.cancel", job + "/cancel", nil},
		{name: "runs.list"},
		{"runs.get", "admin/runs/" + run.ID.String(), nil},
		{name: "project.functions"},
		{name: "functions.list"},
		{"functions.get", setting, nil},
		{"functions.put", setting, Values{"Enabled": true}},
		{"functions.delete", setting, nil},
		{"jobs.again", job + "/again", nil},
	}
}
