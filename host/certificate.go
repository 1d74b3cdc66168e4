package host

import (
	"crypto/tls"
	"fmt"
	"sync"
	"time"
)

// certificateAge is how soon a host uses a certificate that has been renewed.
const certificateAge = time.Minute

// tlsConfig returns nil for a host that speaks plain HTTP.
func (h *Host) tlsConfig() (*tls.Config, error) {
	if h.TLSCertificate == "" && h.TLSKey == "" {
		return nil, nil //nolint:nilnil // That is how http.Server says the same.
	}
	first, err := tls.LoadX509KeyPair(h.TLSCertificate, h.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("read the files of --tls-cert and --tls-key: %w", err)
	}
	var mu sync.Mutex
	current, read := &first, h.Clock()
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if now := h.Clock(); now.Sub(read) >= certificateAge {
			read = now
			if renewed, err := tls.LoadX509KeyPair(h.TLSCertificate, h.TLSKey); err == nil {
				current = &renewed
			} else {
				h.Log.Warn("the certificate cannot be read again, so the earlier one stays", "error", err)
			}
		}
		return current, nil
	}}, nil
}
