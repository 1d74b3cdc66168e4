package attachments_test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const contracts = `
Key: contract
Fields:
  - {Key: title, Type: String}
  - {Key: scan, Type: File}
  - {Key: notes, Type: Markdown}
  - {Key: annexes, Type: Table, Fields: [{Key: file, Type: File}]}
Search: [title, Attachments, scan, annexes.file]
Access:
  - {Role: everyone, Allow: [View, Create, Update, Attach], Where: record.CreatedBy == user.Id}`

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
	c = c.At(c.URL)
	c.Header.Set("Content-Type", form.FormDataContentType())
	return c.Do(http.MethodPost, "attachments", body.String())
}

func upload(c *Client, fields, name, content string) filewire.Attachment {
	return Data[filewire.Attachment](tryUpload(c, fields, name, content))
}

func pathOf(a filewire.Attachment) string { return "attachments/" + a.ID.String() }
