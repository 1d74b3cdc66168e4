// A program that uses secrets, and is careless with them in every way.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
)

func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(
		sdk.Command("digest", func(ctx context.Context, a args) (string, error) { return digest(ctx, a.Key) }, anyone),
		sdk.Command("around", around, anyone),
		sdk.Command("spill", spill, anyone),
		sdk.Endpoint("partner", http.HandlerFunc(partner), anyone),
		sdk.BeforeSave("sign", schema.NoteEntity, sign),
		sdk.Validation("check", schema.NoteEntity, check),
	)
}

type args struct {
	Key, How, Meeting string `json:",omitzero"`
}

func digest(ctx context.Context, key string) (string, error) {
	secret, err := sdk.Secret(ctx, key)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))), err
}

// around reads one secret before the meeting, and both that and "late" after it.
func around(ctx context.Context, a args) ([]string, error) {
	before, err1 := digest(ctx, a.Key)
	for err := os.WriteFile(a.Meeting, nil, 0o600); err == nil; _, err = os.Stat(a.Meeting) {
		time.Sleep(time.Millisecond)
	}
	_, err2 := schema.NoteEntity.Query(ctx, sdk.Query{})
	after, err3 := digest(ctx, a.Key)
	late, err4 := digest(ctx, "late")
	return []string{before, after, late}, errors.Join(err1, err2, err3, err4)
}

// kept is what the last call with a key has read.
var kept string

func spill(ctx context.Context, a args) (none struct{}, err error) {
	if a.Key != "" {
		if kept, err = sdk.Secret(ctx, a.Key); err != nil {
			return none, err
		}
	}
	secret := kept
	switch a.How {
	case "print":
		printAll(secret)
	case "long":
		fmt.Println("long" + strings.Repeat(".", 16<<10-4-6) + secret + strings.Repeat(".", 1<<20) + secret)
		fmt.Println("after the long line")
	case "exit":
		fmt.Print("last words " + secret)
		os.Exit(3) //purlin:allow source.process.exit The tests need a crash.
	case "crash":
		go panic("crashed with " + secret) //purlin:allow source.goroutine.unawaited The tests need a crash.
		select {}
	case "error":
		err = fmt.Errorf("the partner refused %s for this id", secret)
	case "panic":
		panic(fmt.Errorf("panicked with %q", secret))
	case "reject":
		err = sdk.Reject("at "+secret, "partner.refused", "The partner refused "+secret+".")
	case "code":
		err = sdk.Reject("", "partner."+secret, "Refused.")
	case "metadata":
		err = &sdk.Error{Status: http.StatusConflict, Problems: []wire.Problem{{Code: "partner.busy", Metadata: map[string]any{secret: []any{secret, 7}}}}}
	case "number":
		err = &sdk.Error{Status: http.StatusConflict, Problems: []wire.Problem{{Code: "partner.busy", Metadata: map[string]any{"Pin": json.Number(secret)}}}}
	case "twice":
		twice := json.RawMessage(fmt.Sprintf(`{%q: 1, %[1]q: 2}`, secret))
		err = &sdk.Error{Status: http.StatusConflict, Problems: []wire.Problem{{Code: "partner.busy", Metadata: map[string]any{"Sent": twice}}}}
	case "operation":
		err = sdk.Call(ctx, http.MethodPost, "entity/note/instances", map[string]any{"Values": map[string]int{secret: 1}}, nil)
	case "nested":
		err = sdk.Call(ctx, http.MethodPost, "commands/spill", args{How: "reject"}, nil)
	case "store":
		_, err = schema.NoteEntity.Create(ctx, schema.Note{Title: secret})
	case "failedRead":
		if _, err := sdk.Variable(ctx, secret); err == nil {
			return none, errors.New("the read should have failed")
		}
		fallthrough
	case "write":
		_, err = schema.NoteEntity.Create(ctx, schema.Note{Title: "written"})
	}
	return none, err
}

func printAll(secret string) {
	fmt.Print("pieces ")
	for i := range len(secret) {
		_, _ = os.Stdout.Write([]byte{secret[i]})
		if i == len(secret)/2 {
			time.Sleep(20 * time.Millisecond) // The host gets the line in two reads at least.
		}
	}
	fmt.Println(" end")
	fmt.Fprintf(os.Stderr, "quoted %q end\nhex %[1]x %[1]X end\nbytes %v end\n", secret, []byte(secret))
	_ = json.NewEncoder(os.Stdout).Encode([]string{"json", secret})
	slog.Info("slog", "error", fmt.Errorf("%q", secret))
	fmt.Println("url", &url.URL{Scheme: "https", User: url.UserPassword("ann", secret), Host: "partner.test", Path: "/" + secret, RawQuery: url.Values{"t": {secret}}.Encode()}, "end")
	request := http.Request{Header: http.Header{}}
	for _, user := range []string{"a", "an", "ann"} {
		request.SetBasicAuth(user, secret)
		fmt.Println("header", request.Header.Get("Authorization"))
	}
	fmt.Println("an id is valid")
}

func partner(w http.ResponseWriter, r *http.Request) {
	secret, _ := sdk.Secret(r.Context(), "token")
	switch r.URL.Path {
	case "/fail":
		w.Header().Set("X-Sent", "token "+secret)
		w.Header().Set(secret, "as a name")
		http.Error(w, "The partner refused "+secret+".", http.StatusBadGateway)
	case "/panic":
		panic(secret)
	default:
		sum, _ := digest(r.Context(), "token")
		_, _ = fmt.Fprint(w, sum)
	}
}

func sign(ctx context.Context, save *sdk.Save[schema.Note]) error {
	signature, err := digest(ctx, "token")
	save.New.Signature = &signature
	return err
}

func check(ctx context.Context, save *sdk.Save[schema.Note]) error {
	secret, err := sdk.Secret(ctx, "token")
	switch save.New.Title {
	case "reject":
		return sdk.Reject("title", "note.refused", "The partner refused "+secret+".")
	case "error":
		return errors.New("the hook failed with " + secret)
	}
	return err
}
