package sdk_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
)

type Trip struct {
	ID         uuid.UUID
	RowVersion string

	At    *time.Time   `purlin:"at"`
	To    *sdk.Address `purlin:"to"`
	Stops []Stop       `purlin:"stops"`
}

type Stop struct {
	ID uuid.UUID

	Town   string `purlin:"town"`
	Nights *int64 `purlin:"nights"`
}

var TripEntity = sdk.NewEntity[Trip]("trip")

func connectToTrips(t *testing.T) context.Context {
	t.Helper()
	ws := New(t).Define(`{Key: trip, Fields: [{Key: at, Type: DateTime}, {Key: to, Type: Address},
		{Key: stops, Type: Table, Fields: [{Key: town, Type: String, Required: true}, {Key: nights, Type: Integer}]}]}`)
	return sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
}

func TestImportedRowsWithNoIDsKeepAllTheirValues(t *testing.T) {
	t.Parallel()
	ctx := connectToTrips(t)
	id, start := uuid.New(), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	stops := []Stop{{Town: "Bern", Nights: new(int64(2))}, {Town: "Chur", Nights: new(int64(2))}}
	outcomes := must(TripEntity.ImportHistory(ctx, []sdk.Version[Trip]{
		{Record: Trip{ID: id, Stops: []Stop{{Town: "Thun", Nights: new(int64(2))}}}, At: start},
		{Record: Trip{Stops: stops}, At: start.Add(time.Hour)},
		{Record: Trip{Stops: stops, At: &start}, At: start.Add(2 * time.Hour)},
	}))
	Equal(t, nil, outcomes[0].Errors)
	saved := must(TripEntity.Get(ctx, id)).Stops
	for i := range saved {
		saved[i].ID = uuid.Nil
	}
	Equal(t, stops, saved)
	Equal(t, 1, len(must(TripEntity.History(ctx, id, "")).Items[0].Changes))
}

func TestValuesThatJSONWouldAlterQuietly(t *testing.T) {
	t.Parallel()
	ctx := connectToTrips(t)
	at := time.Date(1880, 1, 1, 12, 0, 0, 0, time.FixedZone("local mean time", 53*60+28))
	Equal(t, at, *must(TripEntity.Create(ctx, Trip{At: &at})).At)
	_, err := TripEntity.Create(ctx, Trip{To: &sdk.Address{City: "Zürich"[:2]}})
	Equal(t, true, sdk.HasCode(err, "field.type"))
}
