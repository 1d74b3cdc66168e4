package main

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/google/uuid"
	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(
		sdk.Command("make", makeFiles, anyone), sdk.Command("hash", hash, anyone), sdk.Command("unzip", unzip, anyone),
		sdk.Command("sign", sign, anyone), sdk.Command("migrate", migrate, anyone), sdk.Command("beyond", beyond, anyone),
	)
}

type Args struct {
	ID   uuid.UUID
	Size int64
}

var attempts int

// makeFiles attaches a small file and a large one, which cannot seek. Its first attempt then fails.
func makeFiles(ctx context.Context, args Args) (made []filewire.Attachment, _ error) {
	for _, size := range []int64{3, args.Size} {
		file, err := sdk.Attachments.Upload(ctx, sdk.AttachTo(*schema.ContractEntity.About(args.ID), "noise.bin"), io.LimitReader(rand.NewChaCha8([32]byte{}), size))
		if err != nil {
			return nil, err
		}
		made = append(made, file)
	}
	if attempts++; attempts == 1 {
		return nil, errors.New("the first attempt")
	}
	return made, nil
}

func hash(ctx context.Context, args Args) (string, error) {
	file, err := sdk.Attachments.Download(ctx, args.ID)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func unzip(ctx context.Context, args Args) (string, error) {
	file, err := sdk.Attachments.Download(ctx, args.ID)
	if err != nil {
		return "", err
	}
	defer file.Close()
	archive, err := zip.NewReader(file, file.Size)
	if err != nil {
		return "", err
	}
	return archive.File[0].Name, nil
}

func sign(ctx context.Context, _ Args) (uuid.UUID, error) {
	file, err := sdk.Attachments.Upload(ctx, schema.ContractEntity.ForField("scan", "signed.txt"), strings.NewReader("signed"))
	if err == nil {
		_, err = schema.ContractEntity.Create(ctx, schema.Contract{Scan: &file.ID})
	}
	return file.ID, err
}

func migrate(ctx context.Context, args Args) (filewire.Capabilities, error) {
	var sources []sdk.Source
	for _, author := range []string{"", "ann"} {
		place := sdk.AttachTo(*schema.ContractEntity.About(args.ID), "by "+author+".txt")
		place.ID, place.Upsert, place.SourceCreatedBy = sdk.NewID(ctx, "file"), true, author
		sources = append(sources, sdk.Source{Key: place.Name, Size: 3, Placement: place, Body: strings.NewReader("old")})
	}
	results, err := sdk.Attachments.UploadBatch(sdk.AsSystem(ctx), sources, 1)
	for _, result := range results {
		err = errors.Join(err, result.Err)
	}
	room, failed := sdk.Attachments.Capabilities(sdk.AsSystem(ctx))
	return room, errors.Join(err, failed)
}

func beyond(ctx context.Context, args Args) (any, error) {
	return nil, sdk.Call(ctx, "GET", fmt.Sprint("attachments/", args.ID, "/download?Range=bytes=", args.Size, "-"), nil, nil)
}
