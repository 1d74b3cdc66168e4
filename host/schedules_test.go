package host_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func scheduleSamples(_ *testing.T, ws *Workspace) []request {
	const schedule = "admin/schedules/rare"
	rare := Values{"Job": "idle", "Cron": "0 0 29 2 *"}
	ws.Do(http.MethodPut, schedule, rare).OK()
	return []request{
		{name: "schedules.list"},
		{"schedules.get", schedule, nil},
		{"schedules.slots", schedule + "/slots", nil},
		{"schedules.preview", "", Values{"Cron": "@daily"}},
		{"schedules.put", schedule, rare},
		{"schedules.pause", schedule + "/pause", nil},
		{"schedules.resume", schedule + "/resume", nil},
		{"schedules.run", schedule + "/run", nil},
		{"schedules.delete", schedule, nil},
	}
}
