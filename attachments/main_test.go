package attachments_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/attachments"
	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const contracts = `
Key: contract
Fields:
  - {Key: title, Type: String}
  - {Key: shared, Type: Boolean}
  - {Key: scan, Type: File}
  - {Key: opinion, Type: File, ViewRoles: [configurator], EditRoles: [configurator]}
  - {Key: notes, Type: Markdown}
  - {Key: annexes, Type: Table, Fields: [{Key: file, Type: File}]}
Search: [title, Attachments, scan, opinion, annexes.file]
Access:
  - {Role: everyone, Allow: [View, Create, Update, Attach], Where: record.CreatedBy == user.Id}
  - {Role: everyone, Allow: [View], Where: record.shared == true}`

const (
	noFile      = "filesystem.file.notFound"
	corrupt     = "filesystem.file.content.corrupt"
	unavailable = "filesystem.file.content.unavailable"
	noStorage   = "filesystem.upload.providerUnavailable"
	day         = 24 * time.Hour
)

// big has a part and a little more.
var big = noise(content.PartSize + 5)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// timed is a workspace whose clock can be put forward.
type timed struct {
	*Workspace
	t     *testing.T
	ahead *atomic.Int64
}

func newTimed(t *testing.T, files attachments.Options) timed {
	ahead := &atomic.Int64{}
	return timed{New(t, func(o *host.Options) {
		o.Files, o.SessionLifetime = files, 1000*day
		o.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	}).Define(contracts), t, ahead}
}

func (w timed) skip(d time.Duration) { w.ahead.Add(int64(d)) }

// sweepAfter lets each time pass, and sweeps after it.
func (w timed) sweepAfter(times ...time.Duration) {
	for _, d := range times {
		w.skip(d)
		Equal(w.t, nil, w.Host.Sweep(w.t.Context()))
	}
}

// noise gives the same bytes for the same size.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func picture(t *testing.T, width, height int) string {
	var encoded bytes.Buffer
	Equal(t, nil, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	return encoded.String()
}

func ownerOf(r Record) string {
	return "OwnerKind=EntityInstance&OwnerContext=" + r.Entity + "&OwnerId=" + r.ID.String()
}

// tryUpload sends a form with the fields of a query string, and then the file.
func tryUpload(c *Client, fields, name, content string) *Answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	values, _ := url.ParseQuery(fields)
	for key := range values {
		_ = form.WriteField(key, values.Get(key))
	}
	part, _ := form.CreateFormFile("File", name)
	_, _ = part.Write([]byte(content))
	_ = form.Close()
	return withHeader(c, "Content-Type", form.FormDataContentType()).Do(http.MethodPost, "attachments", body.String())
}

func upload(c *Client, fields, name, content string) filewire.Attachment {
	return Data[filewire.Attachment](tryUpload(c, fields, name, content))
}

func pathOf(a filewire.Attachment) string { return "attachments/" + a.ID.String() }

func download(c *Client, a filewire.Attachment) *Answer { return c.Get(pathOf(a) + "/download") }

func listed(c *Client, query string) []filewire.Attachment {
	return Data[wire.Page[filewire.Attachment]](c.Get("attachments?" + query)).Items
}

func names(c *Client, query string) (all []string) {
	for _, a := range listed(c, query) {
		all = append(all, a.Name)
	}
	return all
}

func tryChange(c *Client, a filewire.Attachment, change Values) *Answer {
	change["RowVersion"] = a.RowVersion
	return c.Do(http.MethodPatch, pathOf(a), change)
}

func remove(c *Client, a filewire.Attachment) filewire.Attachment {
	return Data[filewire.Attachment](c.Do(http.MethodDelete, pathOf(a), Values{"RowVersion": a.RowVersion}))
}

func found(c *Client, search string) []string {
	return c.Column("contract", "title", Values{"Search": search})
}

func resourceOf(r Record) eventwire.Resource {
	return eventwire.Resource{Kind: eventwire.EntityInstance, Context: r.Entity, ID: r.ID}
}

func tryStart(c *Client, owner Record, key string, size int) *Answer {
	return c.Post("uploads", Values{"Key": key, "Size": size, "Name": key + ".zip", "OwnerContext": owner.Entity, "OwnerId": owner.ID})
}

// start returns the path of a resumable upload.
func start(c *Client, owner Record, key string, size int) string {
	return "uploads/" + Data[filewire.Upload](tryStart(c, owner, key, size)).ID.String()
}

func putPart(c *Client, path string, number int, bytes string) *Answer {
	return c.Do(http.MethodPut, fmt.Sprint(path, "/parts/", number), bytes)
}

func withHeader(c *Client, name, value string) *Client {
	c = c.At(c.URL)
	c.Header.Set(name, value)
	return c
}

func digest(bytes string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(bytes))) }
