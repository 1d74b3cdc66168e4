package sdk_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/host"
	"github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/format"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

// The examples work on a lending library. In a workspace, the host generates the structs and their
// handles from these files, as the package workspace/schema.
var libraryFiles = map[string]string{
	"settings.yaml": `{TimeZone: Europe/London, DateFormat: dd/MM/yyyy}`,
	"roles.yaml":    `[{Id: librarian, Name: Librarian, Permissions: [library.lend]}]`,
	"entities/book.yaml": `
Key: book
NumberPrefix: B-
Fields:
  - { Key: title, Type: String, Required: true }
  - { Key: shelf, Type: String, Default: new }
  - { Key: code, Type: String, Unique: true }
  - { Key: price, Type: Decimal }
Access:
  - { Role: everyone, Allow: [View] }`,
	"entities/loan.yaml": `
Key: loan
Fields:
  - { Key: book, Type: Reference, Target: book, Required: true }
  - { Key: due, Type: Date, Required: true }
Access:
  - { Role: librarian, Allow: [View, Create] }`,
}

type Book struct {
	ID         uuid.UUID
	RowVersion string
	Number     string

	Title string           `purlin:"title"`
	Shelf *string          `purlin:"shelf"`
	Code  *string          `purlin:"code"`
	Price *decimal.Decimal `purlin:"price"`
}

type Loan struct {
	ID         uuid.UUID
	RowVersion string
	Included   sdk.Included

	Book uuid.UUID `purlin:"book"`
	Due  sdk.Date  `purlin:"due"`
}

var (
	BookEntity = sdk.NewEntity[Book]("book")
	LoanEntity = sdk.NewEntity[Loan]("loan")
)

// A program outside the host signs in, and then makes the same calls as a function.
func ExampleLogin() {
	url, password, stop := serveLibrary()
	defer stop()

	client, err := sdk.Login(context.Background(), url, "owner", password)
	if err != nil {
		log.Panic(err)
	}
	ctx := sdk.WithClient(context.Background(), client)
	book, err := BookEntity.Create(ctx, Book{Title: "Emma"})
	fmt.Println(book.Title, err)
	// Output: Emma <nil>
}

func ExampleEntity_Create() {
	ctx, stop := openLibrary()
	defer stop()

	book := must(BookEntity.Create(ctx, Book{Title: "Emma", Price: new(decimal.RequireFromString("8.99"))}))
	fmt.Println(book.Number, book.Title, book.Price, *book.Shelf) // The shelf was nil, and took its default.
	// Output: B-1 Emma 8.99 new
}

func ExampleEntity_Update() {
	ctx, stop := openLibrary()
	defer stop()
	book := must(BookEntity.Create(ctx, Book{Title: "Emma"}))

	moved := must(BookEntity.Update(ctx, book.ID, book.RowVersion, func(b *Book) { b.Shelf = new("novels") }))
	fmt.Println(*moved.Shelf)

	// Whoever still holds the old version cannot undo that unawares.
	_, err := BookEntity.Update(ctx, book.ID, book.RowVersion, func(b *Book) { b.Shelf = new("attic") })
	fmt.Println(sdk.HasCode(err, "security.concurrency.staleRowVersion"))
	// Output:
	// novels
	// true
}

func ExampleEntity_Archive() {
	ctx, stop := openLibrary()
	defer stop()
	book := must(BookEntity.Create(ctx, Book{Title: "Emma"}))

	book = must(BookEntity.Archive(ctx, book.ID, book.RowVersion, "lost"))
	book = must(BookEntity.Restore(ctx, book.ID, book.RowVersion, "found"))
	for _, change := range must(BookEntity.History(ctx, book.ID, "")).Items {
		fmt.Printf("%s by %s %q\n", change.Kind, change.ActorID, change.Reason)
	}
	// Output:
	// Restore by owner "found"
	// Archive by owner "lost"
	// Create by owner ""
}

func ExampleEntity_Query() {
	ctx, stop := openLibrary()
	defer stop()
	must(BookEntity.BulkCreate(ctx, []Book{{Title: "Ulysses"}, {Title: "Emma"}, {Title: "Kim", Shelf: new("attic")}, {Title: "Dracula"}}))

	query := sdk.Query{Filter: "record.shelf == params.shelf", Params: map[string]any{"shelf": "new"}, Sort: []string{"title"}, Limit: 2}
	for {
		page := must(BookEntity.Query(ctx, query))
		for _, book := range page.Items {
			fmt.Println(book.Title)
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			break
		}
	}
	// Output:
	// Dracula
	// Emma
	// Ulysses
}

