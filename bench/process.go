package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const startTimeout = 2 * time.Minute

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// server is a process under test, on a loopback port.
type server struct {
	cmd *exec.Cmd
	url string
}

// launch runs a program, with its address as the last argument, and waits until readyPath answers.
func (s *server) launch(readyPath string, env []string, program string, args ...string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	if err := listener.Close(); err != nil {
		return err
	}
	s.url, s.cmd = "http://"+address, exec.Command(program, append(args, address)...)
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), env...), os.Stderr
	if err := s.cmd.Start(); err != nil {
		return err
	}
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		if err = s.call(http.MethodGet, readyPath, "", nil, nil); err == nil || time.Since(began) > startTimeout {
			return err
		}
	}
}

func (s *server) address() string { return s.url }

func (s *server) stop() {
	if s.cmd != nil && s.cmd.Process != nil {
		_ = s.cmd.Process.Signal(syscall.SIGTERM)
		_ = s.cmd.Wait()
	}
	s.cmd = nil
}

// megabytes returns the process's resident memory now.
func (s *server) megabytes() float64 {
	printed, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(s.cmd.Process.Pid)).Output()
	kibibytes, _ := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
	return kibibytes * 1024 / 1e6
}

// refused is an answer other than 200.
type refused struct {
	status int
	body   string
}

func (r refused) Error() string { return fmt.Sprintf("status %d: %s", r.status, r.body) }

func (s *server) call(method, path, token string, body, result any) error {
	var sent io.Reader
	if encoded, ok := body.(json.RawMessage); ok {
		sent = bytes.NewReader(encoded)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		sent = bytes.NewReader(encoded)
	}
	request, err := http.NewRequest(method, s.url+path, sent)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode != http.StatusOK:
		return refused{response.StatusCode, string(answer)}
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}
