package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 is a bucket of Amazon's S3, or of a server that speaks its protocol.
type S3 struct {
	client         *minio.Core
	transport      *http.Transport
	bucket, prefix string
	// spool is the folder in which bytes wait until their size is known.
	spool string
}

var errBadAddress = errors.New("a bucket is written as s3://BUCKET/PREFIX, with ?endpoint=https://HOST and &region=NAME where they are needed")

// NewS3 reads an address such as s3://bucket/prefix?endpoint=https://host. The keys stand before the bucket as
// ID:SECRET@, or else come from where Amazon's own tools look.
func NewS3(address, spool string) (*S3, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "s3" || parsed.Host == "" { // Its error would quote the keys.
		return nil, errBadAddress
	}
	settings := parsed.Query()
	endpoint, err := url.Parse(cmp.Or(settings.Get("endpoint"), "https://s3.amazonaws.com"))
	options := &minio.Options{Region: settings.Get("region"), MaxRetries: 3}
	settings.Del("endpoint")
	if settings.Del("region"); err != nil || len(settings) > 0 || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errBadAddress
	}
	options.Secure = endpoint.Scheme == "https"
	if secret, given := parsed.User.Password(); given {
		options.Creds = credentials.NewStaticV4(parsed.User.Username(), secret, "")
	} else {
		options.Creds = credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}, &credentials.IAM{}})
	}
	transport, err := minio.DefaultTransport(options.Secure)
	if err != nil {
		return nil, err
	}
	options.Transport = transport
	client, err := minio.NewCore(endpoint.Host, options)
	return &S3{client, transport, parsed.Host, strings.Trim(parsed.Path, "/"), spool}, err
}

// Put implements Store.
func (s *S3) Put(ctx context.Context, name string, blocks Blocks) error {
	file, err := os.CreateTemp(s.spool, "part-")
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := cmp.Or(os.Remove(file.Name()), blocks.writeTo(file)); err != nil { // Without a name, it goes with the process.
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = s.client.PutObject(ctx, s.bucket, path.Join(s.prefix, name), io.NewSectionReader(file, 0, size), size, "", "", minio.PutObjectOptions{})
	}
	return err
}

// Open implements Store.
func (s *S3) Open(ctx context.Context, name string, block int) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	if block > 0 {
		options.Set("Range", fmt.Sprintf("bytes=%d-", block*BlockSize))
	}
	body, _, _, err := s.client.GetObject(ctx, s.bucket, path.Join(s.prefix, name), options)
	if code := minio.ToErrorResponse(err).Code; code == minio.NoSuchKey || code == minio.InvalidRange {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	return download{body}, nil
}

// download keeps a broken connection from passing for an object that is too short.
type download struct{ io.ReadCloser }

func (d download) Read(into []byte) (int, error) {
	n, err := d.ReadCloser.Read(into)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection to the bucket broke")
	}
	return n, err
}

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, name string) error {
	return s.client.RemoveObject(ctx, s.bucket, path.Join(s.prefix, name), minio.RemoveObjectOptions{})
}

// Close ends the idle connections.
func (s *S3) Close() { s.transport.CloseIdleConnections() }