func ExampleEntity_Aggregate() {
	ctx, stop := openLibrary()
	defer stop()
	price := new(decimal.RequireFromString("0.10"))
	must(BookEntity.BulkCreate(ctx, []Book{{Title: "Emma", Price: price}, {Title: "Kim", Price: price}, {Title: "Dracula", Price: price, Shelf: new("attic")}}))

	groups := must(BookEntity.Aggregate(ctx, sdk.Query{}, sdk.Aggregate{
		GroupBy:  []entitywire.GroupKey{{Field: "shelf"}},
		Measures: []entitywire.Measure{{Function: entitywire.Sum, Field: "price"}},
	}))
	for _, group := range groups {
		var shelf string
		var worth decimal.Decimal
		if err := group.Scan(&shelf, &worth); err != nil {
			log.Panic(err)
		}
		fmt.Println(shelf, worth.StringFixed(2))
	}
	// Output:
	// attic 0.10
	// new 0.20
}

func ExampleEntity_BulkUpsert() {
	ctx, stop := openLibrary()
	defer stop()
	must(BookEntity.Create(ctx, Book{Code: new("A1"), Title: "Ema"}))

	for _, item := range must(BookEntity.BulkUpsert(ctx, "code", []Book{
		{Code: new("A1"), Title: "Emma"}, {Code: new("A2"), Title: "Kim"}, {Code: new("A3")},
	})) {
		fmt.Println(item.Outcome)
	}
	// Output:
	// Updated
	// Created
	// Refused
}

func ExampleNewWork() {
	ctx, stop := openLibrary()
	defer stop()

	work := sdk.NewWork(ctx)
	book := BookEntity.StageCreate(work, Book{Title: "Emma"})
	loan := LoanEntity.StageCreate(work, Loan{Book: book.ID, Due: sdk.Date{Year: 2027, Month: time.July, Day: 1}})
	if err := work.Commit(); err != nil { // Both are saved, or neither.
		log.Panic(err)
	}

	withBook := must(LoanEntity.Get(ctx, loan.ID, "book"))
	fmt.Println(must(BookEntity.In(withBook.Included, "book"))[0].Title, withBook.Due)
	// Output: Emma 2027-07-01
}

func ExampleWithKey() {
	ctx, stop := openLibrary()
	defer stop()

	for range 2 { // As when an import is run again after a crash.
		fmt.Println(must(BookEntity.Create(sdk.WithKey(ctx, "delivery 17, line 1"), Book{Title: "Emma"})).Number)
	}
	// Output:
	// B-1
	// B-1
}

func ExampleError() {
	ctx, stop := openLibrary()
	defer stop()

	_, err := BookEntity.Create(ctx, Book{Price: new(decimal.RequireFromString("0.999"))})
	if failure, ok := errors.AsType[*sdk.Error](err); ok {
		for _, problem := range failure.Problems {
			fmt.Println(failure.Status, problem.Field, problem.Code)
		}
	}
	// Output:
	// 422 title field.required
	// 422 price field.scale
}

func ExampleUserAPI_Create() {
	ctx, stop := openLibrary()
	defer stop()

	user := must(sdk.Users.Create(ctx, principalwire.CreateUserRequest{ID: "ann", UserName: "ann", RoleIDs: []string{"librarian"}}))
	fmt.Println(user.ID, user.RoleIDs)
	// Output: ann [everyone librarian]
}

// Call reaches the routes that have no typed call of their own.
func ExampleCall() {
	ctx, stop := openLibrary()
	defer stop()

	var definition entitywire.Definition
	err := sdk.Call(ctx, http.MethodGet, "admin/entity-definitions/loan", nil, &definition)
	fmt.Println(definition.Fields[1].Key, definition.Fields[1].Type, err)
	// Output: due Date <nil>
}

// This is the body of a workspace's main, which declares all of its functions in one call of Serve.
func ExampleBeforeSave() {
	tidy := func(_ context.Context, save *sdk.Save[Book]) error {
		save.New.Title = strings.TrimSpace(save.New.Title)
		return nil
	}
	sdk.Serve(sdk.BeforeSave("book.tidy", BookEntity, tidy))
}

// The hook declares that it reads loans, so two at once cannot both find the book free.
func ExampleValidation() {
	free := func(ctx context.Context, save *sdk.Save[Loan]) error {
		others, err := LoanEntity.Query(ctx, sdk.Query{
			Filter: "record.book == params.book && record.Id != params.id",
			Params: map[string]any{"book": save.New.Book, "id": save.New.ID},
		})
		if err != nil || len(others.Items) == 0 {
			return err
		}
		formatter, err := format.Workspace(ctx)
		if err != nil {
			return err
		}
		return sdk.Reject("book", "loan.taken", "This book is out until "+formatter.Date(others.Items[0].Due)+".")
	}
	sdk.Serve(sdk.Validation("loan.free", LoanEntity, free, sdk.Reads(LoanEntity)))
}

