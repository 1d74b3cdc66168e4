package content

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"sync"

	"github.com/purlin/purlin/attachments/storage"
)

// A seal is a random key, and then the GMAC of each block of a part. It is kept in the database, so whoever can
// change only the storage cannot forge a block. A hash of each block would double the cost of an upload.
type seal []byte

const keySize, tagSize = 16, 16

func newSeal() seal {
	key := make(seal, keySize)
	_, _ = rand.Read(key) // It never fails.
	return key
}

// tag appends the tag of the block that has this number.
func (s seal) tag(dst []byte, number int, block []byte) []byte {
	key, _ := aes.NewCipher(s[:keySize]) // These fail only for a key of the wrong size.
	mac, _ := cipher.NewGCM(key)
	return mac.Seal(dst, binary.BigEndian.AppendUint32(make([]byte, 8), uint32(number)), nil, block)
}

func (s seal) verifies(number int, block []byte) bool {
	return bytes.HasPrefix(s[keySize+number*tagSize:], s.tag(nil, number, block))
}

var blockBuffers = sync.Pool{New: func() any { return new([storage.BlockSize]byte) }}

func takeBuffer() *[storage.BlockSize]byte {
	buffer, _ := blockBuffers.Get().(*[storage.BlockSize]byte)
	return buffer
}
