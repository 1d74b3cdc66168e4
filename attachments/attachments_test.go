package attachments_test

import (
	"fmt"
	"image/jpeg"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/attachments/content"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func TestAnAttachmentFollowsItsRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann"), ws.User("bob")
	lease, bytes := ann.Create("contract", Values{"title": "Lease"}), noise(content.PartSize+5)
	file := upload(ann.Key("first"), ownerOf(lease), "Übersicht 見積 100%.pdf", bytes)
	Equal(t, file, upload(ann.Key("first"), ownerOf(lease), "Übersicht 見積 100%.pdf", bytes))
	Equal(t, []filewire.Attachment{file}, Data[wire.Page[filewire.Attachment]](ann.Get("attachments?"+ownerOf(lease))).Items)
	Equal(t, true, ann.Get(pathOf(file)+"/download").OK().Body == bytes)
	Equal(t, bytes[content.PartSize-2:], ann.Get(pathOf(file)+"/download?Range=bytes=-7").Body)
	Equal(t, []string{"Lease"}, ann.Column("contract", "title", Values{"Search": "ubersicht"}))
	bob.Get(pathOf(file)+"/download").Fails(404, "filesystem.file.notFound")
	tryUpload(ann, ownerOf(lease), "setup.exe", "MZ").Fails(422, "filesystem.file.type.notAllowed@Name")

	Equal(t, nil, filepath.WalkDir(filepath.Join(ws.Host.DataDir, "files"), func(name string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && info.Size() == 5 {
			err = os.WriteFile(name, []byte("wrong"), 0o600)
		}
		return err
	}))
	Equal(t, 0, ann.Get(pathOf(file)+"/download").Status) // It breaks off.
	ann.Get(pathOf(file)+"/download").Fails(409, "filesystem.file.content.corrupt")
	Equal(t, nil, ws.Host.Sweep(t.Context()))
}

func TestAResumableUploadTakesItsPartsInAnyOrder(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	lease, bytes := ws.Create("contract", Values{}), noise(content.PartSize+5)
	start := Values{"Key": "k", "Size": len(bytes), "Name": "big.zip", "OwnerContext": "contract", "OwnerId": lease.ID}
	path := "uploads/" + Data[filewire.Upload](ws.Post("uploads", start)).ID.String()
	ws.Do(http.MethodPut, path+"/parts/1", bytes[content.PartSize:]).OK()
	ws.Post(path+"/complete", nil).Fails(409, "filesystem.upload.incomplete")
	Equal(t, []int{0}, Data[filewire.Upload](ws.Post("uploads", start)).Missing)
	ws.Do(http.MethodPut, path+"/parts/0", bytes[:content.PartSize]).OK()
	file := Data[filewire.Attachment](ws.Post(path+"/complete", nil))
	Equal(t, file, Data[filewire.Attachment](ws.Post(path+"/complete", nil)))
	Equal(t, true, ws.Get(pathOf(file)+"/download").OK().Body == bytes)
}

func TestASaveUsesTheFilesOfItsWriter(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(contracts)
	ann, bob := ws.User("ann"), ws.User("bob")
	scan, logo := upload(ann, "OwnerContext=contract&Field=scan", "signed.pdf", "%PDF-"), upload(ann, "OwnerContext=contract&Field=notes", "logo.png", picture(t, 600, 300))
	values := Values{"title": "Lease", "annexes": []Values{{"Values": Values{"file": scan.ID}}}, "notes": fmt.Sprintf("![](%s%s)", filewire.ImageScheme, logo.ID)}
	bob.TryCreate("contract", values).Fails(422, "filesystem.file.content.unavailable@notes", "filesystem.file.content.unavailable@annexes[0].file")
	lease := ann.Create("contract", values)
	Equal(t, []string{"Lease"}, ann.Column("contract", "title", Values{"Search": "signed"}))
	small, err := jpeg.DecodeConfig(strings.NewReader(ann.Get(pathOf(logo) + "/thumbnail").OK().Body))
	Equal(t, []any{256, 128, nil}, []any{small.Width, small.Height, err})

	ann.Update(lease, Values{"annexes": nil})
	ann.Get(pathOf(scan)).Fails(404, "filesystem.file.notFound")
	ws.Get(pathOf(scan) + "/download").OK()
	Equal(t, nil, ann.Column("contract", "title", Values{"Search": "signed"}))
}