// POST commands/book.lend takes {"Book": "…"}, and answers with the day.
func ExampleCommand() {
	type arguments struct{ Book uuid.UUID }
	lend := func(ctx context.Context, args arguments) (sdk.Date, error) {
		formatter, err := format.Workspace(ctx)
		if err != nil {
			return sdk.Date{}, err
		}
		today, _ := formatter.Split(sdk.Now(ctx))
		loan, err := LoanEntity.Create(ctx, Loan{Book: args.Book, Due: today.AddDays(14)})
		return loan.Due, err
	}
	sdk.Serve(sdk.Command("book.lend", lend, sdk.Permission("library.lend")))
}

// Readers may not see loans, but may learn how many there are.
func ExampleAsSystem() {
	count := func(ctx context.Context, _ struct{}) (int64, error) {
		page, err := LoanEntity.Query(sdk.AsSystem(ctx), sdk.Query{Limit: 1, Count: true})
		return page.TotalCount, err
	}
	sdk.Serve(sdk.Command("loan.count", count, sdk.AnyAuthenticatedUser()))
}

// The handler answers GET inbound/catalogue/titles.
func ExampleEndpoint() {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /titles", func(w http.ResponseWriter, r *http.Request) {
		page, err := BookEntity.Query(r.Context(), sdk.Query{Sort: []string{"title"}})
		if err != nil {
			http.Error(w, "The catalogue cannot be read.", http.StatusInternalServerError)
			return
		}
		for _, book := range page.Items {
			_, _ = fmt.Fprintln(w, book.Title)
		}
	})
	sdk.Serve(sdk.Endpoint("catalogue", routes, sdk.AnyAuthenticatedUser()))
}

// A partner's address is a variable, and the token for it a secret.
func ExampleSecret() {
	ping := func(ctx context.Context, _ struct{}) (status int, _ error) {
		url, urlErr := sdk.Variable(ctx, "supplier.url")
		token, tokenErr := sdk.Secret(ctx, "supplier.token")
		if err := errors.Join(urlErr, tokenErr); err != nil {
			return 0, err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return 0, err
		}
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return 0, err
		}
		return response.StatusCode, response.Body.Close()
	}
	sdk.Serve(sdk.Command("supplier.ping", ping, sdk.Permission("library.lend")))
}

// The job runs each night, and when a librarian enqueues it. However often it is tried, each book moves once.
func ExampleJob() {
	shelve := func(ctx context.Context, _ struct{}) error {
		arrivals, err := BookEntity.Query(ctx, sdk.Query{Filter: "record.shelf == 'new'"})
		if err != nil {
			return err
		}
		_, err = BookEntity.BulkUpdate(ctx, arrivals.Items, func(_ int, book *Book) { book.Shelf = new("fiction") })
		return err
	}
	sdk.Serve(sdk.Job("book.shelve", shelve, sdk.Permission("library.lend"), sdk.Cron("0 3 * * *", "Europe/London")))
}

// The trigger runs after the loan has committed. Loans are made by a command, so it opts in to functions' writes.
func ExampleTrigger() {
	takeOut := func(ctx context.Context, change *sdk.Change[Loan]) error {
		book, err := BookEntity.Get(ctx, change.New.Book)
		if err != nil {
			return err
		}
		_, err = BookEntity.Update(ctx, book.ID, book.RowVersion, func(book *Book) { book.Shelf = new("out") })
		return err
	}
	sdk.Serve(sdk.Trigger("loan.takeOut", LoanEntity, takeOut, sdk.On(sdk.Create), sdk.AlsoFunctionWrites()))
}

// The input's type is the form. Librarians may not change books, so the action does that as the system.
func ExampleRecordAction() {
	type form struct {
		Shelf string `enum:"fiction,poetry,rare" default:"fiction"`
	}
	move := func(ctx context.Context, book Book, input form) (sdk.ActionResult, error) {
		_, err := BookEntity.Update(sdk.AsSystem(ctx), book.ID, book.RowVersion, func(book *Book) { book.Shelf = &input.Shelf })
		return sdk.ActionResult{Message: book.Title + " is now in " + input.Shelf + "."}, err
	}
	sdk.Serve(sdk.RecordAction("book.move", BookEntity, move, sdk.Permission("library.lend")))
}

// Once it is enabled, nobody can archive a book that is out.
func ExampleInvariant() {
	isOut := sdk.Denial{Code: "book.out", Message: "This book is on loan."}
	inHouse := func(_ context.Context, on sdk.Operation[Book], _ struct{}) error {
		if shelf := on.Record.Shelf; shelf != nil && *shelf == "out" {
			return isOut
		}
		return nil
	}
	sdk.Serve(sdk.Invariant("book.inHouse", BookEntity, inHouse, sdk.Guards("record.Archive"), sdk.Denies(isOut)))
}

