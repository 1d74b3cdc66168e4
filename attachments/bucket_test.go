package attachments_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

const (
	bucketName, bucketPrefix = "files", "under/here"
	bucketUser, bucketSecret = "tester", "not-a-secret"
)

// bucket is one on a SeaweedFS server of the test's own.
type bucket struct {
	*minio.Client
	// address is for the option Store.
	address string
}

// freePorts takes them from below the range in which the system hands out ports to the other tests.
func freePorts(t *testing.T, n int) (ports []int) {
	for port := 10_000 + rand.IntN(10_000); len(ports) < n; port++ {
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			Equal(t, nil, listener.Close())
			ports = append(ports, port)
		}
	}
	return ports
}

func startBucket(t *testing.T) bucket {
	program, err := filepath.Abs("../bin/seaweedfs/bin/weed")
	if _, missing := os.Stat(program); missing != nil {
		program, err = exec.LookPath("weed")
	}
	if err != nil {
		t.Fatal("The tests of S3 need SeaweedFS. Install it with: scripts/need seaweedfs")
	}
	dir, ports := t.TempDir(), freePorts(t, 8)
	args := strings.Fields(`server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.port.iceberg=0 -master.telemetry=false -master.peers=none
		-master.volumeSizeLimitMB=256 -volume.max=32 -volume.minFreeSpace=0 -filer.localSocket=filer.sock -s3.localSocket=s3.sock`)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", service, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", service, ports[2*i+1]))
	}
	var output Buffer
	server := exec.CommandContext(t.Context(), program, args...)
	server.Dir, server.Stdout, server.Stderr = dir, &output, &output
	server.Env = []string{"HOME=" + dir, "AWS_ACCESS_KEY_ID=" + bucketUser, "AWS_SECRET_ACCESS_KEY=" + bucketSecret}
	Equal(t, nil, server.Start())
	t.Cleanup(func() {
		_ = server.Wait()
		for _, port := range ports { // It has no flag for where these go.
			sockets, _ := filepath.Glob(fmt.Sprintf("/tmp/seaweedfs-*-%d.sock", port))
			for _, socket := range sockets {
				Equal(t, nil, os.Remove(socket))
			}
		}
		if t.Failed() {
			t.Logf("SeaweedFS printed:\n%.6000s", &output)
		}
	})
	pgtest.Eventually(t, "SeaweedFS", func() bool { return strings.Contains(output.String(), "Start Seaweed S3 API Server") })

	transport, endpoint := must(minio.DefaultTransport(false)), fmt.Sprint("127.0.0.1:", ports[0])
	t.Cleanup(transport.CloseIdleConnections)
	client := must(minio.New(endpoint, &minio.Options{Creds: credentials.NewStaticV4(bucketUser, bucketSecret, ""), Transport: transport}))
	Equal(t, nil, client.MakeBucket(t.Context(), bucketName, minio.MakeBucketOptions{}))
	return bucket{client, fmt.Sprintf("s3://%s:%s@%s/%s?endpoint=http://%s", bucketUser, bucketSecret, bucketName, bucketPrefix, endpoint)}
}
