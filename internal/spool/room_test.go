package spool

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func TestSpoolsShareTheirRoom(t *testing.T) {
	t.Parallel()
	const limit = 3 * InMemory
	room, data := &Room{Dir: t.TempDir(), Size: 5 * InMemory}, make([]byte, limit+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	fill := func(size int, want error) *Held {
		t.Helper()
		s := room.New(limit)
		for piece := range slices.Chunk(data[:size], 7001) {
			_, _ = s.Write(piece)
		}
		if got, err := s.Bytes(); !errors.Is(err, want) || want == nil && !bytes.Equal(got, data[:size]) || s.file != nil && len(s.file.memory) > InMemory {
			t.Errorf("%d bytes: got %d and %v, or too many are in memory", size, len(got), err)
		}
		return s
	}
	for _, size := range []int{0, 1, InMemory, InMemory + 1, limit} {
		fill(size, nil).Close()
	}
	fill(limit+1, ErrFull).Close()

	first, second := fill(limit, nil), fill(2*InMemory, nil)
	fill(InMemory+1, ErrFull).Close()
	fill(InMemory, nil).Close()
	if files, _ := os.ReadDir(room.Dir); len(files) > 0 {
		t.Errorf("a crash would leave %v", files)
	}
	first.Close()
	second.Close()
	if used := room.used.Load(); used != 0 {
		t.Errorf("%d bytes are still counted", used)
	}
}
