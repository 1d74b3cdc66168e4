package signature

import (
	"cmp"
	"crypto/hmac"
	"errors"
	"hash"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Why a request is not verified.
var (
	ErrSecret    = errors.New("the secret is empty, or is not in base64 though the scheme says so")
	ErrUnsigned  = errors.New("the request has no signature in the scheme's header, with its prefix and its encoding")
	ErrTimestamp = errors.New("the request's timestamp is missing, or too far from now")
	ErrMismatch  = errors.New("the signature does not match")
)

// firstMilliseconds is the least timestamp that is taken for milliseconds. In seconds it would be in the year 5138.
const firstMilliseconds = 1e11

// Digest takes a request's body as it arrives, and works out its signature under each secret.
type Digest struct {
	macs []hash.Hash
	// after is what is signed behind the body, and offered the signatures that the request came with.
	after   string
	offered [][]byte
}

func (s Scheme) digest(r *http.Request, timestamp string, secrets []string) (*Digest, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	fill := func(text string) string {
		return mark.ReplaceAllStringFunc(text, func(found string) string {
			switch found {
			case timestampMark:
				return timestamp
			case "{method}":
				return r.Method
			case "{target}":
				if r.RequestURI == "" { // It is a client's request.
					return r.URL.RequestURI()
				}
				return r.RequestURI
			}
			return r.Header.Get(found[len("{header:") : len(found)-1])
		})
	}
	before, after, _ := s.around()
	d := &Digest{after: fill(after)}
	for _, secret := range secrets {
		key, err := s.Key(secret)
		if err != nil {
			return nil, err
		}
		d.macs = append(d.macs, hmac.New(algorithms[s.Algorithm], key))
	}
	_, err := d.Write([]byte(fill(before)))
	return d, err
}

// Write takes more of the body. It never fails.
func (d *Digest) Write(data []byte) (int, error) {
	for _, mac := range d.macs {
		mac.Write(data)
	}
	return len(data), nil
}

func (d *Digest) sums() (sums [][]byte) {
	for _, mac := range d.macs {
		mac.Write([]byte(d.after))
		sums = append(sums, mac.Sum(nil))
	}
	return sums
}

// Sign sets a request's signature and its timestamp. Several secrets need a scheme with a Separator.
func (s Scheme) Sign(r *http.Request, body []byte, now time.Time, secrets ...string) error {
	var entries []string
	timestamp := strconv.FormatInt(now.Unix(), 10)
	if s.TimestampHeader != "" {
		r.Header.Set(s.TimestampHeader, timestamp)
	} else if s.TimestampPrefix != "" {
		entries = []string{s.TimestampPrefix + timestamp}
	}
	d, err := s.digest(r, timestamp, secrets)
	if err != nil {
		return err
	} else if len(secrets) == 0 || len(secrets) > 1 && s.Separator == "" {
		return errors.New("signing takes one secret, or several if the scheme has a Separator")
	}
	_, _ = d.Write(body)
	for _, sum := range d.sums() {
		entries = append(entries, s.Prefix+s.Encoding.encode(sum))
	}
	r.Header.Set(s.Header, strings.Join(entries, s.Separator))
	return nil
}

// Verify returns nil if the request is signed with one of the secrets, at about this time.
func (s Scheme) Verify(r *http.Request, body []byte, now time.Time, secrets ...string) error {
	d, err := s.Begin(r, now, secrets...)
	if err == nil {
		_, _ = d.Write(body)
		_, err = d.Match()
	}
	return err
}

// Begin is Verify as far as the headers go, for a body that is still to come.
func (s Scheme) Begin(r *http.Request, now time.Time, secrets ...string) (*Digest, error) {
	entries, timestamp := r.Header.Values(s.Header), r.Header.Get(s.TimestampHeader)
	if s.Separator != "" {
		entries = strings.Split(strings.Join(entries, s.Separator), s.Separator)
	}
	var offered [][]byte
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if text, found := strings.CutPrefix(entry, s.TimestampPrefix); found && s.TimestampPrefix != "" {
			timestamp = text
		} else if text, found := strings.CutPrefix(entry, s.Prefix); found {
			if sum, err := s.Encoding.decode(text); err == nil && len(sum) > 0 {
				offered = append(offered, sum)
			}
		}
	}
	d, err := s.digest(r, timestamp, secrets)
	switch {
	case err != nil:
		return nil, err
	case offered == nil:
		return nil, ErrUnsigned
	case s.isTimed() && now.Sub(timeOf(timestamp)).Abs() > cmp.Or(time.Duration(s.ToleranceSeconds)*time.Second, DefaultTolerance):
		return nil, ErrTimestamp
	}
	d.offered = offered
	return d, nil
}

// timeOf gives the zero time for a text that is none.
func timeOf(timestamp string) time.Time {
	if n, err := strconv.ParseInt(timestamp, 10, 64); err == nil && n >= firstMilliseconds {
		return time.UnixMilli(n)
	} else if err == nil {
		return time.Unix(n, 0)
	}
	at, _ := time.Parse(time.RFC3339, timestamp)
	return at
}

// Match ends the body, and returns which of the secrets it was signed with. It compares in constant time.
func (d *Digest) Match() (secret int, _ error) {
	for i, sum := range d.sums() {
		for _, offered := range d.offered {
			if hmac.Equal(sum, offered) {
				return i, nil
			}
		}
	}
	return 0, ErrMismatch
}
