package pgserver

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// accountFor returns who the server runs as, or nil for the current user. PostgreSQL refuses to
// run as root, so root uses the cluster's owner, or else an account with no rights of its own.
func accountFor(cluster string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil //nolint:nilnil // A nil credential is how exec says "the current user".
	}
	if info, err := os.Stat(cluster); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok && owner.Uid != 0 {
			return &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}, nil
		}
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.ParseInt(account.Uid, 10, 64)
			gid, gidErr := strconv.ParseInt(account.Gid, 10, 64)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("PostgreSQL does not run as root, and this machine has no user postgres or nobody")
}

// give makes the server's account the owner of a folder and what it holds. Root may have put
// them there, as when it restores a copy.
func (s *Server) give(dir string) error {
	if s.account == nil {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, err := entry.Info(); err == nil && name != "." && entry.IsDir() && ownerOf(info) == s.account.Uid {
			return fs.SkipDir
		}
		return root.Lchown(name, int(s.account.Uid), int(s.account.Gid))
	})
}

func ownerOf(info fs.FileInfo) uint32 {
	stat, _ := info.Sys().(*syscall.Stat_t)
	return stat.Uid
}
