package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/attachments/storage"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The host dies with one upload in the middle of a part, one in the middle of its only request, and one about to be published.
func TestUploadsOfAKilledHostResume(t *testing.T) {
	t.Parallel()
	database := pgtest.Database(t)
	m, db := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+database), pgtest.Open(t, database)
	m.refuses("--max-file-size must be", "serve", "--max-file-size", "0")
	victim := m.serve("serve")
	owner := victim.client().SignIn("owner", Password)
	owner.Apply(map[string]string{"entities/note.yaml": `{Key: note, Fields: [{Key: text, Type: String}]}`}).OK()
	note := eventwire.Resource{Kind: eventwire.EntityInstance, Context: "note", ID: owner.Create("note", Values{}).ID}
	data := must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{}), content.PartSize+2*storage.BlockSize)))
	sizes := map[string]int{"parts.bin": len(data), "single.bin": 2 * storage.BlockSize, "complete.bin": 3}
	start := func(name string) (filewire.Upload, string) {
		u := Data[filewire.Upload](owner.Post("uploads", filewire.StartRequest{Key: name, Size: int64(sizes[name]), Placement: sdk.AttachTo(note, name)}))
		return u, "uploads/" + u.ID.String()
	}
	// sendHalf stalls after one block, and returns once the host has written that.
	var stalled []func() *Answer
	sendHalf := func(method, path, key string, first []byte) {
		body, sender := io.Pipe()
		request := must(http.NewRequestWithContext(t.Context(), method, victim.url+wire.BasePath+path, body))
		request.Header, request.Close = http.Header{"Authorization": {"Bearer " + owner.Token}, wire.KeyHeader: {key}}, true
		ended := Later(func() *Answer {
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				return &Answer{}
			}
			defer response.Body.Close()
			return &Answer{Status: response.StatusCode}
		})
		stalled = append(stalled, func() *Answer { sender.CloseWithError(io.ErrClosedPipe); return ended() })
		must(sender.Write(first[:storage.BlockSize+1]))
		pgtest.Eventually(t, "a block on disk", func() bool {
			halves := slices.DeleteFunc(must(filepath.Glob(m.dir+"/purlin-data/files/*/*")), func(name string) bool { return must(os.Stat(name)).Size() != storage.BlockSize })
			return len(halves) == len(stalled)
		})
	}
	_, parts := start("parts.bin")
	owner.Do(http.MethodPut, parts+"/parts/0", string(data[:content.PartSize])).OK()
	sendHalf(http.MethodPut, parts+"/parts/1", "part", data[content.PartSize:])
	sendHalf(http.MethodPost, "attachments?OwnerContext=note&Name=single.bin&OwnerId="+note.ID.String(), "single.bin", data)
	_, complete := start("complete.bin")
	owner.Do(http.MethodPut, complete+"/parts/0", string(data[:3])).OK()
	release := db.Hold(`LOCK purlin.attachments IN EXCLUSIVE MODE`)
	stalled = append(stalled, Later(func() *Answer { return owner.Post(complete+"/complete", nil) }))
	db.AwaitWaiters(1)

	victim.end(syscall.SIGKILL)
	for _, answer := range stalled {
		Equal(t, 0, answer().Status)
	}
	release()
	owner = owner.At(m.serve("serve").url)
	resumed, _ := start("parts.bin")
	Equal(t, []int{1}, resumed.Missing)

	client := &sdk.Client{URL: owner.URL, Token: owner.Token, HTTP: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	ctx := sdk.WithClient(t.Context(), client)
	for range 2 {
		for _, name := range []string{"parts.bin", "complete.bin"} {
			must(sdk.Attachments.UploadResumable(ctx, sdk.Source{Key: name, Size: int64(sizes[name]), Placement: sdk.AttachTo(note, name), Body: bytes.NewReader(data[:sizes[name]])}))
		}
		must(sdk.Attachments.Upload(sdk.WithKey(ctx, "single.bin"), sdk.AttachTo(note, "single.bin"), bytes.NewReader(data[:sizes["single.bin"]])))
	}
	files := must(sdk.Attachments.List(ctx, note, filewire.ListRequest{})).Items
	Equal(t, []int{3, 3}, []int{len(files), len(owner.Feed("", "Types="+filewire.Added).Items)})
	for _, file := range files {
		Equal(t, true, owner.Get("attachments/"+file.ID.String()+"/download").OK().Body == string(data[:sizes[file.Name]]))
	}
}
