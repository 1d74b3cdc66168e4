// Package journal makes writes safe to retry. It owns the table of receipts, each stored under a
// caller's operation key in the transaction of the write that it stands for.
package journal

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"sync"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// Key identifies one write, and what was asked under it.
type Key struct {
	ID          uuid.UUID
	Fingerprint uuid.UUID
	// Claim is set for a write that an orchestrating operation makes. The write commits only
	// while the claim is held.
	Claim *Claim
	// Reads holds what that operation read before, to be stored with the write.
	Reads []Read
}

// Read is the answer to one read by an orchestrating operation.
type Read struct {
	ID     uuid.UUID
	Answer []byte
}

func (k *Key) claimID() uuid.UUID {
	if k.Claim == nil {
		return uuid.Nil
	}
	return k.Claim.ID
}

// queueReads stores the key's reads. Writes that run side by side may each bring the same ones.
func (k *Key) queueReads(batch *pgx.Batch) {
	if len(k.Reads) == 0 {
		return
	}
	var ids, answers pg.Array
	for _, read := range k.Reads {
		ids.AddID(read.ID)
		answers.AddBytes(read.Answer)
	}
	batch.Queue(`
		INSERT INTO purlin.journal (id, fingerprint, claim_id, result, inert)
		SELECT id, id, $3, answer, true FROM unnest($1::uuid[], $2::bytea[]) AS read (id, answer)
		ON CONFLICT DO NOTHING`, &ids, &answers, k.claimID())
}

// Hasher derives ids and fingerprints. It is keyed, so that the journal cannot be used to test
// guesses at a request's content, such as a password.
type Hasher struct{ macs sync.Pool }

// NewHasher makes a hasher. Every host of an installation must use the same secret.
func NewHasher(secret []byte) *Hasher {
	return &Hasher{macs: sync.Pool{New: func() any { return hmac.New(sha256.New, secret) }}}
}

// Sum hashes the parts and a body into 128 bits.
func (h *Hasher) Sum(body []byte, parts ...string) uuid.UUID {
	mac, _ := h.macs.Get().(hash.Hash)
	defer h.macs.Put(mac)
	mac.Reset()
	head := binary.AppendUvarint(make([]byte, 0, 256), uint64(len(parts)))
	for _, part := range parts {
		head = append(binary.AppendUvarint(head, uint64(len(part))), part...)
	}
	mac.Write(head)
	mac.Write(body)
	return uuid.UUID(mac.Sum(head[:0]))
}

func lockOf(id uuid.UUID) int64 { return int64(binary.BigEndian.Uint64(id[:])) }

// Unfenced returns the key without its claim.
func (k *Key) Unfenced() *Key { return &Key{ID: k.ID, Fingerprint: k.Fingerprint} }
