package sdk

import (
	"sync"
	"time"
)

// maxShelved is how many actors of one type make a generation.
const maxShelved = 10_000

// shelf keeps what was used lately. It has two generations, and drops the older when the newer is full or old. Its zero value is empty.
type shelf[T any] struct {
	mu           sync.Mutex
	newer, older map[string]T
	aging        bool
}

// take removes an item, and returns it or the zero value.
func (s *shelf[T]) take(id string) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	item, isNewer := s.newer[id]
	if !isNewer {
		item = s.older[id]
	}
	delete(s.newer, id)
	delete(s.older, id)
	return item
}

func (s *shelf[T]) put(id string, item T, lifetime time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.newer) == maxShelved {
		s.older, s.newer = s.newer, nil
	}
	if s.newer == nil {
		s.newer = map[string]T{}
	}
	if s.newer[id] = item; !s.aging {
		s.ageAfter(lifetime)
	}
}

func (s *shelf[T]) ageAfter(lifetime time.Duration) {
	s.aging = true
	time.AfterFunc(lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.older, s.newer, s.aging = s.newer, nil, false; len(s.older) > 0 {
			s.ageAfter(lifetime)
		}
	})
}
