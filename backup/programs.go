package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/purlin/purlin/internal/pgserver"
)

// run runs one of PostgreSQL's client programs, of at least this major version, on the site's database. It returns the version that it found.
func (s Site) run(ctx context.Context, program string, atLeast int, output io.Writer, args ...string) (int, error) {
	path, major, err := pgserver.FindClient(ctx, s.Programs, program, atLeast)
	if err != nil {
		return 0, err
	}
	config := s.Pool.Config().ConnConfig
	address, err := url.Parse(config.ConnString())
	if err != nil || !strings.HasPrefix(address.Scheme, "postgres") {
		return 0, errors.New("give the database's address as a URL that starts with postgres://")
	}
	// Any user of the machine can read a command line, so the password goes in the environment.
	if query := address.Query(); query.Has("password") {
		query.Del("password")
		address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	}
	if address.User != nil {
		address.User = url.User(address.User.Username())
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, path, append([]string{"--no-password", "--dbname=" + address.String()}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "PGPASSWORD="+config.Password), output, &complaints
	if err := cmd.Run(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%.4000s", program, err, &complaints)
	}
	return major, nil
}