// The examples that call Serve run only under a host, so this test deploys their very text.
func TestExamplesOfFunctions(t *testing.T) {
	t.Parallel()
	type values = hosttest.Values
	ws := hosttest.New(t)
	files := map[string]string{"main.go": programOf(string(must(os.ReadFile("example_test.go"))))}
	maps.Copy(files, libraryFiles)
	ws.Apply(files).OK()
	librarian, reader := ws.User("ann", "librarian"), ws.User("bob")

	book := ws.Create("book", values{"title": " Emma "})
	due := hosttest.Data[sdk.Date](librarian.Post("commands/book.lend", values{"Book": book.ID}))
	librarian.Post("commands/book.lend", values{"Book": book.ID}).Fails(422, "loan.taken@book").Says("until " + due.In(time.UTC).Format("02/01/2006"))
	hosttest.Equal(t, 1, hosttest.Data[int](reader.Post("commands/loan.count", values{})))
	hosttest.Equal(t, "Emma\n", reader.Get("inbound/catalogue/titles").Body)

	pgtest.Eventually(t, "the trigger", func() bool { return ws.Read(book).Text("shelf") == "out" })
	ws.Do(http.MethodPut, "admin/invariants/book.inHouse", values{"Enabled": true}).OK()
	ws.TryArchive(ws.Read(book)).Fails(422, "book.out")
	arrival := ws.Create("book", values{"title": "Persuasion"})
	ws.Ended(hosttest.Enqueued(librarian.Post("functions/book.shelve/enqueue", nil)))
	hosttest.Equal(t, "fiction", ws.Read(arrival).Text("shelf"))
	librarian.Post("actions/book.move", values{"Id": arrival.ID, "Input": values{"Shelf": "rare"}}).OK()
	hosttest.Equal(t, "rare", ws.Read(arrival).Text("shelf"))

	supplier := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer open sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer supplier.Close()
	ws.Do(http.MethodPut, "admin/variables/supplier.url", values{"Value": supplier.URL}).OK()
	ws.Do(http.MethodPut, "admin/secrets/supplier.token", values{"Value": "open sesame"}).OK()
	hosttest.Equal(t, http.StatusOK, hosttest.Data[int](librarian.Post("commands/supplier.ping", values{})))
}

// programOf makes one main package of the record types and the examples that call Serve.
func programOf(source string) string {
	var calls, imports string
	body := regexp.MustCompile(`(?ms)^type Book .*?^\)\n`).FindString(source)
	for _, example := range regexp.MustCompile(`(?ms)^func (Example\w+\(\)).*?^}\n`).FindAllStringSubmatch(source, -1) {
		if strings.Contains(example[0], "sdk.Serve(") {
			body += strings.Replace(example[0], "sdk.Serve(", "all = append(all, ", 1)
			calls += example[1] + "\n"
		}
	}
	for _, imported := range regexp.MustCompile(`(?m)^\t"(\S+)"\n`).FindAllStringSubmatch(source, -1) {
		if regexp.MustCompile(`\b` + path.Base(imported[1]) + `\.[A-Z]`).MatchString(body) {
			imports += imported[0]
		}
	}
	return "package main\nimport (\n" + imports + ")\nvar all []sdk.Function\nfunc main() {\n" + calls + "sdk.Serve(all...)\n}\n" + body
}

// outsideTests stands in for the test that an example does not have.
type outsideTests struct{ testing.TB }

func (outsideTests) Helper()           {}
func (outsideTests) Fatal(args ...any) { log.Panic(args...) }

// serveLibrary starts a real host with the library's definitions, and no records.
func serveLibrary() (url, password string, stop func()) {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "purlin-example-"))
	h := must(host.Start(ctx, host.Options{
		DataDir: dir, Listen: "127.0.0.1:0", DatabaseURL: pgtest.Database(outsideTests{}), Log: slog.New(slog.DiscardHandler),
	}))
	if err := h.Call(ctx, http.MethodPost, "admin/workspace/apply", workspacewire.Files{Files: libraryFiles}, new(workspacewire.Plan)); err != nil {
		log.Panic(err)
	}
	return h.URL, h.ChosenPassword, func() {
		http.DefaultClient.CloseIdleConnections()
		if err := errors.Join(h.Stop(), os.RemoveAll(dir)); err != nil {
			log.Panic(err)
		}
	}
}

// openLibrary is serveLibrary, with a context that acts as the owner.
func openLibrary() (_ context.Context, stop func()) {
	url, password, stop := serveLibrary()
	return sdk.WithClient(context.Background(), must(sdk.Login(context.Background(), url, "owner", password))), stop
}
