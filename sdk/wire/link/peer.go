package link

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
)

// MaxMessage is the most bytes that one message may hold.
const MaxMessage = 64 << 20

// ErrTooLarge reports a message over MaxMessage.
var ErrTooLarge = fmt.Errorf("a message between host and function may hold %d MiB at most", MaxMessage>>20)

// ErrClosed reports that the other side is gone.
var ErrClosed = errors.New("the link between host and function is closed")

// A frame is: 1 byte that is set for an answer, 8 of id, 4 of head length, 4 of body length.
const frameHeader = 17

// ReadBuffer is a size of reader that takes in many frames at once.
const ReadBuffer = 64 << 10

// keptBuffer is the largest write buffer that outlives its use.
const keptBuffer = 1 << 20

// Message is a request or an answer: a head and a body, neither of which the peer reads.
type Message struct {
	Head, Body []byte
}

// Peer is one end of the link. Requests go both ways, and any number are open at once.
type Peer struct {
	conn   io.ReadWriteCloser
	reader *bufio.Reader
	wake   chan struct{}

	mu      sync.Mutex
	out     []byte
	lastID  uint64
	pending map[uint64]chan Message
	closed  bool
}

// NewPeer wraps a connection. reader must read from conn; it may hold bytes read ahead.
func NewPeer(conn io.ReadWriteCloser, reader *bufio.Reader) *Peer {
	return &Peer{conn: conn, reader: reader, wake: make(chan struct{}, 1), pending: map[uint64]chan Message{}}
}

// Run reads until the connection ends. It passes each request to serve, which must not block
// and must see that Answer is called.
func (p *Peer) Run(serve func(id uint64, request Message)) {
	var writer sync.WaitGroup
	writer.Go(p.write)
	for err := error(nil); err == nil; {
		err = p.receive(serve)
	}
	p.mu.Lock()
	p.closed = true
	close(p.wake)
	for _, answer := range p.pending {
		close(answer)
	}
	p.pending = nil
	p.mu.Unlock()
	_ = p.conn.Close()
	writer.Wait()
}

// Closed reports whether the connection has ended.
func (p *Peer) Closed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

// Request sends a message. The channel gives the answer, or is closed if the connection ends
// first. opened, if not nil, learns the request's id before the other side can.
func (p *Peer) Request(request Message, opened func(id uint64)) (<-chan Message, error) {
	if len(request.Head)+len(request.Body) > MaxMessage {
		return nil, ErrTooLarge
	}
	answer := make(chan Message, 1)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	p.lastID++
	p.pending[p.lastID] = answer
	if opened != nil {
		opened(p.lastID)
	}
	p.enqueue(0, p.lastID, request)
	return answer, nil
}

// Answer replies to the request with this id.
func (p *Peer) Answer(id uint64, answer Message) {
	if len(answer.Head)+len(answer.Body) > MaxMessage {
		answer = Failure(Outcome{Detail: ErrTooLarge.Error()})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.enqueue(1, id, answer)
	}
}

func (p *Peer) enqueue(isAnswer byte, id uint64, m Message) {
	p.out = append(p.out, isAnswer)
	p.out = binary.BigEndian.AppendUint64(p.out, id)
	p.out = binary.BigEndian.AppendUint32(p.out, uint32(len(m.Head)))
	p.out = binary.BigEndian.AppendUint32(p.out, uint32(len(m.Body)))
	p.out = append(append(p.out, m.Head...), m.Body...)
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// write sends everything queued in one system call, which is what makes calls cheaper under load.
func (p *Peer) write() {
	var sending []byte
	for range p.wake {
		runtime.Gosched() // Lets goroutines that are ready to run add their frames.
		p.mu.Lock()
		sending, p.out = p.out, sending[:0]
		p.mu.Unlock()
		if len(sending) == 0 {
			continue
		}
		if _, err := p.conn.Write(sending); err != nil {
			return // The reader meets the same end, after the answers that are still on their way.
		}
		if cap(sending) > keptBuffer {
			sending = nil
		}
	}
}

func (p *Peer) receive(serve func(uint64, Message)) error {
	var header [frameHeader]byte
	if _, err := io.ReadFull(p.reader, header[:]); err != nil {
		return err
	}
	id := binary.BigEndian.Uint64(header[1:])
	head, body := int64(binary.BigEndian.Uint32(header[9:])), int64(binary.BigEndian.Uint32(header[13:]))
	if head+body > MaxMessage {
		return ErrTooLarge
	}
	payload := make([]byte, head+body)
	if _, err := io.ReadFull(p.reader, payload); err != nil {
		return err
	}
	message := Message{Head: payload[:head:head], Body: payload[head:]}
	if header[0] == 0 {
		serve(id, message)
		return nil
	}
	p.mu.Lock()
	answer, ok := p.pending[id]
	delete(p.pending, id)
	p.mu.Unlock()
	if ok {
		answer <- message
	}
	return nil
}
