// Command pocketbase is PocketBase with the benchmark's collections, hook and function.
package main

import (
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/pocketbase/pocketbase"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
)

func main() {
	app := pocketbase.New()
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.InstallerFunc = nil
		e.App.Settings().Logs.MaxDays = 0 // No request log.
		e.Router.POST("/api/greet", greet).Bind(apis.RequireAuth())
		if err := defineCollections(e.App); err != nil {
			return err
		}
		return e.Next()
	})
	if os.Getenv("BENCH_HOOK") != "" {
		app.OnRecordValidate("tickets").BindFunc(refuseSpam)
	}
	if err := app.Start(); err != nil {
		log.Fatal(err)
	}
}

func refuseSpam(e *core.RecordEvent) error {
	if strings.Contains(e.Record.GetString("title"), "spam") {
		return apis.NewBadRequestError("No spam.", nil)
	}
	return e.Next()
}

func greet(e *core.RequestEvent) error {
	var args struct{ Name string }
	if err := e.BindBody(&args); err != nil {
		return e.BadRequestError("", err)
	}
	return e.JSON(http.StatusOK, struct{ Name, Greeting string }{args.Name, "Hello " + args.Name})
}

func defineCollections(app core.App) error {
	if _, err := app.FindCollectionByNameOrId("tickets"); err == nil {
		return nil
	}
	signedIn, own := new(`@request.auth.id != ""`), new(`created_by = @request.auth.id`)
	customers := core.NewBaseCollection("customers")
	customers.Fields.Add(&core.TextField{Name: "name", Required: true})
	customers.ViewRule, customers.CreateRule = signedIn, signedIn
	if err := app.Save(customers); err != nil {
		return err
	}
	tickets := core.NewBaseCollection("tickets")
	tickets.Fields.Add(
		&core.TextField{Name: "title", Required: true, Max: 200},
		&core.TextField{Name: "description"},
		&core.SelectField{Name: "status", Values: []string{"open", "waiting", "closed"}, MaxSelect: 1},
		&core.NumberField{Name: "priority", OnlyInt: true},
		&core.NumberField{Name: "amount"},
		&core.BoolField{Name: "urgent"},
		&core.DateField{Name: "due"},
		&core.RelationField{Name: "customer", CollectionId: customers.Id, MaxSelect: 1},
		// What every Purlin record has.
		&core.TextField{Name: "created_by"},
		&core.AutodateField{Name: "created", OnCreate: true},
		&core.AutodateField{Name: "updated", OnCreate: true, OnUpdate: true},
	)
	tickets.ListRule, tickets.ViewRule, tickets.CreateRule, tickets.UpdateRule = own, own, own, own
	tickets.AddIndex("tickets_page", false, "created_by, status, due", "")
	tickets.AddIndex("tickets_customer", false, "customer", "")
	return app.Save(tickets)
}
